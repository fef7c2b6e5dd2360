#pragma once

#include "io/terrain/stored_raster.hpp"

namespace headwater {

/// Metres = offset + factor × stored value.
struct HeightScale {
    double factor = 1;
    double offset = 0;
};

/// For a file of shades: what is assumed of it, to follow its name in a notice.
[[nodiscard]] std::string usual_range_words(const RasterHeader& header);

/// From the recipe's keys, then what the file says, then the defaults.
[[nodiscard]] HeightScale height_scale(const TerrainFile& settings, const RasterHeader& header, const Context& context);

} // namespace headwater
