#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "headwater/heightmap.hpp"

// Heightmaps in the engines' formats. `values` are row-major over `window`, north first.
namespace headwater {

[[nodiscard]] std::string grey16_png(std::span<const std::uint16_t> values, Window window);

enum class FirstRow : std::uint8_t { north, south };

/// Little-endian, with no header.
[[nodiscard]] std::string raw16(std::span<const std::uint16_t> values, Window window, FirstRow first);

/// Metres as 32-bit floats, the same in red, green and blue. Throws `InputError`.
void write_exr(const std::filesystem::path& file, const Heightmap& map);

/// A written heightmap, and how the engine reads it.
struct WrittenHeights {
    std::filesystem::path file;
    Window window; ///< Where the engine puts it, in the map's samples.
    double low = 0;
    double step = 1;
    FirstRow first = FirstRow::north; ///< Of a headerless file.
};

/// Sets the samples of `map` that the file covers.
void read_back(const WrittenHeights& written, Heightmap& map);

} // namespace headwater
