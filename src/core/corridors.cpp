#include "core/corridors.hpp"

#include <algorithm>
#include <map>

#include "core/extent.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"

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

/// Drops the segments that another beats all over a block. A segment scores some bonus, between the two values of
/// `bonus(segment)`, less its distance.
template <typename Bonus>
void keep_contenders(std::vector<std::size_t>& segments, const Polyline& line, const CorridorBlock& block,
                     const Bonus& bonus) {
    struct Entry {
        std::size_t segment = 0;
        double distance = 0;
        Vec2 away;
    };
    std::vector<Entry> entries(segments.size());
    std::ranges::transform(segments, entries.begin(), [&](std::size_t i) {
        const Vec2 gap =
            block.centre - line.point({i, nearest_share(line.points()[i], line.points()[i + 1], block.centre)});
        const double metres = std::sqrt(dot(gap, gap));
        return Entry{i, metres, metres > 0 ? gap / metres : Vec2{}};
    });
    const auto least = [&](const Entry& entry) { return bonus(entry.segment).first - entry.distance; };
    const Entry best = std::ranges::max(entries, {}, least);
    // Away from the block's centre, a distance is at least its linear estimate, and at most this much more.
    const double bend = square(block.radius) / std::max(2 * best.distance, block.radius / 2) + 1e-3;
    segments.clear();
    for (const Entry& entry : entries) {
        const double lag = least(best) - bend - (bonus(entry.segment).second - entry.distance);
        if (const Vec2 gain = (entry.away - best.away) * block.radius; lag <= 0 || lag * lag <= dot(gain, gain)) {
            segments.push_back(entry.segment);
        }
    }
}

void add_cover(CorridorBlock& block, std::size_t number, const Centreline& river,
               const std::vector<std::size_t>& in_tile) {
    if (auto segments = river.covering(block.centre, block.radius, in_tile); !segments.empty()) {
        const auto& stations = river.river().stations;
        keep_contenders(segments, river.line(), block,
                        [&](std::size_t i) { return std::minmax(stations[i].corridor, stations[i + 1].corridor); });
        block.covers.push_back({number, std::move(segments)});
    }
}

} // namespace

CorridorBlock block_at(Window window, const Grid& grid) {
    const Vec2 first = grid.local(window.column, window.row);
    const Vec2 last = grid.local(window.end_column() - 1, window.end_row() - 1);
    return {window, mix(first, last, 0.5), distance(first, last) / 2 + 1e-6, {}};
}

std::vector<std::size_t> may_be_nearest(const Polyline& line, const CorridorBlock& block) {
    auto segments = line.segments_within(block.centre, line.nearest(block.centre).distance + 2 * block.radius);
    keep_contenders(segments, line, block, [](std::size_t /*segment*/) { return std::pair(0.0, 0.0); });
    return segments;
}

std::vector<CorridorTile> corridor_tiles(std::span<const Centreline> rivers, const Grid& grid, Window window) {
    std::vector<CorridorTile> tiles;
    for (auto& [corner, near] : rivers_by_tile(rivers, grid, window)) {
        tiles.push_back({{corner.second, corner.first, tile_size, tile_size}, std::move(near)});
    }
    return tiles;
}

void for_each_corridor_block(std::span<const Centreline> rivers, const Grid& grid, Window window,
                             const Context& context, const std::function<void(const CorridorBlock&)>& visit) {
    for_each_corridor_block(rivers, corridor_tiles(rivers, grid, window), grid, window, context, visit);
}

void for_each_corridor_block(std::span<const Centreline> rivers, std::span<const CorridorTile> tiles, const Grid& grid,
                             Window window, const Context& context,
                             const std::function<void(const CorridorBlock&)>& visit) {
    parallel_for(tiles.size(), context, "Carving", [&](std::size_t i) {
        const Window tile = tiles[i].window;
        const CorridorBlock whole = block_at(tile, grid);
        std::vector<CorridorBlock::Cover> in_tile;
        for (const std::size_t river : tiles[i].rivers) {
            in_tile.push_back({river, rivers[river].covering(whole.centre, whole.radius)});
        }
        constexpr int side = CorridorBlock::side;
        for_each_sample({0, 0, tile_size / side, tile_size / side}, [&](int across, int down) {
            const Window square{tile.column + across * side, tile.row + down * side, side, side};
            CorridorBlock block = block_at(square, grid);
            block.window = square.clipped(window);
            for (const auto& [river, segments] : in_tile) {
                add_cover(block, river, rivers[river], segments);
            }
            if (!block.covers.empty() && !block.window.empty()) {
                visit(block);
            }
        });
    });
}

SparseGrid<std::uint8_t> corridor_mask(std::span<const Centreline> rivers, const Grid& grid) {
    return corridor_mask(rivers, grid, grid.whole());
}

SparseGrid<std::uint8_t> corridor_mask(std::span<const Centreline> rivers, const Grid& grid, Window window) {
    SparseGrid<std::uint8_t> mask(tiled_extent(grid, window), 0);
    for_each_corridor_block(rivers, grid, window, {}, [&](const CorridorBlock& block) {
        const auto inside = [&](Vec2 point, double margin) {
            return std::ranges::any_of(block.covers, [&](const CorridorBlock::Cover& cover) {
                return std::ranges::any_of(cover.segments, [&](std::size_t segment) {
                    return rivers[cover.river].room(point, segment) > margin;
                });
            });
        };
        const bool wholly = inside(block.centre, 2 * block.radius);
        for_each_sample(block.window, [&](int column, int row) {
            mask(column, row) = wholly || inside(grid.local(column, row), 0) ? 1 : 0;
        });
    });
    return mask;
}

} // namespace headwater
