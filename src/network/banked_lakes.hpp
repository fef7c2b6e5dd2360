#pragma once

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// Where a higher river's earthworks would fill much of a lake, its shore is moved to their foot. A lake that they
/// bury is removed. `ground` is the whole uncarved map.
void fit_lakes_to_banks(Solution& solution, const Heightmap& ground);

} // namespace headwater
