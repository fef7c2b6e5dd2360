#pragma once

#include "io/recipe_parts.hpp"

// The recipe's tables for what stands beside the water.
namespace headwater {

extern const Keys<AreaRecipe> area_keys;
extern const Keys<RoadRecipe> road_keys;

void read_areas(const Field& list, RecipeDraft& draft);
void read_roads(const Field& list, RecipeDraft& draft);
void read_named_places(const Field& list, RecipeDraft& draft);

} // namespace headwater
