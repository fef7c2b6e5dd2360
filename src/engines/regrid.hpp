#pragma once

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// The same rivers, fit to be carved into `ground`: the uncarved ground that they were solved on, but on another grid.
/// None is narrower than two of its cells, and no stations are too far apart for them.
[[nodiscard]] Solution solution_on(Solution solution, const Heightmap& ground);

} // namespace headwater
