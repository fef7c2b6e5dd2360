#pragma once

#include "headwater/bake.hpp"
#include "io/output_folder.hpp"
#include "io/terrain/ter_file.hpp"

namespace headwater {

/// What a folder records beside the world itself.
struct FolderSettings {
    WaterSettings water;
    std::string own_crs;                               ///< The terrain file's, if it was reprojected.
    std::optional<std::array<double, 2>> height_range; ///< The terrain file's.
    std::shared_ptr<const GroundMaterials> materials;  ///< The terrain file's, if it is a .ter.
};

/// `own_crs` is that of the recipe's terrain file, if it has one.
[[nodiscard]] FolderSettings folder_settings(const Recipe& recipe, std::string own_crs);

/// A saved solution that lies in the output folder is an input, so it keeps its own bytes where it can.
/// If it was edited there, it then holds an older id, which is returned.
std::uint64_t write_solution(const OutputFolder& out, const Solution& solution, const BakeOptions& options);

/// Stages what those who build beside the water need.
void write_footprints(const OutputFolder& out, const World& world, const FolderSettings& settings, Goal goal);

/// Measures the staged files, from which `written` was read, and stages the report. Given its `water_levels`, it
/// draws the pictures too.
[[nodiscard]] Report write_reports(const OutputFolder& out, const World& written, const SparseHeights* levels,
                                   const std::vector<std::string>& notices, const Context& context);

/// Stages all but the reports and pictures, and measures nothing. The solution's id must be set.
void stage_world(OutputFolder& out, World world, const FolderSettings& settings, const Context& context);

/// Stages the files that the goal asks for, reads them back and measures them. The caller commits them.
/// They carry the solution's id, which must be set. `notices` is read last, so the context may add to it meanwhile.
[[nodiscard]] Report write_world(OutputFolder& out, World world, const FolderSettings& settings,
                                 const BakeOptions& options, const std::vector<std::string>& notices,
                                 const Context& context);

} // namespace headwater
