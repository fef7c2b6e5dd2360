#pragma once

#include <optional>

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"
#include "solve/waters.hpp"

// These name the kind of each reach of a river whose stations are still local points.
namespace headwater {

/// Marks `fall` and `rapids`.
void mark_steep(River& river);

/// Marks `overrun`, `underground`, `fall` and `rapids`.
void mark_reaches(River& river, Covered ground, std::optional<double> tunnel_cover);

} // namespace headwater
