#pragma once

#include <span>

#include "headwater/solution.hpp"
#include "solve/land.hpp"

// Where roads meet water. The rivers' stations are still local points.
namespace headwater {

/// In metres.
inline constexpr double deck_thickness = 0.8;
inline constexpr double ford_depth = 0.3;

/// Metres from the water up to a planned road over a culvert of this width.
[[nodiscard]] double culvert_cover(double width);

/// Roofs the rivers over at the culverts of planned roads, and makes them shallow at their fords.
void fit_rivers_to_roads(std::span<River> rivers, const Land& land);

/// Records every crossing, and designs the approaches of planned roads on the carved ground.
void add_crossings(Solution& solution, const Land& land, const Context& context);

} // namespace headwater
