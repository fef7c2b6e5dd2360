#pragma once

#include <vector>

#include "core/polyline.hpp"
#include "core/shapes.hpp"
#include "headwater/grid.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// Square metres; positive if the ring runs anticlockwise.
[[nodiscard]] double signed_area(const Ring& ring);

/// Local points round the outline and every island, at most `spacing` metres apart.
[[nodiscard]] std::vector<Vec2> shore_of(const Lake& lake, Vec2 origin, double spacing);

/// Calls `visit(column, row)` for each sample inside the outline and outside the islands, row by row.
template <typename Visit> void for_each_lake_sample(const Lake& lake, const Grid& grid, const Visit& visit) {
    for_each_sample_inside(lake.outline, lake.islands, grid, visit);
}

/// A lake in local points, indexed for queries by distance.
class LakeShape {
  public:
    LakeShape(const Lake& lake, Vec2 origin);

    [[nodiscard]] const Lake& lake() const { return *lake_; }
    /// Whether a point is in the water or `within` this many metres of it.
    [[nodiscard]] bool near(Vec2 point, double within) const;

  private:
    const Lake* lake_;
    std::vector<Polyline> rings_; ///< Closed; the outline is first.
};

} // namespace headwater
