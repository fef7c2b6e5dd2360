#pragma once

#include "solve/line.hpp"
#include "solve/site.hpp"

namespace headwater {

/// Swings the line from side to side wherever the ground is level enough not to mind.
[[nodiscard]] Line meandering(const Line& line, const Brief& brief);

} // namespace headwater
