#include "water/hollows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/carve.hpp"
#include "water/lake_shape.hpp"
#include "water/shores.hpp"

namespace headwater {
namespace {

/// Samples of a row that are under the level or have no height.
struct LowSpan {
    int first = 0;
    int end = 0;
    bool has_ground = false;
};
using LowRows = std::vector<std::vector<LowSpan>>;

/// A mark in each tile that has ground under the level.
SparseGrid<std::uint8_t> low_tiles(const Heightmap& ground, double level) {
    SparseGrid<std::uint8_t> tiles(ground.window(), 0);
    const Window whole = ground.window();
    parallel_for(static_cast<std::size_t>((whole.rows - 1) / tile_side) + 1, [&](std::size_t band) {
        for_each_tile_part({whole.column, whole.row + static_cast<int>(band) * tile_side, whole.columns, tile_side},
                           whole, [&](Window tile) {
                               for (int row = tile.row; row < tile.end_row() && !tiles.touches(tile); ++row) {
                                   if (std::ranges::count_if(row_of(ground, tile, row),
                                                             [level](float height) { return height < level; }) > 0) {
                                       tiles.reserve(tile);
                                   }
                               }
                           });
    });
    return tiles;
}

/// Only the ends of rivers whose beds or earthworks may get down to the level, since carving the rest would tell
/// nothing.
Solution lowest_reaches(const Solution& solution, const Heightmap& ground, double level) {
    const SparseGrid<std::uint8_t> low_ground = low_tiles(ground, level);
    constexpr std::ptrdiff_t lead_in = 32;
    Solution low{.seed = solution.seed,
                 .origin = solution.origin,
                 .sea_level = level,
                 .lakes = solution.lakes,
                 .places = solution.places,
                 .crossings = solution.crossings,
                 .gradings = solution.gradings};
    for (const River& river : solution.rivers) {
        const auto& stations = river.stations;
        const auto first = std::ranges::find_if(stations, [&](const Station& station) {
            return station.surface - 2 * station.depth - 1 < level ||
                   low_ground.touches(
                       ground.grid().samples_in(Box::around(station.at - solution.origin, station.corridor)));
        });
        if (first != stations.end()) {
            River& reach = low.rivers.emplace_back();
            reach.carve = river.carve;
            reach.stations.assign(first - std::min(lead_in, first - stations.begin()), stations.end());
        }
    }
    return low;
}

std::vector<LowSpan> low_spans(const Heightmap& ground, const SparseHeights& changes, int row, double level) {
    std::vector<LowSpan> spans;
    const int columns = ground.grid().columns;
    for (int start = 0; start < columns; start += tile_side) {
        const Window part{start, row, std::min(tile_side, columns - start), 1};
        const bool carved = changes.touches(part);
        const std::span heights = row_of(ground, part, row);
        if (!carved && std::ranges::count_if(heights, [level](float old) { return old >= level; }) == part.columns) {
            continue;
        }
        int column = start;
        for (const float old : heights) {
            const float height = carved && !std::isnan(changes.at(column, row)) ? changes.at(column, row) : old;
            if (!(height >= level)) {
                LowSpan& span =
                    spans.empty() || spans.back().end < column ? spans.emplace_back(LowSpan{column}) : spans.back();
                span.end = column + 1;
                span.has_ground = span.has_ground || !std::isnan(height);
            }
            ++column;
        }
    }
    return spans;
}

/// Drops the spans that connect to the map's edge, and those that connect to no ground.
void keep_cut_off(LowRows& rows, int columns) {
    // Spans are numbered from 1, and 0 stands for the edge. The least number of each group is its root.
    std::vector<std::size_t> starts{1};
    starts.reserve(rows.size() + 1);
    for (const auto& spans : rows) {
        starts.push_back(starts.back() + spans.size());
    }
    std::vector<std::size_t> parents(starts.back());
    std::iota(parents.begin(), parents.end(), std::size_t{0});
    std::vector<bool> has_ground(parents.size());
    const auto root = [&](std::size_t i) {
        while (parents[i] != i) {
            i = parents[i] = parents[parents[i]];
        }
        return i;
    };
    const auto join = [&](std::size_t a, std::size_t b) {
        const auto [least, other] = std::minmax({root(a), root(b)});
        parents[other] = least;
        has_ground[least] = has_ground[least] || has_ground[other];
    };
    const auto connect = [&](std::size_t row, std::size_t i) {
        const LowSpan span = rows[row][i];
        has_ground[starts[row] + i] = span.has_ground;
        if (row == 0 || row + 1 == rows.size() || span.first == 0 || span.end == columns) {
            join(starts[row] + i, 0);
        }
        const std::span<const LowSpan> above = row > 0 ? rows[row - 1] : std::span<const LowSpan>();
        for (auto other = std::ranges::upper_bound(above, span.first, {}, &LowSpan::end);
             other != above.end() && other->first < span.end; ++other) {
            join(starts[row] + i, starts[row - 1] + static_cast<std::size_t>(other - above.begin()));
        }
    };
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t i = 0; i < rows[row].size(); ++i) {
            connect(row, i);
        }
    }
    std::size_t number = 0;
    for (auto& spans : rows) {
        for (const LowSpan span : std::exchange(spans, {})) {
            if (const std::size_t group = root(++number); group != 0 && has_ground[group]) {
                spans.push_back(span);
            }
        }
    }
}

/// It runs halfway between the samples inside and those outside.
Ring outline_along(std::span<const Crossing> shore, const Grid& grid) {
    constexpr double tolerance_in_cells = 0.1;
    constexpr std::size_t longest_side = 64;
    Ring ring(shore.size() + 1);
    std::ranges::transform(shore, ring.begin(), [&](Crossing at) {
        const auto [east, south] = Crossing::sides.at(at.side);
        return grid.local(at.column + east / 2.0, at.row + south / 2.0);
    });
    ring.back() = ring.front();
    ring = simplified(ring, tolerance_in_cells * std::min(grid.cell_x, grid.cell_y), longest_side);
    ring.pop_back();
    for (Vec2& point : ring) {
        point = Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000 + grid.origin();
    }
    return ring;
}

} // namespace

std::vector<Ring> hollows_of(const Heightmap& ground, const Solution& solution, const Context& context) {
    if (!solution.sea_level) {
        return {};
    }
    const double level = *solution.sea_level;
    const Grid& grid = ground.grid();
    const SparseHeights changes = carve(ground, lowest_reaches(solution, ground, level), {.cancel = context.cancel});
    LowRows rows(static_cast<std::size_t>(grid.rows));
    parallel_for(rows.size(),
                 [&](std::size_t row) { rows[row] = low_spans(ground, changes, static_cast<int>(row), level); });
    keep_cut_off(rows, grid.columns);

    std::vector<Window> east_ends;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (const LowSpan span : rows[row]) {
            east_ends.push_back({span.end - 1, static_cast<int>(row), 1, 1});
        }
    }
    // No span is left at the map's edge, so each has a row above and below.
    const auto inside = [&](int column, int row) {
        const auto& spans = rows[static_cast<std::size_t>(row)];
        const auto span = std::ranges::upper_bound(spans, column, {}, &LowSpan::end);
        return span != spans.end() && span->first <= column;
    };
    std::vector<Ring> hollows;
    for (const std::vector<Crossing>& shore : trace_shores(grid.whole(), east_ends, inside)) {
        if (Ring ring = outline_along(shore, grid); signed_area(ring) > 0) {
            hollows.push_back(std::move(ring));
        }
    }
    return hollows;
}

} // namespace headwater
