#include <algorithm>
#include <cmath>
#include <map>

#include "carve/sections.hpp"
#include "core/hydraulics.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/series.hpp"
#include "headwater/solve.hpp"
#include "hexes/basin.hpp"
#include "solve/channel.hpp"
#include "solve/course.hpp"
#include "solve/reaches.hpp"
#include "solve/steps.hpp"

namespace headwater {
namespace {

/// The most metres by which a valley's floor may miss the height that the river's banks need.
constexpr double floor_misfit = 1.2;
/// Metres a second. A river that is too narrow for its flow is deepened instead, up to a third of its width.
constexpr double fastest_hex_river = 4;

void give_sections(River& river, std::uint64_t seed) {
    std::vector<double> levels;
    std::vector<double> widths;
    for (const Station& station : river.stations) {
        levels.push_back(station.surface);
        widths.push_back(station.width);
    }
    const std::vector<double> along = distances_along(river);
    const std::vector<double> slopes = downward_slopes(levels, along, scaled(widths, 3));
    for (std::size_t i = 0; i < along.size(); ++i) {
        Station& station = river.stations[i];
        const double pools = 1 + 0.3 * scaled_noise(stir(seed, 42), station.at, 3 * station.width);
        const double depth = std::max(pools * manning_depth(station.discharge, station.width, slopes[i]),
                                      station.discharge / fastest_hex_river / wet_area(station.width, 1));
        station.depth = std::min(depth, std::max(0.5, station.width / 3));
        station.velocity =
            std::clamp(station.discharge / wet_area(station.width, station.depth), 1e-3, fastest_hex_river);
        resize(station, station.width, station.depth);
    }
}

void finish_reach(HexReach& reach, const HexMap& map, const Grid& grid) {
    const HexSettings& settings = map.settings;
    River& river = reach.river;
    give_sections(river, settings.seed);
    mark_steep(river);
    cut_steps(river, reach.elbow_room, {.seed = settings.seed});
    for (Station& station : river.stations) {
        const double change =
            floor_misfit + (station.kind == Kind::open ? 0 : floor_misfit / 2) + settings.carve.freeboard.value_or(0);
        station.corridor = station.width / 2 + 2 * middle_of_berm(station, settings.carve, grid.cell()) +
                           change * settings.carve.blend_slope;
    }
    fit_corridor(river, Heightmap(grid, {}), {settings.seed, settings.sea_level});
}

} // namespace

Solution hex_rivers(const HexMap& map, Window window, const Context& context) {
    const HexLattice lattice(map);
    const Grid grid = grid_of(map);
    const double margin = std::max(8 * widest_corridor(0), 8 * lattice.spacing());
    std::vector<HexBasin> basins = basins_near(lattice, box_of(grid, window).grown(margin), context);
    parallel_for(basins.size(), context, "Shaping the rivers", [&](std::size_t i) {
        for (HexReach& reach : basins[i].reaches) {
            finish_reach(reach, map, grid);
        }
    });
    Solution solution{.seed = map.settings.seed,
                      .origin = grid.origin(),
                      .tunnel_cover = std::nullopt,
                      .sea_level = map.settings.sea_level};
    std::map<Hex, const HexReach*> entering;
    std::set<Hex> laid;
    for (const HexBasin& basin : basins) {
        laid.insert(basin.hex);
        for (const HexReach& reach : basin.reaches) {
            if (reach.from) {
                entering[*reach.from] = &reach;
            }
        }
    }
    for (HexBasin& basin : basins) {
        for (const HexReach& first : basin.reaches) {
            if (first.from && laid.contains(*first.from)) {
                continue;
            }
            River& river = solution.rivers.emplace_back(first.river);
            Hex hex = basin.hex;
            for (const HexReach* reach = &first; reach->runs_on && entering.contains(hex);
                 hex = hex.beyond(map.flow(hex).exit)) {
                reach = entering.at(hex);
                river.stations.insert(river.stations.end(), reach->river.stations.begin() + 1,
                                      reach->river.stations.end());
                river.mouth = reach->river.mouth;
            }
        }
        if (basin.tarn) {
            solution.lakes.push_back(std::move(basin.lake));
        }
    }
    std::ranges::stable_sort(solution.rivers, {}, &River::name);
    parallel_for(solution.rivers.size(),
                 [&](std::size_t i) { solution.rivers[i].spline = decimate(solution.rivers[i].stations); });
    return solution;
}

} // namespace headwater
