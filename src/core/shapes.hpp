#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/polyline.hpp"
#include "headwater/grid.hpp"

namespace headwater {

/// Calls `visit(column, row)` for each sample inside the outline and outside the holes, row by row.
/// The rings are in map points.
void for_each_sample_inside(const Ring& outline, std::span<const Ring> holes, const Grid& grid,
                            const std::function<void(int, int)>& visit);
/// The same for only the samples of a window.
void for_each_sample_inside(const Ring& outline, std::span<const Ring> holes, const Grid& grid, Window window,
                            const std::function<void(int, int)>& visit);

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
