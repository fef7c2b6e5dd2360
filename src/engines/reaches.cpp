#include "engines/reaches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/centreline.hpp"

namespace headwater {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Metres from each station to the nearest that `counts`.
std::vector<double> distances_to(const std::vector<bool>& counts, std::span<const double> along) {
    std::vector<double> metres(along.size());
    double last = -endless;
    for (std::size_t i = 0; i < metres.size(); ++i) {
        last = counts[i] ? along[i] : last;
        metres[i] = along[i] - last;
    }
    last = endless;
    for (std::size_t i = metres.size(); i-- > 0;) {
        last = counts[i] ? along[i] : last;
        metres[i] = std::min(metres[i], last - along[i]);
    }
    return metres;
}

std::vector<Run> drawn_runs(const Centreline& river, const Heightmap& ground, double barrel, ReachRules rules) {
    const std::vector<Station>& stations = river.river().stations;
    std::vector<bool> shown(stations.size());
    std::vector<double> run_on(stations.size());
    for (std::size_t i = 0; i < stations.size(); ++i) {
        const Kind kind = stations[i].kind;
        if (rules.is_part && std::isnan(ground.at(stations[i].at))) {
            continue;
        }
        shown[i] = kind != Kind::overrun &&
                   (rules.stretches == Stretches::whole || (kind != Kind::lake && kind != Kind::underground));
        if (kind == Kind::underground || kind == Kind::overrun) {
            run_on[i] = kind == Kind::underground ? barrel : 2 * stations[i].width;
        }
    }
    const std::vector<double> away = distances_to(shown, river.line().along());
    return runs_where(stations.size(), [&](std::size_t i) {
        return away[i] <= run_on[i] || (i > 0 && shown[i - 1]) || (i + 1 < shown.size() && shown[i + 1]);
    });
}

} // namespace

std::vector<EngineReach> engine_reaches(const World& world, std::span<const Culvert> culverts, ReachRules rules) {
    std::map<std::string_view, double> barrels;
    for (const Culvert& culvert : culverts) {
        barrels[culvert.river] = std::max(barrels[culvert.river], culvert.length);
    }
    std::set<std::string> taken;
    for (const River& river : world.solution.rivers) {
        taken.insert(river.name);
    }
    std::vector<EngineReach> reaches;
    for (const Centreline& line : centrelines_of(world.solution)) {
        const River& river = line.river();
        const std::vector<Run> runs = drawn_runs(line, world.ground, barrels[river.name], rules);
        for (int number = 0; const Run run : runs) {
            std::string name = river.name;
            while (runs.size() > 1 && !taken.insert(name).second) {
                name = fmt::format("{} {}", river.name, ++number);
            }
            const auto kept = std::span(river.stations).subspan(run.first, run.last - run.first + 1);
            reaches.push_back(
                {name, river.name, river.run_before + line.line().along()[run.first], {kept.begin(), kept.end()}});
        }
    }
    return reaches;
}

} // namespace headwater
