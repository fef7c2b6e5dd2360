#include "core/corridors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/block_distances.hpp"
#include "core/extent.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"

namespace headwater {
namespace {

constexpr int tile_size = SparseGrid<float>::tile_size;

/// For each tile that a corridor may reach, by its first row and column, those rivers in order.
std::map<std::pair<int, int>, std::vector<std::size_t>> rivers_by_tile(std::span<const Centreline> rivers,
                                                                       const Grid& grid, Window window) {
    std::map<std::pair<int, int>, std::vector<std::size_t>> tiles;
    const auto note = [&](Window near, std::size_t river) {
        for (int row = near.row - near.row % tile_size; !near.empty() && row < near.end_row(); row += tile_size) {
            for (int column = near.column - near.column % tile_size; column < near.end_column(); column += tile_size) {
                if (auto& here = tiles[{row, column}]; here.empty() || here.back() != river) {
                    here.push_back(river);
                }
            }
        }
    };
    for (std::size_t river = 0; river < rivers.size(); ++river) {
        const auto& points = rivers[river].line().points();
        const auto& stations = rivers[river].river().stations;
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            Box box{points[i], points[i]};
            box.include(points[i + 1]);
            const double corridor = std::max(stations[i].corridor, stations[i + 1].corridor);
            note(grid.samples_in(box.grown(corridor)).clipped(window), river);
        }
    }
    return tiles;
}

/// The segments that no other beats all over a block. A segment scores some bonus, between the two values of
/// `bonus(segment)`, less its distance. Only those count that `matter(segment, distance)` from the block's centre.
template <typename Bonus, typename Matter>
std::vector<std::size_t> contenders(std::span<const std::size_t> segments, const Polyline& line,
                                    const CorridorBlock& block, const Bonus& bonus, const Matter& matter) {
    struct Entry {
        std::size_t segment = 0;
        double distance = 0;
        Vec2 gap;
    };
    thread_local std::vector<Entry> entries;
    entries.clear();
    for (const std::size_t i : segments) {
        const Vec2 gap =
            block.centre - line.point({i, nearest_share(line.points()[i], line.points()[i + 1], block.centre)});
        if (const double metres = std::sqrt(dot(gap, gap)); matter(i, metres)) {
            entries.push_back({i, metres, gap});
        }
    }
    std::vector<std::size_t> kept;
    if (entries.empty()) {
        return kept;
    }
    kept.reserve(entries.size());
    const auto least = [&](const Entry& entry) { return bonus(entry.segment).first - entry.distance; };
    const auto away = [&](const Entry& entry) {
        return entry.gap * (entry.distance > 0 ? block.radius / entry.distance : 0);
    };
    const Entry best = std::ranges::max(entries, {}, least);
    // Away from the block's centre, a distance is at least its linear estimate, and at most this much more.
    const double bend = square(block.radius) / std::max(2 * best.distance, block.radius / 2) + 1e-3;
    const double lead = least(best) - bend;
    const Vec2 best_away = away(best);
    for (const Entry& entry : entries) {
        const double lag = lead - (bonus(entry.segment).second - entry.distance);
        if (const Vec2 gain = away(entry) - best_away; lag <= 0 || lag * lag <= dot(gain, gain)) {
            kept.push_back(entry.segment);
        }
    }
    return kept;
}

/// Those that may be the nearest to a sample of the block that is within `reach` of the line.
std::vector<std::size_t> nearest_among(std::span<const std::size_t> segments, const Polyline& line,
                                       const CorridorBlock& block, double reach) {
    return contenders(
        segments, line, block, [](std::size_t /*segment*/) { return std::pair(0.0, 0.0); },
        [&](std::size_t /*segment*/, double metres) { return metres <= reach + block.radius; });
}

/// Those that may give a sample of the block the most room.
std::vector<std::size_t> roomiest_among(std::span<const std::size_t> segments, const Centreline& river,
                                        const CorridorBlock& block) {
    const auto& stations = river.river().stations;
    const auto corridors = [&](std::size_t i) { return std::minmax(stations[i].corridor, stations[i + 1].corridor); };
    return contenders(segments, river.line(), block, corridors,
                      [&](std::size_t i, double metres) { return metres <= corridors(i).second + block.radius; });
}

/// Finds a tile's blocks by halving it, so that each square sifts only the segments that the one round it kept.
struct Quartering {
    const Grid* grid;
    Window window;
    std::function<std::vector<std::size_t>(const CorridorBlock::Cover&, const CorridorBlock&)> narrowed;
    /// Returns whether it is done with a square, which it must be with a block.
    std::function<bool(const CorridorBlock&)> visit;

    void search(Window whole, std::span<const CorridorBlock::Cover> covers) const {
        CorridorBlock block = block_at(whole, *grid);
        block.window = whole.clipped(window);
        for (const CorridorBlock::Cover& cover : block.window.empty() ? covers.first(0) : covers) {
            if (auto segments = narrowed(cover, block); !segments.empty()) {
                block.covers.push_back({cover.river, std::move(segments)});
            }
        }
        block.smallest = whole.columns == CorridorBlock::side;
        if (block.covers.empty() || visit(block)) {
            return;
        }
        const int half = whole.columns / 2;
        for_each_sample({0, 0, 2, 2}, [&](int across, int down) {
            search({whole.column + across * half, whole.row + down * half, half, half}, block.covers);
        });
    }

    /// `reach` is the farthest from a river's line that matters.
    void search(const CorridorTile& tile, std::span<const Centreline> rivers,
                const std::function<double(std::size_t)>& reach) const {
        const CorridorBlock whole = block_at(tile.window, *grid);
        std::vector<CorridorBlock::Cover> covers;
        covers.reserve(tile.rivers.size());
        for (const std::size_t i : tile.rivers) {
            covers.push_back({i, rivers[i].line().segments_within(whole.centre, reach(i) + whole.radius)});
        }
        search(tile.window, covers);
    }
};

void search_corridors(const CorridorTile& tile, std::span<const Centreline> rivers, const Grid& grid, Window window,
                      std::function<bool(const CorridorBlock&)> visit) {
    const auto narrowed = [&](const CorridorBlock::Cover& cover, const CorridorBlock& block) {
        return roomiest_among(cover.segments, rivers[cover.river], block);
    };
    Quartering{&grid, window, narrowed, std::move(visit)}.search(
        tile, rivers, [&](std::size_t i) { return rivers[i].widest_corridor(); });
}

std::function<bool(const CorridorBlock&)> only_blocks(const std::function<void(const CorridorBlock&)>& visit) {
    return [&visit](const CorridorBlock& block) {
        if (block.smallest) {
            visit(block);
        }
        return block.smallest;
    };
}

void mark_roomy_samples(SparseGrid<std::uint8_t>& mask, const CorridorBlock& block, std::span<const Centreline> rivers,
                        const Grid& grid) {
    const BlockPoints points(grid, block.window);
    for (const CorridorBlock::Cover& cover : block.covers) {
        const BlockOf<double> rooms = rooms_in(rivers[cover.river], cover.segments, points);
        for (int row = block.window.row; row < block.window.end_row(); ++row) {
            for (std::size_t slot = points.slot(block.window.column, row);
                 std::uint8_t& mark : row_in(mask, block.window, row)) {
                mark |= rooms[slot++] > 0 ? 1 : 0;
            }
        }
    }
}

} // namespace

CorridorBlock block_at(Window window, const Grid& grid) {
    const Vec2 first = grid.local(window.column, window.row);
    const Vec2 last = grid.local(window.end_column() - 1, window.end_row() - 1);
    return {window, mix(first, last, 0.5), distance(first, last) / 2 + 1e-6, {}};
}

std::vector<std::size_t> may_be_nearest(const Polyline& line, const CorridorBlock& block) {
    return nearest_among(line.may_be_nearest(block.centre, block.radius), line, block,
                         std::numeric_limits<double>::infinity());
}

std::vector<CorridorTile> corridor_tiles(std::span<const Centreline> rivers, const Grid& grid, Window window) {
    std::vector<CorridorTile> tiles;
    for (auto& [corner, near] : rivers_by_tile(rivers, grid, window)) {
        tiles.push_back({{corner.second, corner.first, tile_size, tile_size}, std::move(near)});
    }
    return tiles;
}

void for_each_corridor_block(std::span<const Centreline> rivers, std::span<const CorridorTile> tiles, const Grid& grid,
                             Window window, const Context& context,
                             const std::function<void(const CorridorBlock&)>& visit) {
    parallel_for(tiles.size(), context, "Carving",
                 [&](std::size_t i) { search_corridors(tiles[i], rivers, grid, window, only_blocks(visit)); });
}

void for_each_block_beside(std::span<const Centreline> rivers, std::span<const double> reach, const Grid& grid,
                           Window window, const std::function<void(const CorridorBlock&)>& visit) {
    const auto narrowed = [&](const CorridorBlock::Cover& cover, const CorridorBlock& block) {
        return nearest_among(cover.segments, rivers[cover.river].line(), block, reach[cover.river]);
    };
    const Quartering quartering{&grid, window, narrowed, only_blocks(visit)};
    const std::vector<CorridorTile> tiles = corridor_tiles(rivers, grid, window);
    parallel_for(tiles.size(), [&](std::size_t i) {
        quartering.search(tiles[i], rivers, [&](std::size_t river) { return reach[river]; });
    });
}

SparseGrid<std::uint8_t> corridor_mask(std::span<const Centreline> rivers, const Grid& grid) {
    return corridor_mask(rivers, grid, grid.whole());
}

SparseGrid<std::uint8_t> corridor_mask(std::span<const Centreline> rivers, const Grid& grid, Window window) {
    SparseGrid<std::uint8_t> mask(tiled_extent(grid, window), 0);
    const auto mark = [&](const CorridorBlock& block) {
        const auto holds_all = [&](const CorridorBlock::Cover& cover) {
            const Centreline& river = rivers[cover.river];
            const auto& stations = river.river().stations;
            return std::ranges::any_of(cover.segments, [&](std::size_t i) {
                return river.room(block.centre, i) >
                       block.radius + std::abs(stations[i].corridor - stations[i + 1].corridor);
            });
        };
        if (std::ranges::any_of(block.covers, holds_all)) {
            for (int row = block.window.row; row < block.window.end_row(); ++row) {
                std::ranges::fill(row_in(mask, block.window, row), 1);
            }
            return true;
        }
        if (block.smallest) {
            mark_roomy_samples(mask, block, rivers, grid);
        }
        return block.smallest;
    };
    const std::vector<CorridorTile> tiles = corridor_tiles(rivers, grid, window);
    parallel_for(tiles.size(), [&](std::size_t i) { search_corridors(tiles[i], rivers, grid, window, mark); });
    return mask;
}

} // namespace headwater
