#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "headwater/context.hpp"
#include "headwater/hex.hpp"
#include "headwater/recipe.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"

namespace headwater {

/// How much of a bake to do.
enum class Goal : std::uint8_t {
    ground,   ///< The uncarved `height.tif`.
    solution, ///< `rivers.json`.
    height,   ///< Solve, carve and verify, with no picture.
    everything,
};

struct BakeOptions {
    std::filesystem::path out;
    Goal goal = Goal::everything;
    bool dry_run = false;                        ///< Report the figures, and write nothing.
    std::optional<std::filesystem::path> rivers; ///< A saved solution to carve instead of solving.
    std::optional<LatLon> patch;                 ///< Bakes the patch of a planet round this point.
    std::optional<Window> window;                ///< Bakes only these samples of the map.
    std::optional<Hex> hex;                      ///< Bakes only this hex of a hex world.
    double memory = 3; ///< Gigabytes that a bake in tiles aims to stay under. It never changes the result.
    int threads = 0;   ///< 0 for every core. It never changes the result.
};

/// The whole job. The outputs replace earlier ones only once all are written, also when a check fails.
/// Throws `InputError` or `Cancelled`.
Report bake(const Recipe& recipe, const BakeOptions& options, const Context& context = {});

/// Reads a baked folder.
[[nodiscard]] World open_world(const std::filesystem::path& folder, const Context& context = {});

/// Measures a baked folder, or a heightmap that came back from an editor against that folder's rivers.
/// `edited` needs no `cell_size`: it lies on the bake's grid.
[[nodiscard]] Report verify_folder(const std::filesystem::path& folder, const std::optional<TerrainFile>& edited = {},
                                   const Context& context = {});

} // namespace headwater
