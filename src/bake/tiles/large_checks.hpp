#pragma once

#include "bake/tiles/large_world.hpp"
#include "headwater/recipe.hpp"

namespace headwater {

/// As `report_on`, within a budget, and without the rises of floods, which need the whole map at once.
[[nodiscard]] Report report_in_parts(LargeWorld& large, const std::filesystem::path& folder,
                                     const std::optional<TerrainFile>& edited, double budget, int threads,
                                     const Context& context);

} // namespace headwater
