#pragma once

#include "headwater/world.hpp"

namespace headwater::show {

/// What the rivers in view are like, which sets the scale of the colours, the lines and the dashes.
struct RiverScale {
    double side = 0;  ///< Metres along the picture's longer side.
    double width = 1; ///< The median.
    double depth = 1; ///< The median.
    double brook_flow = 1;
    double trunk_flow = 1;
};

[[nodiscard]] RiverScale river_scale(const Solution& solution, const Grid& frame);

/// What a pixel takes from the stations, each from 0 to 1.
struct Marks {
    float thin = 0;
    float size = 0;  ///< From the smallest brook to the largest trunk.
    float broad = 0; ///< A broad may be a pond, so its depth is coloured as a lake's.
    float tunnel = 0;
    float foam = 0;
    float nearness = 0; ///< To the stretch that gave the foam, since streaks from two would blur.
    bool near_water = false;
};

[[nodiscard]] SparseGrid<Marks> marks_of(const World& world, const SparseHeights& levels, const Grid& frame,
                                         const RiverScale& scale);

} // namespace headwater::show
