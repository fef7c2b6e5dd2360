#include <algorithm>
#include <cmath>
#include <limits>

#include "core/corridors.hpp"
#include "headwater/world.hpp"
#include "water/flood.hpp"
#include "water/lake_shape.hpp"
#include "water/sea.hpp"

namespace headwater {

SparseHeights water_levels(const Heightmap& ground, const Solution& solution) {
    const Grid& grid = ground.grid();
    const std::vector<Centreline> rivers = centrelines_of(solution);
    SparseHeights levels(grid.whole());
    const double shore = 1.5 * grid.cell();
    for_each_corridor_block(rivers, grid, ground.window(), {}, [&](const CorridorBlock& block) {
        for_each_sample(block.window, [&](int column, int row) {
            double least = shore;
            for (const auto& cover : block.covers) {
                const Centreline& river = rivers[cover.river];
                const auto nearest = river.line().nearest(grid.local(column, row));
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
        for_each_sample(Window{column, row, 1, 1}.grown(1).clipped(grid.whole()), [&](int c, int r) {
            if (std::isnan(levels.at(c, r))) {
                levels(c, r) = static_cast<float>(level);
            }
        });
    };
    for (const Centreline& river : rivers) {
        for (const Run reach : reaches_of(river.river(), Kind::broad)) {
            const Flood flood = flood_round(river, reach, ground,
                                            {.greatest_step = std::numeric_limits<double>::infinity(),
                                             .limit = &Station::corridor,
                                             .rivers = rivers});
            for (const FloodedSample& wet : flood.samples) {
                cover(wet.column, wet.row, river.station(wet.nearest.place).surface);
            }
        }
    }
    for (const Lake& lake : solution.lakes) {
        for_each_lake_sample(lake, grid, [&](int column, int row) { cover(column, row, lake.level); });
    }
    if (const auto sea = solution.sea_level) {
        for_each_sea_sample(ground, *sea, [&](int column, int row) { cover(column, row, *sea); });
    }
    return levels;
}

} // namespace headwater
