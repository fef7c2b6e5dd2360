#include "io/terraform/sample_file.hpp"

#include <fmt/core.h>
#include <half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <tuple>

#include "io/input_file.hpp"
#include "io/terrain/ter_file.hpp"

namespace headwater {
namespace {

double decoded_channel(const PixelFormat& format, std::string_view bytes) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bits = bits << 8U | static_cast<unsigned char>(bytes[format.big_endian ? i : bytes.size() - 1 - i]);
    }
    if (format.range.whole_numbers) {
        const auto count = static_cast<double>(std::uint64_t{1} << (8 * bytes.size()));
        const auto value = static_cast<double>(bits);
        return format.range.lowest < 0 && value >= count / 2 ? value - count : value;
    }
    if (bytes.size() == 2) {
        return imath_half_to_float(static_cast<std::uint16_t>(bits));
    }
    return bytes.size() == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::string encoded_channel(const PixelFormat& format, double value) {
    auto bits = std::bit_cast<std::uint64_t>(value);
    if (format.range.whole_numbers) {
        bits = static_cast<std::uint64_t>(std::llround(std::clamp(value, format.range.lowest, format.range.highest)));
    } else if (format.channel_bytes == 2) {
        bits = imath_float_to_half(static_cast<float>(value));
    } else if (format.channel_bytes == 4) {
        bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    std::string bytes(format.channel_bytes, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[format.big_endian ? bytes.size() - 1 - i : i] = static_cast<char>(bits >> (8 * i));
    }
    return bytes;
}

/// Whether a palette's entry can be written as a height: opaque, and grey or purely red.
bool is_height_entry(const std::array<int, 4>& entry) {
    const auto [red, green, blue, opacity] = entry;
    return opacity > 0 && green == blue && (green == red || green == 0);
}

/// Samples in rows at fixed places: a headerless file, or a .ter.
class FixedSamples final : public PixelFile {
  public:
    FixedSamples(const TerrainFile& settings, const RasterHeader& header)
        : PixelFile(settings.file), map_{0, 0, header.columns, header.rows}, is_ter_(header.format == "ter"),
          input_(file_, std::ios::binary) {
        format_ = {.range = header.range,
                   .channel_bytes = is_ter_ ? 2 : file_size(file_) / map_.size(),
                   .big_endian = settings.byte_order == ByteOrder::big};
    }

    std::vector<StoredSample> read(Window window) override {
        std::vector<StoredSample> samples;
        samples.reserve(window.size());
        const std::size_t size = format_.channel_bytes;
        std::string line(static_cast<std::size_t>(window.columns) * size, '\0');
        for (int row = window.row; row < window.end_row(); ++row) {
            input_.seekg(static_cast<std::streamoff>(offset_of(window.column, row)));
            if (!input_.read(line.data(), static_cast<std::streamsize>(line.size()))) {
                refuse_damaged(file_, "");
            }
            for (std::size_t start = 0; start < line.size(); start += size) {
                samples.push_back(sample_of(line.substr(start, size), false));
            }
        }
        return samples;
    }

    std::optional<std::vector<BytePatch>> patches(std::span<const SampleChange> changes) override {
        std::vector<BytePatch> list;
        for (const SampleChange& change : changes) {
            add_patch(list, offset_of(change.column, change.row), change.before.bytes, change.after.bytes);
        }
        return list;
    }

    void save(std::span<const SampleChange> /*changes*/, const std::filesystem::path& /*draft*/) override {
        throw std::logic_error("such a file is always patched");
    }

  private:
    [[nodiscard]] std::uint64_t offset_of(int column, int row) const {
        return is_ter_ ? ter_height_offset(map_.columns, column, row) : map_.slot(column, row) * format_.channel_bytes;
    }

    Window map_;
    bool is_ter_;
    std::ifstream input_;
};

} // namespace

std::array<double, 3> PixelFile::colour_of(std::string_view bytes) const {
    const std::size_t size = format_.channel_bytes;
    if (bytes.size() != size * format_.channels || bytes == format_.transparent) {
        return {no_data, no_data, no_data};
    }
    const double first = decoded_channel(format_, bytes.substr(0, size));
    if (format_.channels == 3) {
        return {first, decoded_channel(format_, bytes.substr(size, size)),
                decoded_channel(format_, bytes.substr(2 * size))};
    }
    if (format_.palette.empty()) {
        return {first, first, first};
    }
    const auto index = static_cast<std::size_t>(first);
    if (index >= format_.palette.size() || format_.palette[index][3] == 0) {
        return {no_data, no_data, no_data};
    }
    const auto& entry = format_.palette[index];
    return {1.0 * entry[0], 1.0 * entry[1], 1.0 * entry[2]};
}

double PixelFile::value_of(std::string_view bytes) const { return colour_of(bytes)[0]; }

StoredSample PixelFile::sample_of(std::string bytes, bool masked) const {
    if (masked) {
        return {no_data, std::move(bytes)};
    }
    const auto [red, green, blue] = colour_of(bytes);
    require_grey(file_, {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)}, format_.range);
    return {red, std::move(bytes)};
}

StoredSample PixelFile::nearest(double value, const StoredSample& like) const {
    std::string bytes;
    if (!format_.palette.empty()) {
        const auto entry = std::ranges::min_element(format_.palette, {}, [value](const std::array<int, 4>& colour) {
            // Of entries with the same height, the most opaque.
            return std::tuple(!is_height_entry(colour), std::abs(colour[0] - value), -colour[3]);
        });
        bytes = encoded_channel(format_, static_cast<double>(entry - format_.palette.begin()));
    } else if (format_.channels == 3) {
        const auto [red, green, blue] = colour_of(like.bytes);
        const std::string others = encoded_channel(format_, red != 0 && green == 0 && blue == 0 ? 0 : value);
        bytes = encoded_channel(format_, value) + others + others;
    } else {
        bytes = encoded_channel(format_, value);
    }
    return {value_of(bytes), bytes};
}

std::array<double, 2> PixelFile::limits() const {
    if (!format_.range.whole_numbers) {
        const double most = format_.channel_bytes == 2 ? HALF_MAX : std::numeric_limits<float>::max();
        return {-most, most};
    }
    if (format_.palette.empty()) {
        return {format_.range.lowest, format_.range.highest};
    }
    return {nearest(format_.range.lowest, {}).value, nearest(format_.range.highest, {}).value};
}

void add_patch(std::vector<BytePatch>& patches, std::uint64_t offset, std::string_view before, std::string_view after) {
    if (patches.empty() || patches.back().offset + patches.back().after.size() != offset) {
        patches.push_back({.offset = offset});
    }
    patches.back().before += before;
    patches.back().after += after;
}

void refuse_to_edit(const std::filesystem::path& file, std::string_view cause) {
    refuse(file, fmt::format("{}, so it cannot be edited in place. Save it as a GeoTIFF, a 16-bit PNG or an r16 file, "
                             "and terraform that.",
                             cause));
}

std::optional<std::filesystem::path> overview_file(const RasterHeader& header) {
    const auto found = std::ranges::find(header.files, ".ovr", extension_of);
    return found != header.files.end() ? std::optional(*found) : std::nullopt;
}

std::unique_ptr<SampleFile> open_sample_file(const TerrainFile& settings, const RasterHeader& header) {
    for (const std::filesystem::path& side : header.files) {
        if (extension_of(side) == ".aux" || extension_of(side) == ".rrd") {
            refuse(settings.file, fmt::format("has Erdas overviews in {}, which would go stale. Remove that file; "
                                              "overviews inside a GeoTIFF or in an .ovr file are kept up to date.",
                                              side.string()));
        }
    }
    if (header.format == "raw" || header.format == "ter") {
        return std::make_unique<FixedSamples>(settings, header);
    }
    if (header.format == "PNG") {
        return open_png_samples(settings.file, header);
    }
    if (header.format == "EXR") {
        return open_exr_samples(settings.file, header);
    }
    return header.format == "AAIGrid" ? open_ascii_samples(settings.file, header)
                                      : open_gdal_samples(settings.file, header);
}

} // namespace headwater
