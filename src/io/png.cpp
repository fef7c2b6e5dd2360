#include "io/png.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <new>
#include <string_view>

namespace headwater {
namespace {

constexpr std::uint8_t filter_by_left = 1;
constexpr std::size_t longest_chunk = std::size_t{1} << 30U;

template <typename Value> Value* allocated(Value* memory) {
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return memory;
}

std::size_t channels_of(PngColour colour) {
    if (colour == PngColour::grey) {
        return 1;
    }
    return colour == PngColour::rgb ? 3 : 4;
}

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

void add_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian(data.size());
    const std::size_t start = file.size();
    file.append(type).append(data);
    file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
}

} // namespace

Png::Png(int columns, int rows, PngColour colour, std::span<const std::uint8_t> background)
    : columns_(columns), rows_(rows), colour_(colour), background_(background.begin(), background.end()),
      line_size_(1 + static_cast<std::size_t>(columns) * background.size()),
      // NOLINTNEXTLINE(*-no-malloc): only calloc gives zeros without touching them.
      differences_(static_cast<std::uint8_t*>(allocated(std::calloc(static_cast<std::size_t>(rows), line_size_))),
                   std::free) {
    for (int row = 0; row < rows; ++row) {
        line(row).front() = filter_by_left;
        std::ranges::copy(background, line(row).begin() + 1);
    }
}

std::span<std::uint8_t> Png::line(int row) {
    return std::span(differences_.get(), line_size_ * static_cast<std::size_t>(rows_))
        .subspan(line_size_ * static_cast<std::size_t>(row), line_size_);
}

void Png::put(int column, int row, std::span<const std::uint8_t> pixels) {
    const std::size_t pixel_size = background_.size();
    const auto rest = line(row).subspan(1 + static_cast<std::size_t>(column) * pixel_size);
    for (std::size_t pixel = 0; pixel < pixels.size(); pixel += pixel_size) {
        for (std::size_t part = 0; part < pixel_size; ++part) {
            const std::size_t i = pixel + part;
            const auto change = static_cast<std::uint8_t>(pixels[i] - static_cast<std::uint8_t>(background_[part]));
            if (change == 0) {
                continue;
            }
            rest[i] += change;
            if (i + pixel_size < rest.size()) {
                rest[i + pixel_size] -= change;
            }
        }
    }
}

std::string Png::encoded(std::string_view comment) const {
    std::string file = "\x89PNG\r\n\x1a\n";
    const auto bits = static_cast<char>(8 * background_.size() / channels_of(colour_));
    add_chunk(file, "IHDR",
              big_endian(static_cast<std::size_t>(columns_)) + big_endian(static_cast<std::size_t>(rows_)) +
                  std::string{bits, static_cast<char>(colour_), 0, 0, 0});
    if (!comment.empty()) {
        add_chunk(file, "tEXt", (std::string("Comment") + '\0').append(comment));
    }
    add_png_image(file, {differences_.get(), line_size_ * static_cast<std::size_t>(rows_)}, 1);
    add_chunk(file, "IEND", "");
    return file;
}

void add_png_image(std::string& file, std::span<const std::uint8_t> lines, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        allocated(libdeflate_alloc_compressor(level)), libdeflate_free_compressor);
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), lines.size());
    const auto space = std::make_unique_for_overwrite<char[]>(room); // NOLINT(*-avoid-c-arrays): left untouched.
    const std::string_view packed(
        space.get(), libdeflate_zlib_compress(compressor.get(), lines.data(), lines.size(), space.get(), room));
    for (std::size_t start = 0; start < packed.size(); start += longest_chunk) {
        add_chunk(file, "IDAT", packed.substr(start, longest_chunk));
    }
}

} // namespace headwater
