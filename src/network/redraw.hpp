#pragma once

#include <optional>

#include "network/memory.hpp"

namespace headwater {

/// A sketch, in map points, before and after some of its points were moved, added or removed.
struct Redrawn {
    const Sketch* before = nullptr;
    const Sketch* after = nullptr;
};

/// A quick likeness of what a new solve would give: only that stretch of the river is solved again, between its old
/// stations, and all other water stays as it is. Unset if the stretch has to do with a lake, or ends in other water.
[[nodiscard]] std::optional<Solution> with_stretch_redrawn(const Solution& solution, Redrawn sketch,
                                                           const Heightmap& ground, SolveSettings settings,
                                                           SolveMemory& memory, const Context& context);

} // namespace headwater
