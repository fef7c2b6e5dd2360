#include <algorithm>
#include <cmath>

#include "core/corridors.hpp"
#include "headwater/world.hpp"
#include "water/flood.hpp"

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
    for (const Centreline& river : rivers) {
        for (const Run reach : reaches_of(river.river(), Kind::broad)) {
            const Flood flood = flood_round(river, reach, ground, {.limit = &Station::corridor, .rivers = rivers});
            for (const FloodedSample& wet : flood.samples) {
                for_each_sample(
                    Window{wet.column, wet.row, 1, 1}.grown(1).clipped(grid.whole()), [&](int column, int row) {
                        if (std::isnan(levels.at(column, row))) {
                            levels(column, row) = static_cast<float>(river.station(wet.nearest.place).surface);
                        }
                    });
            }
        }
    }
    return levels;
}

} // namespace headwater
