#include <algorithm>
#include <cmath>

#include "core/corridors.hpp"
#include "core/extent.hpp"
#include "headwater/world.hpp"
#include "water/still_water.hpp"

namespace headwater {

SparseHeights water_levels(const Heightmap& ground, const Solution& solution) {
    const Grid& grid = ground.grid();
    const std::vector<Centreline> rivers = centrelines_of(solution);
    SparseHeights levels(tiled_extent(ground));
    const double shore = 1.5 * grid.cell();
    for_each_corridor_block(rivers, grid, ground.window(), {}, [&](const CorridorBlock& block) {
        std::vector<CorridorBlock::Cover> wetting;
        for (const auto& cover : block.covers) {
            const Centreline& river = rivers[cover.river];
            if (river.line().comes_within(block.centre, river.widest() / 2 + shore + block.radius)) {
                wetting.push_back({cover.river, may_be_nearest(river.line(), block)});
            }
        }
        for_each_sample(block.window, [&](int column, int row) {
            double least = shore;
            for (const auto& cover : wetting) {
                const Centreline& river = rivers[cover.river];
                const auto nearest = river.line().nearest(grid.local(column, row), cover.segments);
                const Station station = river.station(nearest.place);
                const auto& stations = river.river().stations;
                const bool roofed = stations[nearest.place.segment].kind == Kind::underground &&
                                    stations[nearest.place.segment + 1].kind == Kind::underground;
                if (river.beyond_edge(nearest) < least && !roofed) {
                    least = river.beyond_edge(nearest);
                    levels(column, row) = static_cast<float>(station.surface);
                }
            }
        });
    });
    // Still water goes last, where no river has given a level.
    const auto cover = [&](int column, int row, double level) {
        for_each_sample(Window{column, row, 1, 1}.grown(1).clipped(ground.window()), [&](int c, int r) {
            if (std::isnan(levels.at(c, r))) {
                levels(c, r) = static_cast<float>(level);
            }
        });
    };
    const StillWater still(ground, solution, rivers, true);
    for (const Window tile : still.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (const auto body = still.at(column, row); body != StillWater::dry) {
                cover(column, row, still.level(body, grid.local(column, row)));
            }
        });
    }
    return levels;
}

} // namespace headwater
