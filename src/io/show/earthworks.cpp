#include <cmath>
#include <limits>
#include <map>

#include "core/corridors.hpp"
#include "core/parallel.hpp"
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

/// Cubic metres, by the river, its nearest station, and whether they are fill.
using StationVolumes = std::map<std::tuple<std::size_t, std::size_t, bool>, double>;

void add_block(StationVolumes& volumes, const World& world, std::span<const Centreline> rivers,
               std::span<const std::size_t> near, Window square) {
    const Grid& grid = world.ground.grid();
    CorridorBlock block = block_at(square, grid);
    for_each_sample(square, [&](int column, int row) {
        const double raised = world.ground.at(column, row) - world.before.at(column, row);
        if (std::isnan(raised)) {
            return;
        }
        for (const std::size_t i : near.subspan(block.covers.size())) { // Only at its first changed sample.
            block.covers.push_back({i, may_be_nearest(rivers[i].line(), block)});
        }
        Polyline::Nearest best{.distance = std::numeric_limits<double>::infinity()};
        std::size_t owner = 0;
        for (const auto& [river, segments] : block.covers) {
            if (const auto nearest = rivers[river].line().nearest(grid.local(column, row), segments);
                nearest.distance < best.distance) {
                best = nearest;
                owner = river;
            }
        }
        volumes[{owner, best.place.segment + (best.place.t < 0.5 ? 0 : 1), raised > 0}] +=
            std::abs(raised) * grid.cell_x * grid.cell_y;
    });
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
    constexpr int side = CorridorBlock::side;
    const std::vector<Window> tiles = world.before.tiles();
    std::vector<StationVolumes> by_tile(tiles.size());
    parallel_for(tiles.size(), [&](std::size_t i) {
        const Window tile = tiles[i];
        const std::vector<std::size_t> near = rivers_near(rivers, world.ground.grid(), tile);
        for (int row = tile.row; !near.empty() && row < tile.end_row(); row += side) {
            for (int column = tile.column; column < tile.end_column(); column += side) {
                add_block(by_tile[i], world, rivers, near, Window{column, row, side, side}.clipped(tile));
            }
        }
    });
    for (const StationVolumes& volumes : by_tile) {
        for (const auto& [where, volume] : volumes) {
            const auto [river, station, is_fill] = where;
            (is_fill ? all[river].fill : all[river].cut)[station] += volume;
        }
    }
}

} // namespace headwater::show
