#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "headwater/sparse_grid.hpp"
#include "io/input_file.hpp"
#include "io/png.hpp"
#include "io/terraform/sample_file.hpp"
#include "io/whole_file.hpp"

// Only the image data is written anew. Every other chunk keeps its bytes and its place, and every row its filter.
namespace headwater {
namespace {

constexpr std::uintmax_t most_png_megabytes = 8000;
constexpr std::size_t png_signature_size = 8;

std::size_t png_number(std::string_view bytes) {
    std::size_t value = 0;
    for (const char byte : bytes.substr(0, 4)) {
        value = value << 8U | static_cast<unsigned char>(byte);
    }
    return value;
}

int paeth_prediction(int left, int up, int corner) {
    const int to_left = std::abs(up - corner);
    const int to_up = std::abs(left - corner);
    const int to_corner = std::abs(left + up - 2 * corner);
    if (to_left <= to_up && to_left <= to_corner) {
        return left;
    }
    return to_up <= to_corner ? up : corner;
}

/// Takes a row's filter off if `Decode`, and otherwise puts it on. `above` is unfiltered.
template <bool Decode>
void apply_png_filter(int filter, std::span<std::uint8_t> line, std::span<const std::uint8_t> above, std::size_t step) {
    const auto run = [&](auto predict) {
        for (std::size_t n = 0; n < line.size(); ++n) {
            const std::size_t i = Decode ? n : line.size() - 1 - n;
            const int guess = i < step ? predict(0, above[i], 0) : predict(line[i - step], above[i], above[i - step]);
            line[i] = static_cast<std::uint8_t>(Decode ? line[i] + guess : line[i] - guess);
        }
    };
    if (filter == 1) {
        run([](int left, int, int) { return left; });
    } else if (filter == 2) {
        run([](int, int up, int) { return up; });
    } else if (filter == 3) {
        run([](int left, int up, int) { return (left + up) / 2; });
    } else if (filter == 4) {
        run([](int left, int up, int corner) { return paeth_prediction(left, up, corner); });
    }
}

class PngSamples final : public PixelFile {
  public:
    PngSamples(const std::filesystem::path& file, const RasterHeader& header)
        : PixelFile(file), transparency_(header.transparency) {
        format_.range = header.range;
        format_.big_endian = true;
        const std::string packed = split_chunks(read_whole_file(file, most_png_megabytes));
        inflate(packed, lay_out_passes(header.columns, header.rows));
        for (const Pass& pass : passes_) {
            for (std::size_t row = 0; row < pass.rows; ++row) {
                filter_row<true>(pass, row);
            }
        }
    }

    std::vector<StoredSample> read(Window window) override {
        std::vector<StoredSample> samples;
        samples.reserve(window.size());
        const std::size_t size = format_.channels * format_.channel_bytes;
        for_each_sample(window, [&](int column, int row) {
            const std::size_t bit = first_bit(column, row);
            const auto pixel = std::span(image_).subspan(bit / 8, (pixel_bits_ + 7) / 8);
            std::string bytes(pixel.begin(), pixel.begin() + static_cast<std::ptrdiff_t>(size));
            if (pixel_bits_ < 8) {
                bytes[0] = static_cast<char>((pixel[0] >> shift_of(bit)) & low_mask());
            }
            const auto alpha = pixel.subspan(size);
            const bool clear = !alpha.empty() && alpha.front() == 0 && alpha.back() == 0;
            samples.push_back(sample_of(std::move(bytes), transparency_ && clear));
        });
        return samples;
    }

    void save(std::span<const SampleChange> changes, const std::filesystem::path& draft) override {
        for (const SampleChange& change : changes) {
            const std::size_t bit = first_bit(change.column, change.row);
            std::uint8_t& first = image_[bit / 8];
            if (pixel_bits_ < 8) {
                const unsigned value = static_cast<unsigned char>(change.after.bytes[0]);
                first = static_cast<std::uint8_t>((first & ~(low_mask() << shift_of(bit))) | value << shift_of(bit));
            } else {
                std::ranges::copy(change.after.bytes, &first);
            }
        }
        for (const Pass& pass : passes_) {
            for (std::size_t row = pass.rows; row-- > 0;) {
                filter_row<false>(pass, row);
            }
        }
        add_png_image(head_, image_, 6);
        create_file(draft, head_ += tail_);
    }

  private:
    /// All pixels, or one seventh part of an interlaced picture.
    struct Pass {
        int column = 0;
        int row = 0;
        int column_step = 1;
        int row_step = 1;
        std::size_t rows = 0;
        std::size_t line_size = 0; ///< With the filter's byte.
        std::size_t start = 0;
    };

    /// Returns the image data.
    std::string split_chunks(std::string_view rest) {
        std::string packed;
        head_ = rest.substr(0, png_signature_size);
        rest.remove_prefix(head_.size());
        for (std::string_view type; type != "IEND";) {
            const std::size_t size = png_number(rest);
            if (rest.size() < size + 12) {
                refuse_damaged(file_, "");
            }
            type = rest.substr(4, 4);
            if (type == "IDAT") {
                packed += rest.substr(8, size);
            } else if (type != "iDOT") { // It holds offsets into the old image data.
                take_chunk(type, rest.substr(8, size));
                (packed.empty() ? head_ : tail_) += rest.substr(0, size + 12);
            }
            rest.remove_prefix(size + 12);
        }
        tail_ += rest;
        return packed;
    }

    void take_chunk(std::string_view type, std::string_view data) {
        const auto byte = [data](std::size_t i) -> int { return static_cast<unsigned char>(data.at(i)); };
        if (type == "IHDR" && pixel_bits_ == 0) {
            const auto colour = static_cast<unsigned>(byte(9));
            indexed_ = colour == 3;
            format_.channels = (colour & 3U) == 2 ? 3 : 1;
            format_.channel_bytes = byte(8) == 16 ? 2 : 1;
            pixel_bits_ = static_cast<std::size_t>(byte(8)) * (format_.channels + colour / 4);
            interlaced_ = byte(12) != 0;
        } else if (type == "PLTE" && indexed_) {
            for (std::size_t i = 0; i + 2 < data.size() && i / 3 < std::size_t{1} << pixel_bits_; i += 3) {
                format_.palette.push_back({byte(i), byte(i + 1), byte(i + 2), 255});
            }
        } else if (type == "tRNS" && transparency_) {
            take_transparency(data);
        } else if (type == "acTL") {
            refuse_to_edit(file_, "is an animation");
        }
    }

    void take_transparency(std::string_view data) {
        for (std::size_t i = 0; i < std::min(data.size(), format_.palette.size()); ++i) {
            format_.palette[i][3] = static_cast<unsigned char>(data[i]);
        }
        // Each channel of the key takes two bytes, whatever the depth.
        for (std::size_t end = 2; !indexed_ && end <= data.size(); end += 2) {
            format_.transparent += data.substr(end - format_.channel_bytes, format_.channel_bytes);
        }
    }

    /// Returns the size of the image.
    std::size_t lay_out_passes(int columns, int rows) {
        passes_ = interlaced_ ? std::vector<Pass>{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                                  {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
                              : std::vector<Pass>(1);
        std::size_t size = 0;
        for (Pass& pass : passes_) {
            const int across = (columns - pass.column + pass.column_step - 1) / pass.column_step;
            const int down = (rows - pass.row + pass.row_step - 1) / pass.row_step;
            pass.rows = across > 0 ? static_cast<std::size_t>(down) : 0;
            pass.line_size = 1 + (static_cast<std::size_t>(across) * pixel_bits_ + 7) / 8;
            pass.start = size;
            size += pass.rows * pass.line_size;
            blank_line_.resize(std::max(blank_line_.size(), pass.line_size));
        }
        return size;
    }

    void inflate(std::string_view packed, std::size_t size) {
        constexpr std::size_t best_deflate_ratio = 1032;
        if (size / best_deflate_ratio > packed.size()) {
            refuse_damaged(file_, "");
        }
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        if (!decompressor) {
            throw std::bad_alloc();
        }
        image_.resize(size);
        if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), image_.data(), size,
                                       nullptr) != LIBDEFLATE_SUCCESS) {
            refuse_damaged(file_, "");
        }
    }

    template <bool Decode> void filter_row(const Pass& pass, std::size_t row) {
        const auto line = [&](std::size_t number) {
            return std::span(image_).subspan(pass.start + number * pass.line_size, pass.line_size);
        };
        if (line(row)[0] > 4) {
            refuse_damaged(file_, "");
        }
        apply_png_filter<Decode>(line(row)[0], line(row).subspan(1), row > 0 ? line(row - 1).subspan(1) : blank_line_,
                                 (pixel_bits_ + 7) / 8);
    }

    [[nodiscard]] std::size_t first_bit(int column, int row) const {
        const Pass& pass = *std::ranges::find_if(passes_, [=](const Pass& one) {
            return column % one.column_step == one.column && row % one.row_step == one.row;
        });
        return 8 * (pass.start + static_cast<std::size_t>(row / pass.row_step) * pass.line_size + 1) +
               static_cast<std::size_t>(column / pass.column_step) * pixel_bits_;
    }
    [[nodiscard]] std::size_t shift_of(std::size_t bit) const { return 8 - pixel_bits_ - bit % 8; }
    [[nodiscard]] unsigned low_mask() const { return (1U << pixel_bits_) - 1; }

    bool transparency_;
    bool indexed_ = false;
    bool interlaced_ = false;
    std::size_t pixel_bits_ = 0;
    std::string head_; ///< The file up to the image data.
    std::string tail_;
    std::vector<Pass> passes_;
    std::vector<std::uint8_t> image_;
    std::vector<std::uint8_t> blank_line_;
};

} // namespace

std::unique_ptr<SampleFile> open_png_samples(const std::filesystem::path& file, const RasterHeader& header) {
    return std::make_unique<PngSamples>(file, header);
}

} // namespace headwater
