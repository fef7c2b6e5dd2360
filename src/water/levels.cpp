#include <algorithm>
#include <cmath>

#include "core/block_distances.hpp"
#include "core/corridors.hpp"
#include "core/extent.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/world.hpp"
#include "water/still_water.hpp"

namespace headwater {
namespace {

void add_river_levels(SparseHeights& levels, const Heightmap& ground, std::span<const Centreline> rivers) {
    const Grid& grid = ground.grid();
    const double shore = 1.5 * grid.cell();
    std::vector<double> reach(rivers.size());
    std::ranges::transform(rivers, reach.begin(), [&](const Centreline& river) { return river.widest() / 2 + shore; });
    for_each_block_beside(rivers, reach, grid, ground.window(), [&](const CorridorBlock& block) {
        const BlockPoints points(grid, block.window);
        BlockOf<double> least{};
        least.fill(shore);
        for (const auto& cover : block.covers) {
            const Centreline& river = rivers[cover.river];
            const BlockNearest nearest(river.line(), cover.segments, points);
            for_each_sample(block.window, [&](int column, int row) {
                const std::size_t slot = points.slot(column, row);
                const auto [place, metres] = nearest[slot];
                const Station& from = river.river().stations[place.segment];
                const Station& to = river.river().stations[place.segment + 1];
                const double beyond = metres - mix(from.width, to.width, place.t) / 2;
                if (beyond < least[slot] && (from.kind != Kind::underground || to.kind != Kind::underground)) {
                    least[slot] = beyond;
                    levels(column, row) = static_cast<float>(mix(from.surface, to.surface, place.t));
                }
            });
        }
    });
}

/// A sample takes the level of its own still water, or else that of the first neighbour to have any.
void add_still_levels(SparseHeights& levels, const StillWater& still, const Grid& grid, Window tile) {
    const Window round = tile.grown(1);
    const std::vector<StillWater::Body> bodies = values_in(still.bodies(), round);
    const auto level_at = [&](int column, int row) {
        return static_cast<float>(still.level(bodies[round.slot(column, row)], grid.local(column, row)));
    };
    for (int row = tile.row; row < tile.end_row(); ++row) {
        const auto three_rows =
            std::span(bodies).subspan(round.slot(round.column, row - 1), 3 * static_cast<std::size_t>(round.columns));
        const auto alike = std::ranges::count(three_rows, three_rows.front()) == std::ssize(three_rows);
        if (alike && three_rows.front() == StillWater::dry) {
            continue;
        }
        if (alike && !still.river_of(three_rows.front())) {
            const float level = level_at(tile.column, row);
            for (float& known : row_in(levels, tile, row)) {
                known = std::isnan(known) ? level : known;
            }
            continue;
        }
        for (int column = tile.column; column < tile.end_column(); ++column) {
            const auto offer = [&](int c, int r) {
                if (bodies[round.slot(c, r)] != StillWater::dry && std::isnan(levels.at(column, row))) {
                    levels(column, row) = level_at(c, r);
                }
            };
            offer(column, row);
            for_each_sample(bodies[round.slot(column, row)] == StillWater::dry ? Window{column, row, 1, 1}.grown(1)
                                                                               : Window{},
                            offer);
        }
    }
}

} // namespace

SparseHeights water_levels(const Heightmap& ground, const Solution& solution) {
    const std::vector<Centreline> rivers = centrelines_of(solution);
    SparseHeights levels(tiled_extent(ground));
    add_river_levels(levels, ground, rivers);
    // Still water goes last, where no river has given a level.
    const StillWater still(ground, solution, rivers, true);
    std::vector<Window> tiles;
    for_each_tile_part(ground.window(), levels.extent(), [&](Window tile) {
        if (still.bodies().touches(tile.grown(1))) {
            tiles.push_back(tile);
        }
    });
    parallel_for(tiles.size(), [&](std::size_t i) { add_still_levels(levels, still, ground.grid(), tiles[i]); });
    return levels;
}

} // namespace headwater
