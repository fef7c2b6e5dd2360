#pragma once

#include <vector>

#include "headwater/flood.hpp"

namespace headwater {

/// How high water can stand on ground that drains. Without this limit, a river that spilt over a saddle or down a
/// hillside would fill all the land below to its own level. It is found on an overview of bounded size.
class Runoff {
  public:
    /// `own` is the bake's own water. The ground must outlive it.
    Runoff(const Heightmap& ground, const FirstFlood& own, const Context& context);

    /// About where water at a sample comes to rest: on the ground, or at the brim of the hollow that it lies in.
    [[nodiscard]] double rest(int column, int row) const;
    /// The highest that a flood's reference level may be at a sample.
    [[nodiscard]] double ceiling(int column, int row) const;

  private:
    [[nodiscard]] double read(const std::vector<float>& values, int column, int row) const;

    const Heightmap* ground_;
    int stride_;
    Window overview_;
    std::vector<float> pond_depths_;
    std::vector<float> drain_levels_;
};

} // namespace headwater
