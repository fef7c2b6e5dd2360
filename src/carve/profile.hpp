#pragma once

#include "carve/sections.hpp"

// The ground across a river, at one place.
namespace headwater {

/// The carve never steepens a slope by more than this, beyond the banks.
inline constexpr double steepest_change = 0.9;

/// The new height at `offset` metres from the line, inside the channel.
[[nodiscard]] double bed_height(const HalfSection& half, double offset, double old_height,
                                const CarveSettings& settings, double cell);

/// The new height at `beyond` metres from the water's edge, with `room` metres left to the corridor's edge.
[[nodiscard]] double bank_height(const HalfSection& half, double beyond, double room, double old_height,
                                 const CarveSettings& settings, double cell);

} // namespace headwater
