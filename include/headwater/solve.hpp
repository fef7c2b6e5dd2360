#pragma once

#include <span>

#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"
#include "headwater/settings.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// Finds each sketch's line, water surface and channel on the whole uncarved map.
/// Throws `InputError` for a sketch that cannot be a river, naming the river and the remedy.
[[nodiscard]] Solution solve(const Heightmap& ground, std::span<const Sketch> sketches, const SolveSettings& settings,
                             const Context& context = {});

/// The fewest stations whose polyline keeps every station within `spline_tolerance`, in plan and in height.
[[nodiscard]] std::vector<SplinePoint> decimate(std::span<const Station> stations);

} // namespace headwater
