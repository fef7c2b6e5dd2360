#pragma once

#include <array>
#include <vector>

#include "headwater/hex_map.hpp"

namespace headwater {

/// How a river passes through a hex, as far as the coarse solve tells.
struct HexCourse {
    std::array<Vec2, 4> curve; ///< A cubic Bézier, which meets each crossing at its point and heading.
    double discharge = 0;
};

/// Those of the hexes in a window of q and r: if over `most` hexes there have a river, then only of the largest.
[[nodiscard]] std::vector<HexCourse> courses_in(const HexMap& map, Window range, std::size_t most);

/// The lowest and the highest of the hexes that are not sea, or of all if all are.
[[nodiscard]] std::array<double, 2> land_heights_of(const HexMap& map);

} // namespace headwater
