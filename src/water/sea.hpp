#pragma once

#include <functional>

#include "headwater/heightmap.hpp"

namespace headwater {

/// Calls `visit(column, row)` for each sample under `level` that connects to the map's edge by such samples or
/// by NoData.
void for_each_sea_sample(const Heightmap& ground, double level, const std::function<void(int, int)>& visit);

} // namespace headwater
