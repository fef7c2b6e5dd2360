#pragma once

#include <functional>

#include "bake/world_files.hpp"
#include "headwater/neighbourhood.hpp"
#include "io/ground_record.hpp"
#include "water/maps.hpp"

namespace headwater {

/// Some samples of a world. Parts that share no sample share no triangle of water, and together they have them all.
struct Part {
    Window window;
    /// If set, only these samples of the window belong to it, and the others are NoData.
    std::function<bool(int column, int row)> holds;
    /// Whether the triangles that cross its sides are divided first, so that its water ends where its ground does.
    /// Otherwise each goes whole to one part. Neighbours weld if they choose alike.
    bool trims_water = false;
    /// The whole world's id, for rivers.json to name. With 0, no byte changes after an edit outside the neighbourhood.
    std::uint64_t map_world = 0;
};

/// A part's window, and the rim round it that its checks read. Its `Neighbourhood` must be that of this window.
[[nodiscard]] Window with_rim(Window window, const Grid& grid);

/// The grid that has a window's samples where the map has them.
[[nodiscard]] Grid grid_of_window(Window window, const Grid& grid);

/// A part, before it is written.
struct MadePart {
    Grid map;    ///< The whole's.
    World world; ///< On the part's own grid, with its own id, and the rivers as seen from it.
    /// Its meshes are in the whole map's local points. Its culverts' holes count on the part's grid.
    std::optional<Water> water;
    std::optional<WaterMaps> maps; ///< On the part's grid.

    RimRecord rim;
    SparseHeights rim_heights;             ///< Carved, on the grid of the part with its rim.
    Mesh rim_water;                        ///< The neighbours' triangles there.
    std::vector<Fingerprint> fingerprints; ///< Of the uncarved ground there.
};

/// Carves one part, and meshes it unless there is no `water`. `ground` is the uncarved `around.ground`.
[[nodiscard]] MadePart make_part(Heightmap ground, const Neighbourhood& around, const Part& part,
                                 const std::optional<WaterSettings>& water, const Context& context);

/// Stages it as an ordinary baked folder with a grid of its own, all but the reports.
void stage_part(const OutputFolder& out, MadePart made, const Part& part, const FolderSettings& settings,
                const Context& context);

/// Both and the reports, for the goal in `options`, as `write_world` does. With no `out`, it only gives the figures.
[[nodiscard]] Report write_part(const OutputFolder* out, Heightmap ground, const Neighbourhood& around,
                                const Part& part, const FolderSettings& settings, const BakeOptions& options,
                                const std::vector<std::string>& notices, const Context& context);

} // namespace headwater
