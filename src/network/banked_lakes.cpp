#include "network/banked_lakes.hpp"

#include <algorithm>
#include <cmath>

#include "carve/draft.hpp"
#include "core/parallel.hpp"
#include "core/shapes.hpp"
#include "headwater/carve.hpp"
#include "network/outline.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

using LakeSamples = SparseGrid<std::uint8_t>;

/// The share of a lake that banks may take before its shore is moved.
constexpr double most_banked = 0.05;

Window window_round_lake(const Lake& lake, const Grid& grid) {
    Box bounds;
    std::ranges::for_each(lake.outline, [&](Vec2 point) { bounds.include(point - grid.origin()); });
    return grid.samples_in(bounds.grown(2 * grid.cell()));
}

/// The lake, and the stretches of river whose corridors may reach it.
Solution round_lake(const Lake& lake, const Solution& solution) {
    constexpr std::size_t lead = 16;
    Box bounds;
    std::ranges::for_each(lake.outline, [&](Vec2 point) { bounds.include(point); });
    Solution near{.seed = solution.seed, .origin = solution.origin, .sea_level = solution.sea_level, .lakes = {lake}};
    for (const River& river : solution.rivers) {
        const std::vector<Station>& stations = river.stations;
        const auto runs = runs_where(stations.size(), [&](std::size_t i) {
            return bounds.grown(stations[i].corridor).contains(stations[i].at);
        });
        if (!runs.empty()) {
            const std::size_t first = runs.front().first - std::min(lead, runs.front().first);
            const auto stretch =
                std::span(stations).subspan(first, std::min(runs.back().last + lead, stations.size() - 1) - first + 1);
            near.rivers.push_back({.name = river.name,
                                   .mouth = river.mouth,
                                   .carve = river.carve,
                                   .stations = {stretch.begin(), stretch.end()}});
        }
    }
    return near;
}

/// A quick guess: it counts what lies under a bank, and under a steep slope from there down to the lake. A high bank's
/// blend may reach as far as its corridor.
bool may_be_filled(const Solution& near, const Grid& grid) {
    constexpr double high_bank = 1.5;
    const Lake& lake = near.lakes.front();
    const Window window = window_round_lake(lake, grid);
    LakeSamples banked(window, 0);
    for (const River& river : near.rivers) {
        for (const Station& station : river.stations) {
            const double freeboard = freeboard_of(station, river.carve);
            const double height = station.surface - lake.level + freeboard;
            const double reach = std::min(
                station.corridor,
                freeboard > high_bank ? station.corridor : station.width / 2 + bank_reach(grid.cell()) + 1.5 * height);
            const Vec2 at = station.at - near.origin;
            for_each_sample(height > 0 && station.kind <= Kind::broad
                                ? grid.samples_in(Box::around(at, reach)).clipped(window)
                                : Window{},
                            [&](int column, int row) {
                                banked(column, row) |= distance(grid.local(column, row), at) < reach ? 1 : 0;
                            });
        }
    }
    double count = 0;
    if (banked.touches(window)) {
        for_each_lake_sample(lake, grid, [&](int column, int row) { count += banked.at(column, row); });
    }
    return count * grid.cell_x * grid.cell_y > most_banked * signed_area(lake.outline);
}

bool is_filled(const Lake& lake, const Heightmap& ground, const SparseHeights& changes) {
    double samples = 0;
    double filled = 0;
    for_each_lake_sample(lake, ground.grid(), [&](int column, int row) {
        samples += 1;
        filled += ground.at(column, row) < lake.level && changes.at(column, row) > lake.level ? 1 : 0;
    });
    return filled > most_banked * samples;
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

/// Adds the shortest way within a lake's old shores from its largest sheet to each of some points.
void reach_out(LakeSamples& wet, const Lake& lake, std::span<const Vec2> points, const Grid& grid) {
    const std::optional<LakeSamples> sheet = main_sheet(wet, {}, grid);
    if (!sheet) {
        return;
    }
    LakeSamples unvisited(wet.extent(), 0);
    struct Step {
        int column = 0;
        int row = 0;
        std::size_t from = 0;
    };
    std::vector<Step> steps;
    for_each_lake_sample(lake, grid, [&](int column, int row) {
        if (sheet->at(column, row) != 0) {
            steps.push_back({column, row, steps.size()});
        } else {
            unvisited(column, row) = 1;
        }
    });
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for_each_sample(Window{steps[i].column, steps[i].row, 1, 1}.grown(1), [&](int column, int row) {
            if (unvisited.at(column, row) != 0) {
                unvisited(column, row) = 0;
                steps.push_back({column, row, i});
            }
        });
    }
    for (const Vec2 point : points) {
        const auto arrival = std::ranges::find_if(
            steps, [&](Step step) { return distance(grid.local(step.column, step.row), point) < 1.45 * grid.cell(); });
        for (auto i = static_cast<std::size_t>(arrival - steps.begin()); i < steps.size() && steps[i].from != i;
             i = steps[i].from) {
            wet(steps[i].column, steps[i].row) = 1;
        }
    }
}

/// Empties the outline of a lake that is buried.
void fit_lake(Lake& lake, const Solution& near, const Heightmap& ground, const SparseHeights& changes) {
    const Grid& grid = ground.grid();
    const Window window = window_round_lake(lake, grid);
    // The earthworks as they would be with no lake. With its shore at their foot, none has to be cut back.
    const Draft draft = shape_part(centrelines_of(near), ground, {near.seed, near.sea_level}, KeptGround({}, {}, grid),
                                   [&](Window tile) { return !tile.clipped(window).empty(); });
    Heightmap banked(grid, window);
    for_each_sample(window, [&](int column, int row) {
        banked(column, row) = std::fmax(draft.at(column, row), changes.at(column, row));
    });
    LakeSamples wet(window, 0);
    for_each_lake_sample(lake, grid, [&](int column, int row) {
        wet(column, row) = std::max(ground.at(column, row), banked(column, row)) < lake.level ? 1 : 0;
    });
    std::vector<Vec2> points = shifted(points_in(lake, near.rivers), Vec2{} - near.origin);
    const LakeShape shape(lake, near.origin);
    std::erase_if(points, [&](Vec2 point) { return !shape.near(point, bank_reach(grid.cell())); });
    std::optional<LakeSamples> sheet = main_sheet(wet, points, grid);
    if (!sheet) { // A bank has parted it from a river that it feeds or is fed by.
        reach_out(wet, lake, points, grid);
        sheet = main_sheet(std::move(wet), points, grid);
    }
    if (sheet) {
        trace_lake(lake, banked, window, [&](int column, int row) { return sheet->at(column, row) != 0; });
    } else if (points.empty()) {
        lake.outline.clear();
    }
}

} // namespace

void fit_lakes_to_banks(Solution& solution, const Heightmap& ground) {
    parallel_for(solution.lakes.size(), [&](std::size_t i) {
        Lake& lake = solution.lakes[i];
        Solution near = round_lake(lake, solution);
        // Ground that is heaped against a new shore's banks may slide into the lake in turn.
        constexpr int most_rounds = 3;
        for (int round = may_be_filled(near, ground.grid()) ? 0 : most_rounds;
             round < most_rounds && !lake.outline.empty(); ++round) {
            near.lakes = {lake};
            const SparseHeights changes = carve(ground, near);
            if (!is_filled(lake, ground, changes)) {
                break;
            }
            fit_lake(lake, near, ground, changes);
        }
    });
    std::erase_if(solution.lakes, [](const Lake& lake) { return lake.outline.empty(); });
}

} // namespace headwater
