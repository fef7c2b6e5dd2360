#pragma once

#include <filesystem>

#include "headwater/bake.hpp"
#include "io/ground_record.hpp"
#include "io/terrain_file.hpp"

namespace headwater {

/// The files of a baked folder.
namespace files {
inline constexpr const char* height = "height.tif";
inline constexpr const char* before = "before.tif";
inline constexpr const char* rivers = "rivers.json";
inline constexpr const char* ground = "ground.json";
inline constexpr const char* site = "site.json";
inline constexpr const char* corridors = "corridors.geojson";
inline constexpr const char* crossings = "crossings.geojson";
inline constexpr const char* places = "places.geojson";
inline constexpr const char* mesh = "water.glb";
inline constexpr const char* spray = "spray.csv";
inline constexpr const char* water = "water.json";
inline constexpr const char* level = "water_level.tif";
inline constexpr const char* rim_height = "rim.tif";
inline constexpr const char* rim_mesh = "rim.glb";
inline constexpr const char* report = "report.json";
inline constexpr const char* page = "report.html";
inline constexpr const char* preview = "preview.png";
} // namespace files

/// Reads a folder's rivers.json, and gives it the folder's id. Throws `InputError` if a file there is another world's.
[[nodiscard]] Solution solution_in(const std::filesystem::path& folder);

/// Reads a saved solution, and refuses that of a part of a world.
[[nodiscard]] Solution read_whole_solution(const std::filesystem::path& file);

/// Reads a saved solution for this uncarved ground. Throws `InputError` if it was solved on other ground.
[[nodiscard]] Solution solution_for(const std::filesystem::path& file, const Heightmap& ground, const Context& context);

/// A baked folder whose heights are not read yet.
struct OpenFolder {
    std::unique_ptr<Terrain> heights;
    Solution solution;
};
[[nodiscard]] OpenFolder open_folder(const std::filesystem::path& folder, const Context& context);

/// Throws `InputError` unless it is of this grid.
[[nodiscard]] GroundRecord ground_record_in(const std::filesystem::path& folder, const Grid& grid);

/// An editor's file lies on the bake's grid, whatever it says about itself.
[[nodiscard]] std::unique_ptr<Terrain> open_edited(TerrainFile file, const Grid& grid, const GroundRecord& record,
                                                   const Context& context);

void tell_of_missing_water(Report& report, const std::filesystem::path& folder, const Context& context);

/// Measures a world that `open_world` read from this folder.
[[nodiscard]] Report report_on(const World& world, const std::filesystem::path& folder,
                               const std::optional<TerrainFile>& edited, const Context& context);
/// The same with edited ground that is in memory, or null.
[[nodiscard]] Report report_on_ground(const World& world, const std::filesystem::path& folder,
                                      const EditedGround* ground, const Context& context);

} // namespace headwater
