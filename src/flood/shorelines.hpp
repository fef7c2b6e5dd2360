#pragma once

#include <vector>

#include "headwater/flood.hpp"

namespace headwater {

/// A closed edge of a flood, with the water on its left. No two cross or touch.
struct Shoreline {
    std::vector<Vec3> points; ///< Local points at the water's level.
    std::size_t sheet = 0;    ///< The same for all the shores of one connected sheet of water.
};

/// Metres by which a flood's mesh may stray from the water's level. Where the water slopes, it may stray further by
/// what the level changes in half a cell, or every ledge of a mountain stream would take a dozen points.
inline constexpr double flood_level_tolerance = 0.05;

[[nodiscard]] std::vector<Shoreline> shorelines_of(const Heightmap& ground, const FloodDepths& depths);

} // namespace headwater
