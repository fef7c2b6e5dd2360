#pragma once

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

// What a flat world's rivers and a planet's share.
namespace headwater {

/// The deepest point of a wide channel that carries a discharge, by Manning's formula.
[[nodiscard]] inline double manning_depth(double discharge, double width, double slope) {
    slope = std::clamp(slope, 0.0002, 0.1);
    // A lowland bed's roughness, or Jarrett's for a steep one.
    const double roughness = std::max(0.035, 0.36 * power(slope, 0.38));
    const double mean = power(roughness * std::max(discharge, 1e-6) / (width * std::sqrt(slope)), 0.6);
    // A brook that was widened to the floor would be millimetres deep, which no heightmap shows.
    return std::max({1.5 * mean, 0.3, width / 40});
}

/// In half widths. The flow dies just outside the edge, so that the water at the bank still creeps.
inline constexpr double flow_reach = 7.0 / 6;
/// The speed on the line, over the mean of the section.
inline constexpr double fastest_share = 1.15;

/// A trickle that was widened to the floor would stand still in its own rapids. In metres a second.
[[nodiscard]] constexpr double shown_speed(double velocity, bool in_rapids) {
    return std::max(velocity, in_rapids ? 1 : 0.25);
}

/// The speed at some metres from the line, as a share of that on it.
[[nodiscard]] inline double flow_profile(double offset, double width) {
    return 1 - square(square(std::min(1.0, std::abs(offset) / (flow_reach * width / 2))));
}

} // namespace headwater
