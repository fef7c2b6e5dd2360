#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "planet/cube.hpp"

namespace headwater {

/// Calls `body` for each row of each face, on any thread, with its first node and its cells' directions.
void for_each_row(const CubeGrid& grid, const std::function<void(Node first, std::span<const Vec3> directions)>& body);

/// Of every cell, on a sphere of this radius.
[[nodiscard]] std::vector<float> cell_areas(const CubeGrid& grid, double radius);

/// The neighbour that each cell drains to. No two steps cross.
/// Cells at or under height 0 are sea, and are their own receivers, as is the floor of a basin that lies more than
/// `basin_depth` under its sill. Water leaves any other depression along its low ground.
[[nodiscard]] std::vector<Node> route_water(const CubeGrid& grid, std::span<const float> heights, std::uint64_t seed,
                                            float basin_depth = std::numeric_limits<float>::max());

} // namespace headwater
