#pragma once

#include "headwater/heightmap.hpp"
#include "io/terrain/height_reader.hpp"
#include "io/terrain/placement.hpp"

namespace headwater {

/// Cubic interpolation of a file's heights onto a window of the placement's grid.
[[nodiscard]] Heightmap warp(const HeightReader& reader, const Placement& placement, Window window,
                             const Context& context);

} // namespace headwater
