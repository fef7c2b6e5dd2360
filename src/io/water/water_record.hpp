#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "headwater/water.hpp"

// water.json: the waterfalls and culverts as records, and how to read the other files of the water.
namespace headwater {

/// `flow_scale` is the metres a second at the ends of flow.png's range.
[[nodiscard]] std::string water_json(const Water& water, const Grid& grid, const WaterSettings& settings,
                                     double flow_scale, std::uint64_t world = 0);

/// Only its `waterfalls` and `culverts`.
[[nodiscard]] std::string water_records_json(const Water& water);

struct WaterRecords {
    WaterSettings settings;
    std::vector<Waterfall> falls;
    std::vector<Culvert> culverts; ///< Without their meshes.
};

/// Throws `InputError`.
[[nodiscard]] WaterRecords read_water_records(const std::filesystem::path& file);

} // namespace headwater
