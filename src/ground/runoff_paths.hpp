#pragma once

#include <cstdint>
#include <span>

#include "ground/flow_tree.hpp"
#include "headwater/heightmap.hpp"

// Where the rain on a whole map runs, as erosion needs it. The trees gather square metres.
namespace headwater {

/// Out of every depression, to the map's edge, NoData or a sample that `outlets` marks.
[[nodiscard]] FlowTree paths_through_pits(const Heightmap& ground, std::span<const std::uint8_t> outlets);

/// Downhill only, so a pit is an outlet. Each sample has a seeded liking for some directions, without which streams
/// would run straight along the grid.
[[nodiscard]] FlowTree paths_downhill(const Heightmap& ground, std::span<const std::uint8_t> outlets,
                                      std::uint64_t seed);

/// Metres between two samples that adjoin.
class Strides {
  public:
    explicit Strides(const Grid& grid)
        : columns_(static_cast<Node>(grid.columns)), across_(static_cast<float>(grid.cell_x)),
          down_(static_cast<float>(grid.cell_y)),
          diagonal_(static_cast<float>(length(Vec2{grid.cell_x, grid.cell_y}))) {}

    [[nodiscard]] float between(Node a, Node b) const {
        const Node gap = a > b ? a - b : b - a;
        const float other = gap == columns_ ? down_ : diagonal_;
        return gap == 1 ? across_ : other;
    }

  private:
    Node columns_;
    float across_;
    float down_;
    float diagonal_;
};

} // namespace headwater
