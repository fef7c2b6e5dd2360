#pragma once

#include "headwater/world.hpp"

namespace headwater {

/// Carves solved rivers into the uncarved ground that they were solved on, but on another grid. They are widened to two
/// of its cells if need be, lakes keep their shores, and a broad that this ground would not hold gets banks.
[[nodiscard]] World carve_on_new_grid(Heightmap ground, Solution solution, const Context& context);

} // namespace headwater
