#pragma once

#include <optional>

#include "solve/waters.hpp"

namespace headwater {

/// A lake's shallows hold puddles that only a film or a cell's corner joins to it, and a river that stopped in one
/// would not meet the lake. If a river of this width would do so at a local point, this is the nearest one that is open
/// water.
[[nodiscard]] std::optional<Vec2> way_out_of_puddle(const Waters& waters, Vec2 point, double width);

} // namespace headwater
