#pragma once

#include "bake/part.hpp"
#include "core/sample_mask.hpp"

namespace headwater {

/// Where a part lies in its map. Points are the map's local ones.
class PartShape {
  public:
    /// The grid must outlive it.
    PartShape(const Part& part, const Grid& map);

    [[nodiscard]] const Grid& map() const { return *map_; }
    [[nodiscard]] Window window() const { return held_.extent(); }
    /// Windows that do not overlap, and together have its samples.
    [[nodiscard]] const std::vector<Window>& strips() const { return strips_; }
    [[nodiscard]] const SampleMask& samples() const { return held_; }

    /// Each point belongs to the part that has the nearest sample.
    [[nodiscard]] bool owns(Vec2 point) const { return held_.has_nearest(*map_, point); }
    /// Whether a box reaches it or its rim. What lies off the map counts as at the map's edge.
    [[nodiscard]] bool is_near(const Box& box) const;
    /// Whether it owns some points of a box, and not others.
    [[nodiscard]] bool side_crosses(const Box& box) const;

  private:
    const Grid* map_;
    int rim_;
    std::vector<Window> strips_;
    SampleMask held_;
};

/// The local point of a window's bottom-left sample. It is rounded to a micrometre or so, in binary, so that a mesh
/// can be moved by it without rounding.
[[nodiscard]] Vec2 corner_of_window(Window window, const Grid& grid);

} // namespace headwater
