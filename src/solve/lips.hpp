#pragma once

#include <vector>

#include "core/centreline.hpp"

namespace headwater {

/// Where the ledges of a steep reach go, in metres from the source. The last is the end of the reach.
[[nodiscard]] std::vector<double> lips_along(const Centreline& river, Run reach, const SolveSettings& settings);

} // namespace headwater
