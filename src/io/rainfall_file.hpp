#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "headwater/heightmap.hpp"
#include "headwater/recipe.hpp"

namespace headwater {

struct Rainfall {
    /// Millimetres a year over exactly the ground's area, at most 1,024 samples a side. None is NaN or negative.
    Heightmap map;
    std::vector<std::filesystem::path> files; ///< Side files included.
};

/// `own_crs` is the terrain file's, which a raster that names none is taken to share.
/// Throws `InputError` with the file and the remedy.
[[nodiscard]] Rainfall read_rainfall(const RainfallFile& settings, const Ground& ground, const std::string& own_crs,
                                     const Context& context = {});

} // namespace headwater
