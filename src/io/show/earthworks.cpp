#include <cmath>
#include <limits>
#include <map>

#include "core/block_distances.hpp"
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
    const BlockPoints points(grid, square);
    BlockOf<double> raised{};
    for_each_sample(square, [&](int column, int row) {
        const double change = world.ground.at(column, row) - world.before.at(column, row);
        raised[points.slot(column, row)] = std::isnan(change) ? 0 : change;
    });
    if (raised == BlockOf<double>{}) {
        return;
    }
    BlockOf<Polyline::Nearest> best;
    best.fill({.distance = std::numeric_limits<double>::infinity()});
    BlockOf<std::size_t> owners{};
    for (const std::size_t i : near) {
        const BlockNearest nearest(rivers[i].line(), may_be_nearest(rivers[i].line(), block_at(square, grid)), points);
        for (std::size_t slot = 0; slot < best.size(); ++slot) {
            if (nearest.distance[slot] < best[slot].distance) {
                best[slot] = nearest[slot];
                owners[slot] = i;
            }
        }
    }
    auto last = volumes.end(); // Most samples go where the one before did.
    for (std::size_t slot = 0; slot < best.size(); ++slot) {
        if (const Place place = best[slot].place; raised[slot] != 0) {
            const std::tuple where(owners[slot], place.segment + (place.t < 0.5 ? 0 : 1), raised[slot] > 0);
            last = last != volumes.end() && last->first == where ? last : volumes.try_emplace(where).first;
            last->second += std::abs(raised[slot]) * grid.cell_x * grid.cell_y;
        }
    }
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
