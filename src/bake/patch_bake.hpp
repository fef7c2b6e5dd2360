#pragma once

#include "headwater/bake.hpp"
#include "headwater/planet.hpp"

namespace headwater {

/// The recipe's `[patch]`, moved to the options' point. Unset if neither asks for one.
[[nodiscard]] std::optional<PatchSettings> patch_asked(const Recipe& recipe, const BakeOptions& options);

/// Writes a patch of a planet as an ordinary baked folder, with a `patch.json` that says where it lies.
[[nodiscard]] Report bake_patch(const Planet& planet, const Recipe& recipe, const PatchSettings& patch,
                                const BakeOptions& options, const Context& caller);

} // namespace headwater
