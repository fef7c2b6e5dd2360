#pragma once

#include "network/confluence.hpp"

namespace headwater {

/// Two waters that meet may differ by this many metres, so that a river can still fall between two lakes of one level.
inline constexpr double level_tolerance = 0.03;

/// How near the middle of a channel of this width may come to still water before they are one.
[[nodiscard]] double touching_distance(const Brief& brief, double width);

/// The still water that a channel here opens into. It does not open into a lake that lies above it, behind a rim.
[[nodiscard]] Waters::Id water_touched(const Brief& brief, Vec2 point, double width);

/// Gives each station that shares its water with a river, a lake or the sea that water's level.
/// The meeting's line must be its stations.
void share_levels(Meeting& meeting, const RiverSystem& system);

} // namespace headwater
