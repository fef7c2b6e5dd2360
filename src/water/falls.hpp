#pragma once

#include <cstddef>

#include "water/scene.hpp"

namespace headwater {

/// Adds a curtain and a record for each of a river's waterfalls.
void add_waterfalls(Water& water, const Scene& scene, std::size_t river);

} // namespace headwater
