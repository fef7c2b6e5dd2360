#pragma once

#include <filesystem>
#include <vector>

#include "headwater/disk.hpp"

namespace headwater {

/// What `places_geojson` wrote; none if there is no such file. Throws `InputError`.
[[nodiscard]] std::vector<FoundPlace> read_found_places(const std::filesystem::path& file);

} // namespace headwater
