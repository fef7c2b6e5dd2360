#pragma once

#include <span>

#include "headwater/places.hpp"
#include "headwater/report.hpp"
#include "io/edit/json.hpp"

// What stands beside the water, as a page gets it. docs/studio-protocol.md describes the results.
namespace headwater::studio {

[[nodiscard]] JsonValue place_records(const Places& places);
[[nodiscard]] JsonValue crossing_records(std::span<const RoadCrossing> crossings);
[[nodiscard]] JsonValue rise_records(const FloodRises& rises);

} // namespace headwater::studio
