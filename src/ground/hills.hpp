#pragma once

#include <cstdint>
#include <vector>

#include "ground/stream_tree.hpp"
#include "headwater/grid.hpp"

namespace headwater {

/// Ground that rises from each stream until it meets the slope from the next, in a ridge.
class Hills {
  public:
    /// The streams must cover `area` with a margin of a few nodes.
    Hills(const std::vector<StreamNode>& streams, const Box& area, std::uint64_t seed);

    [[nodiscard]] double height_at(Vec2 point) const;

  private:
    struct Reach {
        Vec2 from;
        Vec2 to;
        double from_height = 0;
        double to_height = 0;
        double hillside = 0;
        double half_floor = 0;
    };

    std::uint64_t seed_;
    Grid cells_;
    Vec2 corner_;
    std::vector<Reach> reaches_;
    std::vector<std::vector<std::uint32_t>> near_; ///< For each cell, the reaches that can shape it.
};

} // namespace headwater
