#pragma once

#include "headwater/heightmap.hpp"
#include "io/terrain/placement.hpp"

namespace headwater {

/// Cubic interpolation of a whole file's heights onto a window of the placement's grid.
[[nodiscard]] Heightmap warp(Heightmap source, const Placement& placement, Window window, const Context& context);

} // namespace headwater
