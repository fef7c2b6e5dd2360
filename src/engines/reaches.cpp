#include "engines/reaches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "core/centreline.hpp"
#include "headwater/query.hpp"

namespace headwater {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Metres from each station to the nearest for which `counts` holds.
template <typename Counts> std::vector<double> distances_to(const Centreline& river, const Counts& counts) {
    const std::vector<Station>& stations = river.river().stations;
    const std::vector<double>& along = river.line().along();
    std::vector<double> metres(stations.size());
    double last = -endless;
    for (std::size_t i = 0; i < metres.size(); ++i) {
        last = counts(stations[i].kind) ? along[i] : last;
        metres[i] = along[i] - last;
    }
    last = endless;
    for (std::size_t i = metres.size(); i-- > 0;) {
        last = counts(stations[i].kind) ? along[i] : last;
        metres[i] = std::min(metres[i], last - along[i]);
    }
    return metres;
}

std::vector<Run> drawn_runs(const Centreline& river, double barrel, Stretches stretches) {
    const std::vector<Station>& stations = river.river().stations;
    const std::vector<double> away = distances_to(river, [stretches](Kind kind) {
        return kind != Kind::overrun &&
               (stretches == Stretches::whole || (kind != Kind::lake && kind != Kind::underground));
    });
    return runs_where(stations.size(), [&](std::size_t i) {
        const Station& station = stations[i];
        const double run_on = station.kind == Kind::underground ? barrel
                              : station.kind == Kind::overrun   ? 2 * station.width
                                                                : 0;
        return away[i] <= run_on || (i > 0 && away[i - 1] == 0) || (i + 1 < away.size() && away[i + 1] == 0);
    });
}

double spread_of(const Station& station, Vec2 outward, const WorldQuery& query, double step) {
    constexpr double same_water = 0.25;
    double reach = station.width / 2;
    while (reach < station.corridor &&
           std::abs(query.at(station.at + outward * reach).level.value_or(endless) - station.surface) < same_water) {
        reach += step;
    }
    return reach;
}

std::vector<Station> with_broads_spread(const Centreline& river, const WorldQuery& query, double cell) {
    const std::vector<Station>& solved = river.river().stations;
    std::vector<Station> stations = solved;
    for (std::size_t i = 0; i < solved.size(); ++i) {
        if (solved[i].kind != Kind::broad) {
            continue;
        }
        const Vec2 left = left_of(river.heading(i));
        const double width =
            2 * std::max(spread_of(solved[i], left, query, cell / 2), spread_of(solved[i], left * -1, query, cell / 2));
        // Its neighbours too, so that the ribbon covers the shore between them.
        for (std::size_t near = std::max<std::size_t>(i, 1) - 1; near < std::min(i + 2, solved.size()); ++near) {
            stations[near].width =
                solved[near].kind == Kind::broad ? std::max(stations[near].width, width) : solved[near].width;
        }
    }
    return stations;
}

} // namespace

std::vector<EngineReach> engine_reaches(const World& world, std::span<const Culvert> culverts, Stretches stretches) {
    std::map<std::string_view, double> barrels;
    for (const Culvert& culvert : culverts) {
        barrels[culvert.river] = std::max(barrels[culvert.river], culvert.length);
    }
    std::set<std::string> taken;
    for (const River& river : world.solution.rivers) {
        taken.insert(river.name);
    }
    const WorldQuery query(world);
    std::vector<EngineReach> reaches;
    for (const Centreline& line : centrelines_of(world.solution)) {
        const River& river = line.river();
        const std::vector<Station> stations = with_broads_spread(line, query, world.ground.grid().cell());
        const std::vector<Run> runs = drawn_runs(line, barrels[river.name], stretches);
        for (int number = 0; const Run run : runs) {
            std::string name = river.name;
            while (runs.size() > 1 && !taken.insert(name).second) {
                name = fmt::format("{} {}", river.name, ++number);
            }
            const auto kept = std::span(stations).subspan(run.first, run.last - run.first + 1);
            reaches.push_back(
                {name, river.name, river.run_before + line.line().along()[run.first], {kept.begin(), kept.end()}});
        }
    }
    return reaches;
}

} // namespace headwater
