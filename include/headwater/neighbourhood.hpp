#pragma once

#include "headwater/heightmap.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// All that one window of a world is made from.
struct Neighbourhood {
    Window ground;     ///< The uncarved samples that it needs.
    Solution solution; ///< In the whole map's frame, with only the lakes, places and parts of rivers that it needs.
    Window shaped;     ///< The part of `ground` whose carve matters. The rest is only read.
};

/// `carve`, `build_water` and the water's maps, given only this, have the whole map's bits in `window`, and its
/// triangles, falls, spray and culverts that touch it. Their cost follows the window, whatever the size of the grid.
/// What they make outside the window is not the whole map's. The window must lie in the grid.
///
/// With W and C the widths and corridors of the rivers near a side of the window, the ground reaches past that side by:
/// - 2 samples, if no water or corridor comes near and the world has no sea;
/// - about 120 samples in still water;
/// - at most 140 samples + 90 m + 2.5 W + 1.8 C + the width of a bank, along a river;
/// - the same round the whole reach of any broad that this touches.
///
/// A river matters if its corridor touches that ground. It is cut 120 m + 6 W + 12 cells farther along its line, and
/// 250 m more from where it is in the window, not counting the faces of falls. A river that passes several times may
/// give several of one name. Those that are cut have no `spline` or `sketch`. Lakes and places are whole or absent.
///
/// `solution` may itself be cut, if it has that much, with its rivers and lakes in the same order. `run_before` and
/// `fall_before` move only the UVs.
[[nodiscard]] Neighbourhood neighbourhood_of(const Solution& solution, const Grid& grid, Window window);

/// `carve` for a neighbourhood, given its ground. It is quicker, since it leaves out what the window cannot feel.
[[nodiscard]] SparseHeights carve(const Heightmap& ground, const Neighbourhood& around, const Context& context = {});

} // namespace headwater
