#pragma once

#include "headwater/heightmap.hpp"

namespace headwater {

/// How many nodes away a node's result depends on.
inline constexpr int gully_reach = 14;

/// Drains a window of nodes and wears its slopes, more where more water runs. Water moves one node in each pass, so the
/// result has the bits of any wider window, but within `gully_reach` of its sides. Level ground stays as it is.
void wear_gullies(Heightmap& nodes, std::uint64_t seed);

} // namespace headwater
