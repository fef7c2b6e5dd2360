#include <cmath>

#include "core/centreline.hpp"
#include "headwater/world.hpp"

namespace headwater {

SparseHeights water_levels(const Heightmap& ground, const Solution& solution) {
    const Grid& grid = ground.grid();
    SparseHeights levels(grid.whole());
    for (const Centreline& river : centrelines_of(solution)) {
        for (const Place place : river.every(grid.cell())) {
            const Station station = river.station(place);
            const double radius = station.width / 2 + 1.5 * grid.cell();
            for_each_sample(grid.samples_in(Box::around(station.at, radius)), [&](int column, int row) {
                if (std::isnan(levels.at(column, row)) && distance(grid.local(column, row), station.at) <= radius) {
                    const Station nearest = river.station(river.line().nearest(grid.local(column, row)).place);
                    if (nearest.kind != Kind::underground) {
                        levels(column, row) = static_cast<float>(nearest.surface);
                    }
                }
            });
        }
    }
    return levels;
}

} // namespace headwater
