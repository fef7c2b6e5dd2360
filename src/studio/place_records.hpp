#pragma once

#include <functional>
#include <span>

#include "headwater/disk.hpp"
#include "headwater/places.hpp"
#include "headwater/report.hpp"
#include "io/edit/json.hpp"

// What stands beside the water, as a page gets it. docs/studio-protocol.md describes the results.
namespace headwater::studio {

[[nodiscard]] JsonValue place_records(const Places& places);
[[nodiscard]] JsonValue crossing_records(std::span<const RoadCrossing> crossings);
[[nodiscard]] JsonValue rise_records(const FloodRises& rises);

/// Gives a page's point for an offset in metres from a disk's point.
using PointRecord = std::function<JsonValue(Vec2 anchor, Vec2 offset)>;

[[nodiscard]] JsonValue disk_place_record(const FoundPlace& place, const PointRecord& point);
/// The places and forced features of a flat world, and its `rivers` that no table of the recipe drew.
[[nodiscard]] JsonValue disk_records(std::span<const FoundPlace> places, std::span<const ForcedOutline> forced,
                                     std::span<const River* const> rivers = {});

} // namespace headwater::studio
