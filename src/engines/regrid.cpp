#include "engines/regrid.hpp"

#include <algorithm>
#include <cmath>

#include "core/centreline.hpp"
#include "headwater/carve.hpp"
#include "headwater/ground_squares.hpp"
#include "headwater/identity.hpp"
#include "water/channels.hpp"
#include "water/flood.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

std::vector<Station> stations_for_cell(const River& river, double cell) {
    const Centreline line(river, {});
    std::vector<Station> stations;
    for (const Place place : line.every(std::max(10.0, 2 * cell) * 1.0005)) {
        const bool solved = place.t == 0 || place.t == 1;
        Station& station = stations.emplace_back(
            solved ? river.stations[place.segment + static_cast<std::size_t>(place.t)] : line.station(place));
        const double wider = std::max(0.0, 2 * cell - station.width);
        station.width += wider;
        station.corridor += 2 * wider;
    }
    return stations;
}

/// Resampling moves a shore a little. It may open a rim that only just held, or close a neck.
void restore_shore(Heightmap& ground, const Lake& lake, const Channels& channels) {
    constexpr double margin = 0.02;
    const Grid& grid = ground.grid();
    SparseGrid<std::uint8_t> inside(grid.whole(), 0);
    for_each_lake_sample(lake, grid, [&](int column, int row) {
        inside(column, row) = 1;
        ground(column, row) = std::min(ground(column, row), static_cast<float>(lake.level - margin));
    });
    for (const Vec2 point : shore_of(lake, grid.origin(), grid.cell() / 2)) {
        for_each_sample(grid.samples_in(Box::around(point, grid.cell())), [&](int column, int row) {
            if (inside.at(column, row) == 0 && ground.at(column, row) < lake.level &&
                channels.near(grid.local(column, row), grid.cell()).empty()) {
                ground(column, row) = static_cast<float>(lake.level + margin);
            }
        });
    }
}

/// Whether there were any.
bool embank_leaking_broads(Solution& solution, const Heightmap& carved) {
    const std::vector<Centreline> rivers = centrelines_of(solution);
    const FloodRules rules{.shallowest = 0.01, .greatest_step = 0.25, .limit = &Station::corridor, .rivers = rivers};
    std::vector<std::span<Station>> leaking;
    for (std::size_t i = 0; i < rivers.size(); ++i) {
        for (const Run broad : reaches_of(solution.rivers[i], Kind::broad)) {
            if (flood_round(rivers[i], broad, carved, rules).escape) {
                leaking.push_back(
                    std::span(solution.rivers[i].stations).subspan(broad.first, broad.last - broad.first + 1));
            }
        }
    }
    for (const std::span<Station> broad : leaking) {
        std::ranges::for_each(broad, [](Station& station) { station.kind = Kind::open; });
    }
    return !leaking.empty();
}

} // namespace

World carve_on_new_grid(Heightmap ground, Solution solution, const Context& context) {
    const Grid grid = ground.grid();
    for (River& river : solution.rivers) {
        river.stations = stations_for_cell(river, grid.cell());
    }
    solution.origin = grid.origin();
    const std::vector<Centreline> rivers = centrelines_of(solution);
    const Channels channels(rivers, grid.cell());
    for (const Lake& lake : solution.lakes) {
        restore_shore(ground, lake, channels);
    }
    solution.ground_squares = ground_squares_of(ground);
    solution.ground_hash = hash_of_squares(solution.ground_squares, grid);
    for (;;) {
        SparseHeights changes = carve(ground, solution, context);
        exchange(ground, changes);
        if (!embank_leaking_broads(solution, ground)) {
            solution.world = world_id(solution);
            return {std::move(ground), std::move(changes), std::move(solution)};
        }
        exchange(ground, changes);
    }
}

} // namespace headwater
