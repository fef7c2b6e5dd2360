#pragma once

#include "ground/flow_tree.hpp"
#include "headwater/heightmap.hpp"

namespace headwater {

/// Buries the bottoms of a whole map's valleys under nearly level floors, which thin out towards the outlets.
/// `thickness` is the metres laid by a stream that drains a square kilometre.
void lay_alluvium(Heightmap& ground, const FlowTree& streams, double thickness);

} // namespace headwater
