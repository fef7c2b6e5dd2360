#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/engine.hpp"
#include "headwater/recipe.hpp"
#include "headwater/report.hpp"

namespace headwater {

struct ExportOptions {
    Engine engine = Engine::unreal;
    std::filesystem::path out;
    std::optional<int> size;    ///< Samples along a side of the engine's terrain, or of each of its tiles.
    bool carve = false;         ///< Carve again on a grid that the engine takes, instead of padding or tiling.
    std::optional<Vec2> origin; ///< The map point at the engine's origin. Default: the middle sample.
    /// Metres at the lowest and highest stored value. Default: the terrain file's, or else the ground's own.
    std::optional<std::array<double, 2>> height_range;
    std::optional<std::string> level; ///< The name of BeamNG's level folder. Default: "headwater".
    int threads = 0;                  ///< 0 for every core. It never changes the result.
};

/// What to type into one of an engine's dialogs.
struct ImportForm {
    std::string title;
    std::vector<std::array<std::string, 2>> fields; ///< Each one's name and value.
};

struct ExportReport {
    Report report; ///< Of the heights as the engine will read them from the written files.
    std::vector<ImportForm> forms;
};

/// Writes a baked folder's world as an engine takes it. The files appear together, also when a check fails.
/// Throws `InputError` or `Cancelled`.
ExportReport export_world(const std::filesystem::path& baked, const ExportOptions& options,
                          const Context& context = {});

/// The same, from a bake that is thrown away afterwards.
ExportReport export_recipe(const Recipe& recipe, const ExportOptions& options, const Context& context = {});

} // namespace headwater
