#pragma once

#include <span>
#include <vector>

#include "places/approaches.hpp"
#include "solve/land.hpp"

// Which structure a road needs at each water, and how long it is.
namespace headwater {

/// In the road's order.
[[nodiscard]] std::vector<Structure> existing_structures(const RoadSurvey& road, const OpenWater& water,
                                                         const Grid& grid, const Context& context);

struct RoadPlan {
    const RoadSurvey* road = nullptr;
    std::vector<double> ground;        ///< Carved, at each probe.
    std::vector<Structure> structures; ///< In the road's order.
    std::vector<double> profile;       ///< The road's height at each probe.
};

[[nodiscard]] RoadPlan plan_road(const RoadSurvey& road, std::vector<double> ground, const OpenWater& water,
                                 const Land& land);

/// Ramps each road up to the approach embankments that it meets.
void join_roads(std::span<RoadPlan> plans, double cell);

} // namespace headwater
