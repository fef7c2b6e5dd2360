#pragma once

#include <functional>

#include "headwater/heightmap.hpp"

namespace headwater {

/// Calls `visit` with each run of a row whose samples are under `level`, and connect to the map's edge by such samples
/// or by NoData.
void for_each_sea_run(const Heightmap& ground, double level, const std::function<void(Window)>& visit);

} // namespace headwater
