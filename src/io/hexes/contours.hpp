#pragma once

#include <functional>
#include <vector>

#include "headwater/heightmap.hpp"

namespace headwater {

/// A quantity over a baked hex, smoothed to what a printer shows, and carried a little past the rim.
class ContourField {
  public:
    /// `value` is asked only where `ground` has a height.
    ContourField(const Heightmap& ground, const std::function<double(int column, int row)>& value);

    /// The outlines, in map points, of where the quantity is over a level. They close outside the hex.
    [[nodiscard]] std::vector<Ring> rings_over(double level) const;

  private:
    int stride_;
    Heightmap depths_; ///< The quantity's negative, since shores are traced round what lies under a level.
};

} // namespace headwater
