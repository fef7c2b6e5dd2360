#pragma once

#include <filesystem>
#include <string>

#include "headwater/recipe.hpp"

namespace headwater {

/// The text of a commented recipe that bakes one river into `terrain`, for saving as `recipe_file`.
/// It assumes a cell size and a height range where neither the file nor `terrain` gives them, with a notice.
[[nodiscard]] std::string starter_recipe(TerrainFile terrain, const std::filesystem::path& recipe_file,
                                         const Context& context = {});

} // namespace headwater
