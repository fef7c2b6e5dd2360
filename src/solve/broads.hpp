#pragma once

#include <vector>

#include "solve/course.hpp"

namespace headwater {

/// Marks `broad` the declared reaches, and those where the water stands over its banks, provided that natural
/// ground holds all that spreads from them. Their corridors take in that water. Returns which stations spread.
std::vector<bool> mark_broads(River& river, const Course& course, const Heightmap& ground);

} // namespace headwater
