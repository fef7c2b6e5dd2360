#pragma once

#include "bake/part_shape.hpp"

namespace headwater {

/// The same surface, with each triangle that crosses a side of the part halved until no edge is over two cells long.
/// A triangle is always halved across its longest edge, so a neighbour of any shape finds the same pieces there.
[[nodiscard]] Mesh divided_at_sides(Mesh surface, const PartShape& shape, double chunk_size);

} // namespace headwater
