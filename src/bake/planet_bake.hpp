#pragma once

#include "headwater/bake.hpp"

namespace headwater {

/// `bake`, for a recipe with a planet.
[[nodiscard]] Report bake_planet(const Recipe& recipe, const BakeOptions& options, const Context& context);

/// `verify_folder`, for a folder that holds a planet.
[[nodiscard]] Report verify_planet(const std::filesystem::path& folder, const std::optional<TerrainFile>& edited,
                                   const Context& context);

} // namespace headwater
