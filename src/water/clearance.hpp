#pragma once

#include "headwater/heightmap.hpp"
#include "headwater/mesh.hpp"

namespace headwater {

/// The most that a line between local points stands over the bilinear ground; negative if all of it is buried.
/// Where there is no ground, it counts as buried.
[[nodiscard]] double height_over_ground(const Heightmap& ground, Vec3 from, Vec3 to);

} // namespace headwater
