#pragma once

#include <string>

#include "bake/export/delivery.hpp"

// What an export says about itself. `stored` is the ground as it was read back from its files.
namespace headwater {

[[nodiscard]] double greatest_depth_of(const Lake& lake, const Heightmap& ground);

/// headwater.json, which the engines' scripts read.
[[nodiscard]] std::string export_manifest(const Delivery& delivery, const Heightmap& stored);

/// Fills a how-to's `{{numbers}}` and `{{corners}}`.
[[nodiscard]] std::string filled_how_to(std::string text, const Delivery& delivery, const Heightmap& stored);

} // namespace headwater
