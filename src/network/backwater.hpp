#pragma once

#include <span>

#include "headwater/solution.hpp"
#include "network/overview.hpp"

namespace headwater {

/// A cut cannot drain a hollow that lies under the water downstream, so a stream would cross it between dykes.
/// This floods each such hollow, to the level that the stream has there. Returns whether there was any.
bool flood_backwaters(Land& land, const Overview& overview, std::span<const River> streams);

} // namespace headwater
