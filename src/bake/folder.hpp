#pragma once

#include <filesystem>

#include "headwater/bake.hpp"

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
inline constexpr const char* mesh = "water.glb";
inline constexpr const char* spray = "spray.csv";
inline constexpr const char* water = "water.json";
inline constexpr const char* report = "report.json";
inline constexpr const char* page = "report.html";
inline constexpr const char* preview = "preview.png";
} // namespace files

/// Measures a world that `open_world` read from this folder.
[[nodiscard]] Report report_on(const World& world, const std::filesystem::path& folder,
                               const std::optional<TerrainFile>& edited, const Context& context);

} // namespace headwater
