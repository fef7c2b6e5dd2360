#pragma once

#include "bake/part_shape.hpp"

namespace headwater {

struct SharedWater {
    Water own;
    Mesh rim; ///< The other triangles of the surface that reach the part or its rim.
};

/// Gives a part each triangle by its centroid, each curtain by its first vertex, and each record by its place.
[[nodiscard]] SharedWater share_water(Water water, const PartShape& shape);

} // namespace headwater
