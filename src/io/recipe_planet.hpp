#pragma once

#include "io/recipe_parts.hpp"

namespace headwater {

extern const Keys<PlanetRecipe> planet_keys;
extern const Keys<PatchSettings> patch_keys;

/// A `[planet]` table, or the same keys in planet.json.
[[nodiscard]] PlanetRecipe planet_in(const Field& table);

void read_planet(const Field& table, RecipeDraft& draft);
void read_patch(const Field& table, RecipeDraft& draft);

/// Refuses the tables of a flat world in a planet's recipe, and a raster with no seed.
void check_planet_recipe(const Field& root);

} // namespace headwater
