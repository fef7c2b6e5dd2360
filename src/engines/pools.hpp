#pragma once

#include <vector>

#include "headwater/world.hpp"

namespace headwater {

/// Level water, which an engine draws as a lake.
struct EnginePool {
    Lake lake;
    bool on_river = false; ///< It rises in a flood.
};

/// The lakes, and the water that has spread round each broad, which a river's ribbon cannot cover. That is cut into
/// level terraces just under the river. Of a part's lakes, only what lies on its own ground is kept. Names are unique.
[[nodiscard]] std::vector<EnginePool> engine_pools(const World& world, bool is_part);

} // namespace headwater
