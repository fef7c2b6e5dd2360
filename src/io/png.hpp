#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace headwater {

/// The PNG colour types.
enum class PngColour : std::uint8_t { grey = 0, rgb = 2, rgba = 6 };

/// A PNG whose time and memory go mostly to the pixels that differ from its background.
class Png {
  public:
    /// `background` is one pixel. Its size gives the bit depth, 8 or 16; the high byte comes first.
    Png(int columns, int rows, PngColour colour, std::span<const std::uint8_t> background);

    /// Sets consecutive pixels of one row. Each pixel may be set once.
    void put(int column, int row, std::span<const std::uint8_t> pixels);

    /// `comment` is ASCII.
    [[nodiscard]] std::string encoded(std::string_view comment = {}) const;

  private:
    [[nodiscard]] std::span<std::uint8_t> line(int row);

    int columns_;
    int rows_;
    PngColour colour_;
    std::string background_;
    std::size_t line_size_;
    /// Each byte less the same of the pixel to its left, so that the background is zeros, in pages never touched.
    std::unique_ptr<std::uint8_t, decltype(&std::free)> differences_;
};

/// Compresses filtered lines at a level from 1 to 12, and appends them to a PNG as its image data.
void add_png_image(std::string& file, std::span<const std::uint8_t> lines, int level);

} // namespace headwater
