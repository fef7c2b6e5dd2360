#pragma once

#include <span>
#include <vector>

#include "solve/course.hpp"

namespace headwater {

/// Marks `broad` the declared reaches, and those where the water stands over its banks, provided that natural
/// ground holds all that spreads from them. Their corridors take in that water. Returns which stations spread.
std::vector<bool> mark_broads(River& river, const Course& course, const Heightmap& ground);

/// Embanks each broad whose water would reach ground that a lower river carves. Points are local.
void embank_leaking_broads(std::span<River> rivers, const Waters& waters);

} // namespace headwater
