#pragma once

#include <cstddef>

#include "water/scene.hpp"

namespace headwater {

/// Metres of river, up and down from a ledge, over which its budget is counted.
inline constexpr double spray_budget_reach = 250;

/// Adds the patches under a river's ledges and down its unstepped slopes, as records and as geometry.
void add_spray(Water& water, const Scene& scene, std::size_t river);

} // namespace headwater
