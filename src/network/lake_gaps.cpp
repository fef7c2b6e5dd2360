#include "network/lake_gaps.hpp"

#include <algorithm>
#include <optional>

#include "network/open_water.hpp"

namespace headwater {
namespace {

/// In widths: how far a stream runs into a lake, and the shortest crossing that is left out.
constexpr double into_lake = 1;
constexpr double shortest_gap = 10;

/// For each river, the stations where others join or leave it.
std::map<std::string, std::set<std::size_t>> junctions_of(const RiverSystem& system) {
    std::map<std::string, const Centreline*> lines;
    for (const Centreline& line : system.lines) {
        lines[line.river().name] = &line;
    }
    std::map<std::string, std::set<std::size_t>> junctions;
    for (const River& river : system.rivers) {
        if (river.mouth.into == Mouth::Into::river) {
            junctions[river.mouth.name].insert(lines.at(river.mouth.name)->junction_station(river.stations.back().at));
        }
        if (!river.parent.empty()) {
            junctions[river.parent].insert(lines.at(river.parent)->junction_station(river.stations.front().at));
        }
    }
    return junctions;
}

/// The inflow's last station and the outlet's first, if the crossing is long and nothing joins along it.
std::optional<Run> gap_in(const Centreline& line, std::size_t exit, Waters::Id lake, const Waters& waters,
                          const std::set<std::size_t>& junctions) {
    const auto& stations = line.river().stations;
    const auto& along = line.line().along();
    const auto wet = [&](std::size_t i) { return stations[i].kind == Kind::lake && waters.at(stations[i].at) == lake; };
    const auto in_open_water = [&](std::size_t i) {
        return wet(i) && !way_out_of_puddle(waters, stations[i].at, stations[i].width);
    };
    std::size_t entry = 0;
    while (entry < exit && !wet(entry)) {
        ++entry;
    }
    Run gap{entry, exit};
    while (gap.first < exit && wet(gap.first + 1) &&
           along[gap.first] - along[entry] < into_lake * stations[entry].width) {
        ++gap.first;
    }
    while (gap.last > gap.first && wet(gap.last - 1) &&
           along[exit] - along[gap.last] < into_lake * stations[exit].width) {
        --gap.last;
    }
    while (gap.first < gap.last && !in_open_water(gap.first)) {
        ++gap.first;
    }
    while (gap.last > gap.first && !in_open_water(gap.last)) {
        --gap.last;
    }
    const auto junction = junctions.lower_bound(gap.first);
    const bool interrupted = junction != junctions.end() && *junction <= gap.last + 1;
    const bool suits = entry > 0 && wet(exit) && !interrupted &&
                       along[gap.last] - along[gap.first] > shortest_gap * stations[exit].width;
    return suits ? std::optional(gap) : std::nullopt;
}

} // namespace

PartedRivers part_at_lakes(const RiverSystem& system, const Waters& waters, const std::set<std::string>& whole) {
    auto junctions = junctions_of(system);
    std::map<std::pair<std::size_t, std::size_t>, Waters::Id> exits;
    for (const auto& [lake, outlet] : system.outlets) {
        exits[{outlet.course, outlet.point}] = lake;
    }
    PartedRivers parted;
    std::map<std::string, std::pair<std::size_t, std::map<std::size_t, std::string>>> pieces; // By first station.
    for (std::size_t i = 0; i < system.rivers.size(); ++i) {
        const River& river = system.rivers[i];
        auto& names = (pieces[river.name] = {i, {{0, river.name}}}).second;
        River rest = river;
        for (auto exit = exits.lower_bound({i, 0}); exit != exits.end() && exit->first.first == i; ++exit) {
            const Waters::Id lake = exit->second;
            const auto gap = whole.contains(river.name)
                                 ? std::nullopt
                                 : gap_in(system.lines[i], exit->first.second, lake, waters, junctions[river.name]);
            if (const std::size_t start = names.rbegin()->first; gap && gap->first > start) {
                River& inflow = parted.rivers.emplace_back(rest);
                inflow.stations.resize(gap->first - start + 1);
                inflow.mouth = {Mouth::Into::lake, waters.body(lake).name};
                rest.stations.erase(rest.stations.begin(),
                                    rest.stations.begin() + static_cast<std::ptrdiff_t>(gap->last - start));
                rest.name = names[gap->last] = waters.body(lake).name + "-outlet";
                rest.parent.clear();
                // The flow that joins across the lake has all arrived by its outlet.
                const Station& leaving = river.stations[exit->first.second];
                for (Station& station : std::span(rest.stations).first(exit->first.second - gap->last)) {
                    station.depth = leaving.depth;
                    station.velocity = std::max(1e-4, leaving.velocity * leaving.width / station.width);
                    station.discharge = leaving.discharge;
                }
            }
            parted.outlets[lake] = rest.name;
        }
        parted.rivers.push_back(std::move(rest));
    }
    const auto rename = [&](std::string& name, Vec2 point) {
        const auto& [number, names] = pieces.at(name);
        name = std::prev(names.upper_bound(system.lines[number].junction_station(point)))->second;
    };
    for (River& river : parted.rivers) {
        if (river.mouth.into == Mouth::Into::river) {
            rename(river.mouth.name, river.stations.back().at);
        }
        if (!river.parent.empty()) {
            rename(river.parent, river.stations.front().at);
        }
    }
    return parted;
}

} // namespace headwater
