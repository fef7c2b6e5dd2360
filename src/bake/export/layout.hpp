#pragma once

#include <optional>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/export.hpp"
#include "headwater/grid.hpp"

// Fitting a map to the sizes that an engine takes. These throw `InputError`.
namespace headwater {

/// Terrain3D's images end here.
inline constexpr int largest_godot_image = 16384;

/// Refuses options that the engine has no use for, and a size that it does not take.
void check_export_options(const ExportOptions& options);

/// The grid to carve on again, if that is asked for and would change anything, or if nothing else fits.
[[nodiscard]] std::optional<Target> grid_to_carve(const Grid& grid, const ExportOptions& options);

/// The samples of the engine's terrain, or of each of its tiles, which share their edges. They count on the map's grid
/// and may reach past it. The file's first sample is a corner of the map. For Godot, they are HTerrain's.
struct TerrainLayout {
    Window whole;
    std::vector<Window> tiles;

    /// How many tiles lie before this one, across and down the map.
    [[nodiscard]] int across(Window tile) const { return (tile.column - whole.column) / (tile.columns - 1); }
    [[nodiscard]] int down(Window tile) const { return (tile.row - whole.row) / (tile.rows - 1); }
    [[nodiscard]] int up(Window tile) const { return (whole.end_row() - tile.end_row()) / (tile.rows - 1); }
};

[[nodiscard]] TerrainLayout terrain_layout(const Grid& grid, const ExportOptions& options, const Context& context);

} // namespace headwater
