#pragma once

#include "headwater/bake.hpp"

namespace headwater {

/// `bake`, for a recipe with a planet.
[[nodiscard]] Report bake_planet(const Recipe& recipe, const BakeOptions& options, const Context& context);

} // namespace headwater
