#pragma once

#include <cmath>
#include <utility>

#include "headwater/grid.hpp"

// The map is divided into plots. Rows and shores are thinned afresh in each, and no triangle is much larger than one,
// so the surface in one place depends only on the few plots round it.
namespace headwater {

/// In samples.
inline constexpr int plot_side = 32;

using Plot = std::pair<double, double>;

/// That of the sample nearest to a fractional (column, row), which may be off the map.
inline Plot plot_of(Vec2 index) {
    return {std::floor((index.x + 0.5) / plot_side), std::floor((index.y + 0.5) / plot_side)};
}

} // namespace headwater
