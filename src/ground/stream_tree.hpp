#pragma once

#include <cstdint>
#include <vector>

#include "ground/valleys.hpp"

namespace headwater {

inline constexpr double stream_spacing = 64;

/// A point of the side valleys that give the hills their shape.
struct StreamNode {
    Vec2 at;
    double height = 0;
    double hillside = 0;      ///< The slope of the ground that rises from it.
    double catchment = 1;     ///< In nodes.
    std::size_t receiver = 0; ///< The node that it drains to; itself at an outlet.
};

/// Branching streams over an area, which drain to the valleys' floors and to the area's edge. The more a stream
/// gathers, the gentler it is, and the highest stands `relief` above its outlet.
[[nodiscard]] std::vector<StreamNode> grow_streams(const Box& area, const Valleys& valleys, std::uint64_t seed,
                                                   double relief);

} // namespace headwater
