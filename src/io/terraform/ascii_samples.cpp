#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "io/input_file.hpp"
#include "io/sketch/csv_table.hpp"
#include "io/terraform/sample_file.hpp"
#include "io/whole_file.hpp"

// An ESRI ASCII grid. Only the changed numbers are written anew, so the header, spacing and line ends stay.
namespace headwater {
namespace {

constexpr std::uintmax_t most_ascii_megabytes = 8000;
constexpr std::size_t numbers_a_bookmark = 16;

bool is_grid_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

class AsciiSamples final : public SampleFile {
  public:
    AsciiSamples(const std::filesystem::path& file, const RasterHeader& header)
        : text_(read_whole_file(file, most_ascii_megabytes)), map_{0, 0, header.columns, header.rows},
          range_(header.range) {
        std::string_view word = word_from(0);
        for (; is_keyword(word); word = word_after(word_after(word))) {
            decimal_comma_ = decimal_comma_ || word_after(word).find(',') != std::string_view::npos;
        }
        for (std::size_t i = 0; i < map_.size(); ++i, word = word_after(word)) {
            if (word.empty()) {
                refuse_damaged(file, "");
            }
            if (i % numbers_a_bookmark == 0) {
                bookmarks_.push_back(start_of(word));
                decimal_comma_ = decimal_comma_ || word.find(',') != std::string_view::npos;
            }
        }
    }

    std::vector<StoredSample> read(Window window) override {
        std::vector<StoredSample> samples;
        samples.reserve(window.size());
        for (int row = window.row; row < window.end_row(); ++row) {
            std::string_view word = number_at(window.column, row);
            for (int i = 0; i < window.columns; ++i, word = word_after(word)) {
                samples.push_back({value_of(word), std::string(word)});
            }
        }
        return samples;
    }

    /// As a float, which is how GDAL reads it: a grid saved again with more digits has the same samples.
    [[nodiscard]] double value_of(std::string_view bytes) const override {
        const double value = number_in(std::string(bytes)).value_or(no_data);
        if (range_.whole_numbers) {
            return value;
        }
        return std::abs(value) <= limits()[1] ? static_cast<float>(value) : no_data;
    }

    [[nodiscard]] StoredSample nearest(double value, const StoredSample& /*like*/) const override {
        std::array<char, 64> digits{};
        char* last = std::to_address(digits.end());
        last = range_.whole_numbers
                   ? std::to_chars(digits.data(), last, std::llround(value)).ptr
                   : std::to_chars(digits.data(), last, static_cast<float>(value), std::chars_format::fixed).ptr;
        std::string word(digits.data(), last);
        // Readers take a grid with no decimal point for one of integers.
        if (!range_.whole_numbers && word.find('.') == std::string::npos) {
            word += ".0";
        }
        std::ranges::replace(word, '.', decimal_comma_ ? ',' : '.');
        return {value_of(word), word};
    }

    [[nodiscard]] std::array<double, 2> limits() const override {
        constexpr double most = std::numeric_limits<float>::max();
        return range_.whole_numbers ? std::array{range_.lowest, range_.highest} : std::array{-most, most};
    }

    void save(std::span<const SampleChange> changes, const std::filesystem::path& draft) override {
        std::vector<const SampleChange*> in_order(changes.size());
        std::ranges::transform(changes, in_order.begin(), [](const SampleChange& change) { return &change; });
        std::ranges::sort(in_order, {},
                          [](const SampleChange* change) { return std::pair(change->row, change->column); });
        std::string text;
        std::size_t done = 0;
        for (const SampleChange* change : in_order) {
            const std::string_view old = number_at(change->column, change->row);
            text.append(text_, done, start_of(old) - done).append(change->after.bytes);
            done = start_of(old) + old.size();
        }
        create_file(draft, text.append(text_, done));
    }

  private:
    static bool is_keyword(std::string_view word) {
        constexpr std::array starts{"ncols", "nrows", "xll", "yll", "cell", "dx", "dy", "nodata"};
        const std::string lower = lower_case(std::string(word));
        return std::ranges::any_of(starts, [&](const char* start) { return lower.starts_with(start); });
    }

    [[nodiscard]] std::size_t start_of(std::string_view word) const {
        return static_cast<std::size_t>(word.data() - text_.data());
    }
    /// Empty at the end of the text.
    [[nodiscard]] std::string_view word_from(std::size_t offset) const {
        const auto first =
            std::find_if_not(text_.begin() + static_cast<std::ptrdiff_t>(offset), text_.end(), is_grid_space);
        return {first, std::find_if(first, text_.end(), is_grid_space)};
    }
    [[nodiscard]] std::string_view word_after(std::string_view word) const {
        return word_from(start_of(word) + word.size());
    }
    [[nodiscard]] std::string_view number_at(int column, int row) const {
        const std::size_t index = map_.slot(column, row);
        std::string_view word = word_from(bookmarks_[index / numbers_a_bookmark]);
        for (std::size_t i = 0; i < index % numbers_a_bookmark; ++i) {
            word = word_after(word);
        }
        return word;
    }

    std::string text_;
    Window map_;
    SampleRange range_;
    bool decimal_comma_ = false;
    std::vector<std::size_t> bookmarks_;
};

} // namespace

std::unique_ptr<SampleFile> open_ascii_samples(const std::filesystem::path& file, const RasterHeader& header) {
    return std::make_unique<AsciiSamples>(file, header);
}

} // namespace headwater
