#include "network/banked_lakes.hpp"

#include <algorithm>
#include <cmath>

#include "carve/draft.hpp"
#include "core/parallel.hpp"
#include "network/outline.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

using LakeSamples = SparseGrid<std::uint8_t>;

/// The share of a lake that banks may take before its shore is moved.
constexpr double most_banked = 0.04;

Window window_round_lake(const Lake& lake, const Grid& grid) {
    Box bounds;
    std::ranges::for_each(lake.outline, [&](Vec2 point) { bounds.include(point - grid.origin()); });
    return grid.samples_in(bounds.grown(2 * grid.cell()));
}

/// A quick guess: it counts what lies under a bank, and under a steep slope from there down to the lake.
bool may_be_filled(const Lake& lake, std::span<const Centreline> rivers, const Grid& grid) {
    const Window window = window_round_lake(lake, grid);
    const Box area{grid.local(window.column, window.end_row()), grid.local(window.end_column(), window.row)};
    LakeSamples banked(window, 0);
    for (const Centreline& line : rivers) {
        if (!line.line().bounds().grown(line.widest_corridor()).overlaps(area)) {
            continue;
        }
        for (const Station& station : line.river().stations) {
            const double height = station.surface - lake.level + freeboard_of(station, line.river().carve);
            const double reach = std::min(station.corridor, station.width / 2 + bank_reach(grid.cell()) + 1.5 * height);
            if (height > 0 && station.kind <= Kind::broad) {
                for_each_sample(
                    grid.samples_in(Box::around(station.at, reach)).clipped(window), [&](int column, int row) {
                        banked(column, row) |= distance(grid.local(column, row), station.at) < reach ? 1 : 0;
                    });
            }
        }
    }
    double count = 0;
    if (banked.touches(window)) {
        for_each_lake_sample(lake, grid, [&](int column, int row) { count += banked.at(column, row); });
    }
    return count * grid.cell_x * grid.cell_y > most_banked * signed_area(lake.outline);
}

/// Moves the samples that are joined to one from `from` to a grid of their own.
std::pair<LakeSamples, std::size_t> take_sheet(LakeSamples& from, int column, int row) {
    LakeSamples sheet(from.extent(), 0);
    std::vector<std::array<int, 2>> taken{{column, row}};
    for (std::size_t i = 0; i < taken.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
        for_each_sample(Window{taken[i][0], taken[i][1], 1, 1}.grown(1), [&](int c, int r) {
            if (from.at(c, r) != 0) {
                from(c, r) = 0;
                sheet(c, r) = 1;
                taken.push_back({c, r});
            }
        });
    }
    return {std::move(sheet), taken.size()};
}

/// Of the stations that are in a lake or end in it.
std::vector<Vec2> points_in(const Lake& lake, std::span<const River> rivers) {
    std::vector<Vec2> points;
    for (const River& river : rivers) {
        const bool ends = river.mouth == Mouth{Mouth::Into::lake, lake.name};
        for (const Station& station : river.stations) {
            if ((station.kind == Kind::lake && std::abs(station.surface - lake.level) < 1e-3) ||
                (ends && &station == &river.stations.back())) {
                points.push_back(station.at);
            }
        }
    }
    return points;
}

/// The largest sheet that still reaches all of some points.
std::optional<LakeSamples> main_sheet(LakeSamples wet, std::span<const Vec2> points, const Grid& grid) {
    std::optional<LakeSamples> best;
    std::size_t most = 0;
    for_each_sample(wet.extent(), [&](int column, int row) {
        if (wet.at(column, row) == 0) {
            return;
        }
        std::pair<LakeSamples, std::size_t> sheet = take_sheet(wet, column, row);
        const auto reaches = [&](Vec2 point) {
            bool near = false;
            for_each_sample(grid.samples_in(Box::around(point, 1.45 * grid.cell())),
                            [&](int c, int r) { near = near || sheet.first.at(c, r) != 0; });
            return near;
        };
        if (sheet.second > most && std::ranges::all_of(points, reaches)) {
            most = sheet.second;
            best = std::move(sheet.first);
        }
    });
    return best;
}

/// Empties the outline of a lake that is buried.
void fit_lake(Lake& lake, const Solution& solution, std::span<const Centreline> rivers, const Heightmap& ground) {
    const Grid& grid = ground.grid();
    const Window window = window_round_lake(lake, grid);
    const KeptGround kept(solution.places, {}, grid);
    const Draft draft = shape_part(rivers, ground, {solution.seed, solution.sea_level}, kept,
                                   [&](Window tile) { return !tile.clipped(window).empty(); });
    Heightmap banked(grid, window);
    for_each_sample(window, [&](int column, int row) { banked(column, row) = draft.at(column, row); });
    LakeSamples wet(window, 0);
    double samples = 0;
    double filled = 0;
    for_each_lake_sample(lake, grid, [&](int column, int row) {
        const bool under = ground.at(column, row) < lake.level;
        wet(column, row) = under && banked(column, row) < lake.level ? 1 : 0;
        samples += 1;
        filled += under && wet(column, row) == 0 ? 1 : 0;
    });
    if (filled <= most_banked * samples) {
        return;
    }
    std::vector<Vec2> points = points_in(lake, solution.rivers);
    const LakeShape shape(lake, grid.origin());
    std::erase_if(points, [&](Vec2 point) { return !shape.near(point, bank_reach(grid.cell())); });
    if (const std::optional<LakeSamples> sheet = main_sheet(std::move(wet), points, grid)) {
        trace_lake(lake, banked, window, [&](int column, int row) { return sheet->at(column, row) != 0; });
    } else if (points.empty()) {
        lake.outline.clear();
    }
}

} // namespace

void fit_lakes_to_banks(Solution& solution, const Land& land) {
    std::vector<Centreline> rivers;
    rivers.reserve(solution.rivers.size());
    for (const River& river : solution.rivers) {
        rivers.emplace_back(river, Vec2{});
    }
    parallel_for(solution.lakes.size(), [&](std::size_t i) {
        if (may_be_filled(solution.lakes[i], rivers, land.grid())) {
            fit_lake(solution.lakes[i], solution, rivers, land.waters.bed());
        }
    });
    std::erase_if(solution.lakes, [](const Lake& lake) { return lake.outline.empty(); });
}

} // namespace headwater
