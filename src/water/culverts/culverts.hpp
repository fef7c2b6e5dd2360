#pragma once

#include <cstddef>
#include <vector>

#include "water/scene.hpp"

namespace headwater {

/// One at each end of a river's tunnels, unless that end never sees daylight.
[[nodiscard]] std::vector<Culvert> culverts_of(const Scene& scene, std::size_t river);

} // namespace headwater
