#include "network/flows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "solve/course.hpp"

namespace headwater {
namespace {

/// In metres a second. A channel that would need more is deepened instead.
constexpr double fastest_flow = 6;

Link link_to(const RiverSystem& system, std::size_t river, Vec2 point) {
    return {river, system.lines[river].junction_station(point)};
}

} // namespace

FlowGraph graph_of(const RiverSystem& system, const Waters& waters) {
    FlowGraph graph;
    std::map<std::string, std::size_t> numbers;
    for (const River& river : system.rivers) {
        numbers[river.name] = graph.add_course(river.stations.size());
    }
    for (std::size_t i = 0; i < system.rivers.size(); ++i) {
        const River& river = system.rivers[i];
        const Vec2 mouth = river.stations.back().at;
        const auto outlet = system.outlets.find(waters.at(mouth));
        if (river.mouth.into == Mouth::Into::river) {
            graph.join(i, link_to(system, numbers.at(river.mouth.name), mouth));
        } else if (river.mouth.into == Mouth::Into::lake && outlet != system.outlets.end()) {
            graph.join(i, outlet->second);
        }
    }
    for (std::size_t i = 0; i < system.rivers.size(); ++i) {
        const River& river = system.rivers[i];
        if (!river.parent.empty()) {
            // The two channels share the flow as their widths squared, measured where they have parted.
            const Link fork = link_to(system, numbers.at(river.parent), river.stations.front().at);
            const auto width_after = [](const Centreline& line, double along) {
                return line.station(line.line().place_at(along + 3 * line.station(line.line().place_at(along)).width))
                    .width;
            };
            const Centreline& parent = system.lines[fork.course];
            const double branch = square(width_after(system.lines[i], 0));
            const double rest = square(width_after(parent, parent.line().along()[fork.point]));
            graph.divert(fork, branch / (branch + rest), Link{i, 0});
        }
    }
    for (const auto& [lake, outlet] : system.outlets) {
        graph.divert(outlet, waters.body(lake).evaporated, std::nullopt);
    }
    return graph;
}

std::vector<double> discharges_of(const River& river) {
    std::vector<double> flows(river.stations.size());
    // A branch has only what its parent gives it.
    if (river.parent.empty()) {
        std::ranges::transform(river.stations, flows.begin(), &Station::discharge);
    }
    return flows;
}

void sum_flows(RiverSystem& system, const Waters& waters, const std::vector<Seep>& seeps) {
    FlowGraph graph = graph_of(system, waters);
    for (std::size_t i = 0; i < system.rivers.size(); ++i) {
        graph.pour_along(i, discharges_of(system.rivers[i]));
    }
    for (const Seep& seep : seeps) {
        const Waters::Id water = waters.at(seep.at);
        if (const auto outlet = system.outlets.find(water); outlet != system.outlets.end()) {
            graph.pour(outlet->second, seep.discharge);
        } else if (water == Waters::dry && !system.lines.empty()) {
            const auto nearest = std::ranges::min_element(
                system.lines, {}, [&](const Centreline& river) { return river.line().nearest(seep.at).distance; });
            graph.pour(link_to(system, static_cast<std::size_t>(nearest - system.lines.begin()), seep.at),
                       seep.discharge);
        }
    }

    // Rounding up keeps each above zero.
    const auto tidy = [](double value, double places) {
        return std::max(1.0, std::ceil(value * places - 1e-3)) / places;
    };
    for (std::size_t i = 0; i < system.rivers.size(); ++i) {
        auto& stations = system.rivers[i].stations;
        const std::vector<double> flows = graph.flows(i);
        const auto on_map =
            runs_where(stations.size(), [&](std::size_t k) { return stations[k].kind != Kind::overrun; });
        const Run inside = on_map.empty() ? Run{0, stations.size() - 1} : Run{on_map.front().first, on_map.back().last};
        for (std::size_t k = inside.first; k <= inside.last; ++k) {
            Station& station = stations[k];
            station.depth = std::max(station.depth, tidy(flows[k] / fastest_flow / wet_area(station.width, 1), 1e3));
            station.velocity = tidy(flows[k] / wet_area(station.width, station.depth), 1e4);
        }
        for (std::size_t k = 0; k < stations.size(); ++k) {
            stations[k].discharge = tidy(flows[k], 1e6);
            // Past the edge a river narrows only to hide its end, so it does not speed up.
            stations[k].velocity = stations[std::clamp(k, inside.first, inside.last)].velocity;
        }
    }
}

} // namespace headwater
