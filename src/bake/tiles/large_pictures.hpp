#pragma once

#include "bake/tiles/large_world.hpp"
#include "io/output_folder.hpp"

namespace headwater {

/// Stages `preview.png` and `report.html`. Their maps show a copy of the world with a sample for each pixel.
void write_large_pictures(const OutputFolder& out, LargeWorld large, const Report& report, const Context& context);

} // namespace headwater
