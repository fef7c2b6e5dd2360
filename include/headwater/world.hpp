#pragma once

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// A finished bake.
struct World {
    Heightmap ground;     ///< Carved.
    SparseHeights before; ///< The old height of each sample that the carve changed.
    Solution solution;

    /// The bilinear height of the uncarved ground at a map point.
    [[nodiscard]] double old_height(Vec2 point) const;
};

/// The water's surface at each sample that lies under open water, and at the dry samples that adjoin those,
/// so that the shore can be found between samples.
[[nodiscard]] SparseHeights water_levels(const Heightmap& ground, const Solution& solution);

} // namespace headwater
