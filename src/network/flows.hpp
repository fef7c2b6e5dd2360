#pragma once

#include <vector>

#include "network/confluence.hpp"

namespace headwater {

/// One course for each river, joined and branched as the rivers are, with no water in it yet.
[[nodiscard]] FlowGraph graph_of(const RiverSystem& system, const Waters& waters);

[[nodiscard]] std::vector<double> discharges_of(const River& river);

/// Water that joins at a point, from a stream too short to be a river.
struct Seep {
    Vec2 at;
    double discharge = 0;
};

/// Turns each river's own discharge into its whole flow, and gives it the velocity that carries that.
void sum_flows(RiverSystem& system, const Waters& waters, const std::vector<Seep>& seeps);

} // namespace headwater
