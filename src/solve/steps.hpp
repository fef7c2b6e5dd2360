#pragma once

#include <span>

#include "headwater/solution.hpp"

namespace headwater {

/// Turns a river's steep reaches into ledges and pools, and gives each waterfall a plunge pool. The surface is only
/// ever lowered, so whatever held the water before still does. Stations are local points.
///
/// `elbow_room` is how many metres each station may widen to a side. Where it is negative, the level is fixed too.
void cut_steps(River& river, std::span<const double> elbow_room, const SolveSettings& settings);

} // namespace headwater
