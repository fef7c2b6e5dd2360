#pragma once

#include <vector>

#include "headwater/recipe.hpp"
#include "io/document/document.hpp"

namespace headwater {

inline constexpr std::uintmax_t most_recipe_megabytes = 8;

/// What `read_recipe` would give if `file` held this text.
[[nodiscard]] Recipe parse_recipe(std::string_view text, const std::filesystem::path& file);
[[nodiscard]] Recipe recipe_in(Document document);

class Field;
/// A `[[river]]` table, of a recipe or of a disk.
[[nodiscard]] RiverRecipe read_river(const Field& table, const std::string& default_name, const SolveSettings& solve);

/// Every key that `read_recipe` accepts.
[[nodiscard]] std::vector<KnownKey> recipe_keys();

} // namespace headwater
