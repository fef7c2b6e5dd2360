#pragma once

#include <span>

#include "headwater/solution.hpp"
#include "solve/land.hpp"

namespace headwater {

/// Narrows the rivers into their tunnels and steps their steep reaches. It leaves junctions and pins as they are, so
/// it comes after all rivers are solved. Stations are local points, and the sketched rivers are first.
void add_details(std::span<River> rivers, std::span<const Sketch> sketches, const Land& land);

} // namespace headwater
