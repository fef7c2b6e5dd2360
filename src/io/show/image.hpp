#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater::show {

/// sRGB, each part from 0 to 255.
struct Colour {
    double red = 0;
    double green = 0;
    double blue = 0;

    friend constexpr Colour operator*(Colour a, double factor) {
        return {a.red * factor, a.green * factor, a.blue * factor};
    }
};

constexpr Colour blend(Colour a, Colour b, double t) {
    return {mix(a.red, b.red, t), mix(a.green, b.green, t), mix(a.blue, b.blue, t)};
}

/// The colour `t` of the way along two or more evenly spaced stops, or the nearer end.
inline Colour ramp(std::span<const Colour> stops, double t) {
    const double place = std::clamp(t, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blend(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
}

/// A picture of part of a map. Threads may paint different pixels at once.
class Image {
  public:
    /// `frame` has a square cell for each pixel.
    explicit Image(const Grid& frame) : frame_(frame), pixels_(frame.whole().size()) {}

    [[nodiscard]] const Grid& frame() const { return frame_; }
    [[nodiscard]] Colour at(int column, int row) const {
        const Pixel& pixel = pixels_[frame_.whole().slot(column, row)];
        return {static_cast<double>(pixel[0]), static_cast<double>(pixel[1]), static_cast<double>(pixel[2])};
    }
    void set(int column, int row, Colour colour) {
        const auto byte = [](double part) { return static_cast<std::uint8_t>(std::clamp(part + 0.5, 0.0, 255.0)); };
        pixels_[frame_.whole().slot(column, row)] = {byte(colour.red), byte(colour.green), byte(colour.blue)};
    }
    void paint(int column, int row, Colour colour, double opacity) {
        set(column, row, blend(at(column, row), colour, opacity));
    }

    [[nodiscard]] std::string png() const;
    /// A JPEG in a `data:` URI, which is a fifth of the PNG's size.
    [[nodiscard]] std::string data_uri() const;

  private:
    using Pixel = std::array<std::uint8_t, 3>;

    [[nodiscard]] std::string jpeg() const;

    Grid frame_;
    std::vector<Pixel> pixels_;
};

} // namespace headwater::show
