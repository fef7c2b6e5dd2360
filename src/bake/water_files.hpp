#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "headwater/report.hpp"
#include "headwater/water.hpp"
#include "headwater/world.hpp"
#include "io/output_folder.hpp"
#include "water/maps.hpp"

// The water's part of a baked folder.
namespace headwater {

/// The meshes, records and maps. Returns the `water_levels`.
SparseHeights write_water(const OutputFolder& out, const World& world, const Water& water,
                          const WaterSettings& settings, const Context& context);

/// All of that but the meshes. The maps are on `grid`, and `id` is the world's.
void write_water_records(const OutputFolder& out, const Water& water, const WaterMaps& maps, const Grid& grid,
                         const WaterSettings& settings, std::uint64_t id, const Context& context);

/// What `verify_water` and the report need of those files.
struct WrittenWater {
    std::vector<Mesh> chunks;
    std::vector<Patch> patches;
    WaterFigures figures;
};

/// Throws `InputError` if the folder has only some of those files.
[[nodiscard]] bool holds_water(const std::filesystem::path& folder);

/// Unset if the folder was baked without them. Throws `InputError` if one is missing or damaged.
[[nodiscard]] std::optional<WrittenWater> read_water(const std::filesystem::path& folder);

} // namespace headwater
