#pragma once

#include "headwater/bake.hpp"
#include "headwater/planet.hpp"

namespace headwater {

/// Writes a patch of a planet as an ordinary baked folder, with a `patch.json` that says where it lies.
[[nodiscard]] Report bake_patch(const Planet& planet, const Recipe& recipe, const PatchSettings& patch,
                                const BakeOptions& options, const Context& caller);

} // namespace headwater
