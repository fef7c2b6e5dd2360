#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "headwater/grid.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// A segment of a river, with the greater figures of its two stations.
struct Segment {
    std::size_t number = 0;
    Box box; ///< In local points, moved onto the map if it is off it.
    double length = 0;
    double width = 0;
    double corridor = 0;
};
[[nodiscard]] Segment segment_of(const River& river, std::size_t number, const Grid& grid);

/// What a window has to do with one segment of a river.
enum class Need : std::uint8_t {
    none,
    shapes, ///< It has a say in the ground or the water there.
    shows,  ///< Its own water comes into the window.
};

/// Where a window's bits come from.
struct Zones {
    Box ground;                           ///< The uncarved ground that is read, in local points.
    Box shaped;                           ///< The part of that whose carve matters.
    Box places;                           ///< The kept ground that can matter.
    std::vector<std::vector<Need>> needs; ///< By river and segment; empty for a river that is far away.
};

/// Works back from a window through the stages, growing it by what each reads round the water that is really there.
[[nodiscard]] Zones zones_of(const Solution& solution, const Grid& grid, Window window);

/// The local box round some map points.
[[nodiscard]] Box box_of(std::span<const Vec2> points, Vec2 origin);

inline void include(Box& box, const Box& more) {
    box = {{std::min(box.low.x, more.low.x), std::min(box.low.y, more.low.y)},
           {std::max(box.high.x, more.high.x), std::max(box.high.y, more.high.y)}};
}

} // namespace headwater
