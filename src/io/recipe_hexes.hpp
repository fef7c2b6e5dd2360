#pragma once

#include <span>

#include "headwater/hex_recipe.hpp"
#include "io/recipe_parts.hpp"

// The tables of a hex world's recipe.
namespace headwater {

extern const Keys<HexRecipe> hex_keys;
extern const Keys<FixedRiver> fixed_river_keys;

/// If the recipe has `[hexes]`, refuses the tables and keys that only other worlds use. `known` has every key.
void check_hex_recipe(const Field& root, std::span<const KnownKey> known);
void read_hexes(const Field& table, RecipeDraft& draft);

} // namespace headwater
