#pragma once

#include <vector>

#include "network/flows.hpp"
#include "network/sketched.hpp"

namespace headwater {

/// The whole system: the drawn rivers with the flow that the land gives them, then a river for every stream.
/// `sketched` holds the drawn rivers alone. `seeps` gets the water of the streams that are too short to keep.
[[nodiscard]] RiverSystem solve_network(Land& land, const Overview& overview, std::vector<Drawn>& drawn,
                                        const RiverSystem& sketched, std::vector<Seep>& seeps, const Context& context);

} // namespace headwater
