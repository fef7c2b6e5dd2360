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

/// The metres that a river is taken to have run when it leaves a hex. Its true course upstream is not laid.
double run_to_exit(const HexLattice& lattice, Hex hex) {
    constexpr double usual_winding = 1.35;
    const HexMap& map = lattice.map();
    double chords = map.settings.layout.width;
    for (;;) {
        const std::vector<Hex> inflows = lattice.inflows(hex);
        const auto above = std::ranges::find(inflows, map.flow(hex).river, [&](Hex in) { return map.flow(in).river; });
        if (above == inflows.end()) {
            return usual_winding * chords;
        }
        chords += distance(lattice.gate(*above).crossing.at, lattice.gate(hex).crossing.at);
        hex = *above;
    }
}

/// The texture is stretched between crossings, so that both sides of a rim give it the same place.
void give_texture_runs(HexReach& reach, const HexLattice& lattice, Hex hex) {
    std::vector<double>& runs = reach.river.texture_runs = distances_along(reach.river);
    const double metres = runs.back();
    double first = reach.from ? run_to_exit(lattice, *reach.from) : 0;
    const double last = reach.runs_on ? run_to_exit(lattice, hex) : first + metres;
    first = reach.from ? first : last - metres;
    for (double& run : runs) {
        run = first + (last - first) * (run / metres);
    }
    runs.back() = last;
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
    // What `neighbourhood_of` needs round a window and its rim, for the widest river that the lattice has room for.
    const double margin = 170 * grid.cell() + 500 + 4 * lattice.spacing();
    std::vector<HexBasin> basins = basins_near(lattice, box_of(grid, window).grown(margin), context);
    parallel_for(basins.size(), context, "Shaping the rivers", [&](std::size_t i) {
        for (HexReach& reach : basins[i].reaches) {
            finish_reach(reach, map, grid);
            give_texture_runs(reach, lattice, basins[i].hex);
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
                river.texture_runs.insert(river.texture_runs.end(), reach->river.texture_runs.begin() + 1,
                                          reach->river.texture_runs.end());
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
