#pragma once

#include <vector>

#include "headwater/world.hpp"

// Still water for an engine that has only boxes of it.
namespace headwater {

/// Map boxes that do not overlap. They cover every cell that the lake wets, and no other that lies under its level.
[[nodiscard]] std::vector<Box> boxes_of_lake(const Heightmap& ground, const Lake& lake);

/// The same for the sea, which leaves the solution's hollows dry.
[[nodiscard]] std::vector<Box> boxes_of_sea(const World& world, double level);

} // namespace headwater
