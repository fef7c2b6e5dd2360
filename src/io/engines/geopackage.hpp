#pragma once

#include <filesystem>

#include "headwater/water.hpp"

namespace headwater {

/// The solution and the water's records as layers in the grid's coordinate system. Throws `InputError`.
void write_geopackage(const std::filesystem::path& file, const Solution& solution, const Water& water,
                      const Grid& grid);

} // namespace headwater
