#pragma once

#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// The new height of each sample that the rivers change, given the uncarved ground. `exchange` applies them.
///
/// `ground` is the whole map, or the ground of a `Neighbourhood`.
[[nodiscard]] SparseHeights carve(const Heightmap& ground, const Solution& solution, const Context& context = {});

} // namespace headwater
