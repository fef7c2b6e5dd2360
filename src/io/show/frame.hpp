#pragma once

#include <array>

#include "headwater/heightmap.hpp"

// A frame is the grid of a picture's pixels, laid over the map.
namespace headwater::show {

/// The box through the outer edges of a window's cells, in map points.
[[nodiscard]] Box extent_of(const Grid& grid, Window window);

/// Square pixels over `area`, with `pixels` of them along its longer side.
[[nodiscard]] Grid frame_over(const Box& area, int pixels);

/// The map point of a fractional (column, row).
inline Vec2 point_of(const Grid& grid, double column, double row) { return grid.origin() + grid.local(column, row); }

/// The fractional (column, row) of a map point.
inline Vec2 index_of(const Grid& grid, Vec2 point) { return grid.index(point - grid.origin()); }

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`, which must be positive.
[[nodiscard]] double round_step(double limit);

/// The cubic B-spline, for four samples round `t`: its slope has no kink at the samples, so shading shows no cells.
constexpr std::array<double, 4> spline_weights(double t) {
    const double u = 1 - t;
    return {u * u * u / 6, (4 - 3 * t * t * (1 + u)) / 6, (4 - 3 * u * u * (1 + t)) / 6, t * t * t / 6};
}

/// The mean over each cell of `onto` of a smooth surface through the map, whether that enlarges or reduces it.
/// Heights are given over `datum`, so that floats keep the small differences between neighbours.
[[nodiscard]] Heightmap resampled(const Heightmap& map, const Grid& onto, double datum = 0);

} // namespace headwater::show
