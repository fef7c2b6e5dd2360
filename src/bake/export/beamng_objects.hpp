#pragma once

#include "bake/export/delivery.hpp"

namespace headwater {

/// An object of the group "Headwater", as a line of items.level.json holds it.
[[nodiscard]] ExportJson beamng_object(std::string_view type, const std::string& name, Vec3 position);

/// A River for each curve, WaterBlocks for the lakes, and the sea.
[[nodiscard]] std::vector<ExportJson> beamng_water(const Delivery& delivery);

} // namespace headwater
