#pragma once

#include <span>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

/// How far each point of a line has got, from 0 at its start to 1 at its end. It is measured along the line's main
/// legs and not round its bends, so a change to one bend changes it nowhere else.
[[nodiscard]] std::vector<double> progress_along(std::span<const Vec2> points);

} // namespace headwater
