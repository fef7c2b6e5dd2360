#pragma once

#include <functional>

#include "headwater/solution.hpp"
#include "solve/waters.hpp"

namespace headwater {

/// A lake with its shore traced between the samples, in map points.
[[nodiscard]] Lake outlined(const Waters& waters, Waters::Id id);

/// Sets a lake's shores to those of the `wet` samples of a window, which must be joined.
void trace_lake(Lake& lake, const Heightmap& ground, Window window, const std::function<bool(int, int)>& wet);

} // namespace headwater
