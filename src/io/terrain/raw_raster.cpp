#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <fstream>

#include "ground/size_limit.hpp"
#include "io/input_file.hpp"
#include "io/terrain/stored_raster.hpp"

namespace headwater {
namespace {

struct Layout {
    int columns = 0;
    int rows = 0;
    int sample_bytes = 0; ///< 1 or 2 for unsigned integers, 4 for floats.

    [[nodiscard]] std::uintmax_t bytes() const {
        return Window{0, 0, columns, rows}.size() * static_cast<std::uintmax_t>(sample_bytes);
    }
};

std::vector<int> sample_sizes(const std::string& extension) {
    if (extension == ".raw") {
        return {1, 2, 4};
    }
    return {std::stoi(extension.substr(2)) / 8}; // .r8, .r16 or .r32
}

Layout layout_of(const TerrainFile& settings) {
    std::error_code ignored;
    const std::uintmax_t bytes = is_regular_file(settings.file, ignored) ? file_size(settings.file, ignored) : 0;
    std::vector<Layout> fits;
    for (const int size : sample_sizes(extension_of(settings.file))) {
        const auto side = static_cast<int>(std::lround(std::sqrt(static_cast<double>(bytes) / size)));
        const auto [columns, rows] = settings.samples.value_or(std::array{side, side});
        if (const Layout layout{columns, rows, size}; bytes > 0 && layout.bytes() == bytes) {
            fits.push_back(layout);
        }
    }
    if (fits.size() > 1) {
        refuse(settings.file, fmt::format("its {0} bytes could be {1} x {1} 8-bit samples, {2} x {2} floats, or 16-bit "
                                          "samples that are not a square. Set `samples = [columns, rows]`.",
                                          bytes, fits.front().columns, fits.back().columns));
    }
    if (fits.empty() && settings.samples) {
        refuse(settings.file, fmt::format("its {} bytes do not hold exactly {} x {} samples. Correct `samples`, or "
                                          "copy the file again if it is cut short.",
                                          bytes, (*settings.samples)[0], (*settings.samples)[1]));
    }
    if (fits.empty()) {
        refuse(settings.file, fmt::format("its {} bytes are not a square of samples. Set `samples = [columns, rows]`, "
                                          "or copy the file again if it is cut short.",
                                          bytes));
    }
    check_map_size(fits[0].columns, fits[0].rows, settings.file.string(), "Crop it, or save it with larger cells.");
    return fits[0];
}

/// The share of floats that are neither a believable height nor a NoData marker.
double wild_share(std::span<const float> values) {
    const auto wild = std::ranges::count_if(values, [](float value) {
        const float size = std::abs(value);
        return (size > 0 && size < 1e-30F) || (size > 1e7F && size < 1e30F);
    });
    return static_cast<double>(wild) / static_cast<double>(values.size());
}

double roughness(std::span<const float> values) {
    double sum = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        sum += std::abs(values[i] - values[i - 1]);
    }
    return sum;
}

class RawRaster final : public StoredRaster {
  public:
    explicit RawRaster(const TerrainFile& settings)
        : file_(settings.file), layout_(layout_of(settings)), input_(file_, std::ios::binary),
          order_(settings.byte_order.value_or(ByteOrder::little)) {
        header_.format = "raw";
        header_.columns = layout_.columns;
        header_.rows = layout_.rows;
        header_.shades = layout_.sample_bytes < 4;
        header_.range = header_.shades ? SampleRange::of_bits(8 * layout_.sample_bytes) : SampleRange{};
        header_.files = {file_};
        if (!settings.byte_order && looks_big_endian()) {
            refuse(file_, "reads as noise in little-endian order and as terrain in big-endian order. Set `byte_order "
                          "= \"big\"`, or \"little\" to read it so regardless.");
        }
    }

    [[nodiscard]] const RasterHeader& header() const override { return header_; }

    void read(Window window, std::span<float> values) override { read_as(order_, window, values); }

  private:
    void read_as(ByteOrder order, Window window, std::span<float> values) {
        const auto size = static_cast<std::size_t>(layout_.sample_bytes);
        std::string line(static_cast<std::size_t>(window.columns) * size, '\0');
        auto value = values.begin();
        for (int row = window.row; row < window.end_row(); ++row) {
            const std::size_t first = Window{0, 0, layout_.columns, layout_.rows}.slot(window.column, row);
            input_.seekg(static_cast<std::streamoff>(first * size));
            if (!input_.read(line.data(), static_cast<std::streamsize>(line.size()))) {
                refuse_damaged(file_, "");
            }
            for (std::size_t start = 0; start < line.size(); start += size) {
                std::uint32_t bits = 0;
                for (std::size_t i = 0; i < size; ++i) {
                    const char byte = line[start + (order == ByteOrder::big ? i : size - 1 - i)];
                    bits = bits << 8U | static_cast<unsigned char>(byte);
                }
                *value++ = size == 4 ? std::bit_cast<float>(bits) : static_cast<float>(bits);
            }
        }
    }

    /// A few rows, spread over the map.
    std::vector<float> probe(ByteOrder order) {
        const int rows = std::min(layout_.rows, 16);
        const auto columns = static_cast<std::size_t>(layout_.columns);
        std::vector<float> values(columns * static_cast<std::size_t>(rows));
        for (int i = 0; i < rows; ++i) {
            read_as(order, {0, (2 * i + 1) * layout_.rows / (2 * rows), layout_.columns, 1},
                    std::span(values).subspan(static_cast<std::size_t>(i) * columns, columns));
        }
        return values;
    }

    bool looks_big_endian() {
        const auto little = probe(ByteOrder::little);
        const auto big = probe(ByteOrder::big);
        if (layout_.sample_bytes == 4) {
            return wild_share(little) > wild_share(big) + 0.05;
        }
        // 8-bit heights kept in the high byte are smoother when swapped, yet are not swapped.
        const bool low_byte_varies = std::ranges::any_of(
            little, [&](float value) { return static_cast<int>(value - little.front()) % 256 != 0; });
        return low_byte_varies && roughness(little) > 3 * roughness(big);
    }

    std::filesystem::path file_;
    Layout layout_;
    std::ifstream input_;
    ByteOrder order_;
    RasterHeader header_;
};

} // namespace

std::unique_ptr<StoredRaster> open_raw_raster(const TerrainFile& settings) {
    return std::make_unique<RawRaster>(settings);
}

} // namespace headwater
