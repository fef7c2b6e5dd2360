#pragma once

#include "bake/part_shape.hpp"

namespace headwater {

/// A solution as a part's rivers.json has it.
struct SeenSolution {
    Solution solution;          ///< With no id, and no hash of the ground.
    std::vector<KindRun> kinds; ///< What the stations that became `overrun` are in the whole.
};

/// Keeps the lakes, places and stretches of river that reach a part or its rim. The stretches get names of their own.
[[nodiscard]] SeenSolution seen_from(const PartShape& shape, const Solution& whole);

} // namespace headwater
