#pragma once

#include "headwater/solution.hpp"
#include "solve/waters.hpp"

namespace headwater {

/// A lake with its shore traced between the samples, in map points.
[[nodiscard]] Lake outlined(const Waters& waters, Waters::Id id);

} // namespace headwater
