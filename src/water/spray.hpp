#pragma once

#include <cstddef>

#include "water/scene.hpp"

namespace headwater {

/// Adds the patches under a river's ledges and down its unstepped slopes, as records and as geometry.
void add_spray(Water& water, const Scene& scene, std::size_t river);

} // namespace headwater
