#pragma once

#include "headwater/solution.hpp"

namespace headwater {

/// All that one window of a world is made from.
struct Neighbourhood {
    Window ground;     ///< The uncarved samples that it needs.
    Solution solution; ///< In the whole map's frame, with only the lakes, places and parts of rivers that it needs.
};

/// `carve`, `build_water` and the water's maps, given only this, have the whole map's bits in `window`, and its
/// triangles, falls, spray and culverts that touch it. Their cost follows the window, whatever the size of the grid.
[[nodiscard]] Neighbourhood neighbourhood_of(const Solution& solution, const Grid& grid, Window window);

} // namespace headwater
