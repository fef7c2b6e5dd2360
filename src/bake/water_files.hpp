#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "headwater/report.hpp"
#include "headwater/water.hpp"
#include "headwater/world.hpp"
#include "io/output_folder.hpp"

// The water's part of a baked folder.
namespace headwater {

/// The meshes, records and maps.
void write_water(const OutputFolder& out, const World& world, const Water& water, const WaterSettings& settings,
                 const Context& context);

/// What `verify_water` and the report need of those files.
struct WrittenWater {
    std::vector<Mesh> chunks;
    std::vector<Patch> patches;
    WaterFigures figures;
};

/// Unset if the folder was baked without them. Throws `InputError` if one is missing or damaged.
[[nodiscard]] std::optional<WrittenWater> read_water(const std::filesystem::path& folder);

} // namespace headwater
