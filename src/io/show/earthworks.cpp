#include <cmath>
#include <limits>

#include "io/show/page.hpp"

namespace headwater::show {
namespace {

/// The rivers whose carve can reach a tile.
std::vector<std::size_t> rivers_near(std::span<const Centreline> rivers, const Grid& grid, Window tile) {
    const Vec2 centre = grid.local(tile.column + tile.columns / 2.0, tile.row + tile.rows / 2.0);
    std::vector<std::size_t> near;
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        const double reach = rivers[i].widest_corridor() + SparseHeights::tile_size * grid.cell();
        const Polyline& line = rivers[i].line();
        if (line.bounds().grown(reach).contains(centre) && line.nearest(centre).distance <= reach) {
            near.push_back(i);
        }
    }
    return near;
}

} // namespace

std::vector<Earthworks> earthworks_of(const World& world, std::span<const Centreline> rivers) {
    std::vector<Earthworks> all;
    for (const Centreline& river : rivers) {
        const Series none(river.river().stations.size());
        all.push_back({.cut = none, .fill = none});
    }
    add_earthworks(all, world, rivers);
    return all;
}

void add_earthworks(std::span<Earthworks> all, const World& world, std::span<const Centreline> rivers) {
    const Grid& grid = world.ground.grid();
    for (const Window tile : world.before.tiles()) {
        const std::vector<std::size_t> near = rivers_near(rivers, grid, tile);
        for_each_sample(tile, [&](int column, int row) {
            const double raised = world.ground.at(column, row) - world.before.at(column, row);
            if (std::isnan(raised) || near.empty()) {
                return;
            }
            Polyline::Nearest best{.distance = std::numeric_limits<double>::infinity()};
            std::size_t owner = 0;
            for (const std::size_t i : near) {
                if (const auto nearest = rivers[i].line().nearest(grid.local(column, row));
                    nearest.distance < best.distance) {
                    best = nearest;
                    owner = i;
                }
            }
            Series& volumes = raised > 0 ? all[owner].fill : all[owner].cut;
            volumes[best.place.segment + (best.place.t < 0.5 ? 0 : 1)] += std::abs(raised) * grid.cell_x * grid.cell_y;
        });
    }
}

} // namespace headwater::show
