#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "headwater/grid.hpp"

namespace headwater {

/// The PNG colour types.
enum class PngColour : std::uint8_t { grey = 0, rgb = 2, rgba = 6 };

struct PngLayout {
    int columns = 0;
    int rows = 0;
    PngColour colour = PngColour::grey;
    int bits = 8; ///< Or 16, and then the high byte comes first.

    [[nodiscard]] std::size_t pixel_size() const;
};

/// Sets the bytes of `run`, which is part of one row. It is called on any thread, and may be asked twice.
using PaintPixels = std::function<void(Window run, std::span<std::uint8_t> bytes)>;

/// `paint` is asked for whole rows. `comment` is ASCII.
[[nodiscard]] std::string png_file(const PngLayout& layout, const PaintPixels& paint, std::string_view comment = {});

/// Quicker for a large picture that is mostly `background`, which is one pixel. `paint` is asked only for the rows of
/// `parts`, which must not overlap.
[[nodiscard]] std::string sparse_png_file(const PngLayout& layout, std::span<const std::uint8_t> background,
                                          std::span<const Window> parts, const PaintPixels& paint);

/// Compresses filtered lines at a level from 1 to 12, and appends them to a PNG as its image data.
void add_png_image(std::string& file, std::span<const std::uint8_t> lines, int level);

} // namespace headwater
