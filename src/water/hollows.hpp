#pragma once

#include <vector>

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// For `Solution::hollows`: round the samples that lie under the sea's level after the carve, but do not connect to the
/// map's edge by such samples or by NoData. `ground` is the whole uncarved map.
[[nodiscard]] std::vector<Ring> hollows_of(const Heightmap& ground, const Solution& solution, const Context& context);

} // namespace headwater
