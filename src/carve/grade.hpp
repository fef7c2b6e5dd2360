#pragma once

#include "carve/draft.hpp"

namespace headwater {

/// Metres from a road's line to the edge of its level top, which is wide enough to hold between the samples too.
constexpr double graded_half_width(const Grading& grading, double cell) {
    return std::max(grading.width / 2 + 0.75 * cell, interpolation_reach(cell));
}

/// Builds the planned roads' embankments and cuttings on the carved ground. They leave kept ground and open
/// channels alone, and never cut a bank down to the water.
void grade_roads(Draft& draft, std::span<const Grading> gradings, std::span<const Centreline> rivers,
                 const KeptGround& kept);

} // namespace headwater
