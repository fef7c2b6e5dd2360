#pragma once

#include "io/recipe_parts.hpp"

// The recipe's tables for water that has no sketch: the network, springs and lakes.
namespace headwater {

/// A `[network]` table.
struct NetworkRecipe {
    NetworkSettings settings;
    std::optional<RainfallFile> rainfall;
};

extern const Keys<NetworkRecipe> network_keys;
extern const Keys<LakeSettings> lake_rule_keys;
extern const Keys<Spring> spring_keys;
extern const Keys<DeclaredLake> declared_lake_keys;

void read_network(const Field& table, RecipeDraft& draft);
void read_springs(const Field& list, RecipeDraft& draft);
void read_declared_lakes(const Field& list, RecipeDraft& draft);

} // namespace headwater
