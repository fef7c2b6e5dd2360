#pragma once

#include <vector>

#include "headwater/patch.hpp"

namespace headwater {

/// The channels that shape a patch, as a flat world's rivers. One that leaves and comes back is two.
/// Throws `InputError` if the cells are too coarse for any.
[[nodiscard]] std::vector<River> rivers_in_patch(const PlanetSurface& surface, const PatchFrame& frame);

} // namespace headwater
