#pragma once

#include <filesystem>

#include "headwater/context.hpp"
#include "headwater/recipe.hpp"

namespace headwater {

struct DrainageOptions {
    std::filesystem::path out;
    int threads = 0; ///< 0 for every core. It never changes the result.
};

/// Writes a terrain's `catchment.tif` and `direction.tif`, both or neither, and leaves the folder's other files alone.
/// Throws `InputError` or `Cancelled`.
void write_drainage_maps(const TerrainFile& terrain, const DrainageOptions& options, const Context& context = {});

} // namespace headwater
