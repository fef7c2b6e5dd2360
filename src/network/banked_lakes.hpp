#pragma once

#include "headwater/solution.hpp"
#include "solve/land.hpp"

namespace headwater {

/// Where a higher river's earthworks would fill much of a lake, its shore is moved to their foot. A lake that they
/// bury is removed. The stations are local points, and the lakes' rings map points.
void fit_lakes_to_banks(Solution& solution, const Land& land);

} // namespace headwater
