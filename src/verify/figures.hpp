#pragma once

#include <vector>

#include "headwater/report.hpp"
#include "headwater/world.hpp"

// The two halves of `measure`, for a world whose old heights are not all held at once.
namespace headwater {

[[nodiscard]] std::vector<RiverFigures> measure_rivers(const World& world);
[[nodiscard]] Figures measure_but_rivers(const World& world);

} // namespace headwater
