#pragma once

#include <vector>

#include "solve/course.hpp"

// The steps that make one river, in order. Points are local.
namespace headwater {

/// The line for a rough sketch: the valley's floor, then line and level together across the corridor.
[[nodiscard]] Line line_for_sketch(const Brief& brief, const Context& context);

/// The line for what is already a path of the water, from samples `step` metres apart.
[[nodiscard]] Line line_for_stream(const Line& path, const Brief& brief, double step, const Context& context);

/// One node for each station.
[[nodiscard]] Line as_stations(const Line& line, const Brief& brief);

/// The channel, the surface and the kinds of reach. Each station's discharge is the river's own, without what
/// joins it, and it has no velocity yet.
[[nodiscard]] River river_along(const Line& stations, const Brief& brief, const Context& context);

} // namespace headwater
