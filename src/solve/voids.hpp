#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "headwater/heightmap.hpp"

namespace headwater {

/// Where a whole map has no ground: NoData, and all that lies past its edges.
class Voids {
  public:
    explicit Voids(const Heightmap& ground);

    /// The nearest place for a sample that has no height, if one is `within` this many metres of a local point.
    [[nodiscard]] std::optional<Vec2> nearest(Vec2 point, double within) const;
    /// From 0, where a channel of this width keeps clear of them, to 1 where its middle is on one.
    [[nodiscard]] double intrusion(Vec2 point, double width) const;

  private:
    enum class Block : std::uint8_t { solid, mixed, empty };

    const Heightmap* ground_;
    Window blocks_;
    std::vector<Block> kinds_;
    bool solid_ = false; ///< Every block is.
};

} // namespace headwater
