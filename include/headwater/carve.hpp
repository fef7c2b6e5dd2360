#pragma once

#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// The new height of each sample that the rivers change, given the uncarved ground. `exchange` applies them.
///
/// `ground` may be any window. The result has the whole map's bits everywhere but within `carve_margin`
/// of those sides of the window that lie inside the map.
[[nodiscard]] SparseHeights carve(const Heightmap& ground, const Solution& solution, const Context& context = {});

/// In samples.
[[nodiscard]] int carve_margin(const Grid& grid, const Solution& solution);

} // namespace headwater
