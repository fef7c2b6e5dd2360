#pragma once

#include <span>
#include <vector>

#include "core/polyline.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {

/// The samples of a window that lie inside the outline and outside the holes, in order, as windows of one row each.
/// The rings are in map points.
[[nodiscard]] std::vector<Window> runs_inside(const Ring& outline, std::span<const Ring> holes, const Grid& grid,
                                              Window window);

/// Calls `visit(column, row)` for each of those samples.
template <typename Visit>
void for_each_sample_inside(const Ring& outline, std::span<const Ring> holes, const Grid& grid, Window window,
                            const Visit& visit) {
    for (const Window run : runs_inside(outline, holes, grid, window)) {
        for_each_sample(run, visit);
    }
}
template <typename Visit>
void for_each_sample_inside(const Ring& outline, std::span<const Ring> holes, const Grid& grid, const Visit& visit) {
    for_each_sample_inside(outline, holes, grid, grid.whole(), visit);
}

/// A ring of map points as a line of local ones that ends where it starts.
[[nodiscard]] Polyline closed_line(Ring ring, Vec2 origin);

/// Anticlockwise.
[[nodiscard]] Ring convex_hull(std::vector<Vec2> points);

/// The parts of a line that lie in a box, without repeated points.
[[nodiscard]] std::vector<std::vector<Vec2>> parts_within(std::span<const Vec2> points, const Box& box);

/// The part of a line between two distances from its start.
[[nodiscard]] std::vector<Vec2> part_between(const Polyline& line, double from, double to);

/// The same line, with points added until none is more than `spacing` metres from the next.
[[nodiscard]] std::vector<Vec2> subdivided(std::span<const Vec2> points, double spacing);

[[nodiscard]] std::vector<Vec2> shifted(std::vector<Vec2> points, Vec2 by);

} // namespace headwater
