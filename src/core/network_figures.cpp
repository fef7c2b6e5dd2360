#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/centreline.hpp"
#include "headwater/report.hpp"

namespace headwater {
namespace {

Vec2 chord(const Polyline& line, double from, double to) {
    return line.point(line.place_at(to)) - line.point(line.place_at(from));
}

JunctionFigures measure_junction(const Centreline& tributary, const Centreline& trunk) {
    const Station& mouth = tributary.river().stations.back();
    const std::vector<Station>& stations = trunk.river().stations;
    const Place place = trunk.line().nearest(tributary.line().points().back()).place;
    const Station there = trunk.station(place);
    const double along = trunk.line().along(place);

    // Each heading is taken over a few widths, which is what the eye sees of a junction.
    const double end = tributary.line().length();
    const Vec2 joining = chord(tributary.line(), end - there.width / 2 - mouth.width, end);
    const Vec2 main = chord(trunk.line(), along - there.width, along + there.width);
    const std::size_t nearest = place.segment + (place.t < 0.5 ? 0 : 1);
    return {.tributary = tributary.river().name,
            .trunk = trunk.river().name,
            .at = mouth.at,
            .distance = along,
            .tributary_level = mouth.surface,
            .trunk_level = there.surface,
            .angle =
                std::round(std::atan2(std::abs(cross(main, joining)), dot(main, joining)) * 1800 / std::numbers::pi) /
                10,
            .flow_above = stations[std::max<std::size_t>(nearest, 1) - 1].discharge,
            .tributary_flow = mouth.discharge,
            .flow_below = stations[std::min(nearest + 1, stations.size() - 1)].discharge};
}

} // namespace

NetworkFigures measure_network(const Solution& solution) {
    const std::vector<Centreline> rivers = centrelines_of(solution);
    std::map<std::string_view, const Centreline*> by_name;
    for (const Centreline& line : rivers) {
        by_name.emplace(line.river().name, &line);
    }
    NetworkFigures figures;
    for (const Centreline& line : rivers) {
        const River& river = line.river();
        const Station& last = river.stations.back();
        figures.length += line.line().length();
        if (river.mouth.into != Mouth::Into::river) {
            figures.mouths.push_back({river.name, river.mouth, last.at, last.surface, last.width, last.discharge});
            figures.outflow += river.mouth.into == Mouth::Into::lake ? 0 : last.discharge;
        } else if (const auto trunk = by_name.find(river.mouth.name); trunk != by_name.end()) {
            figures.junctions.push_back(measure_junction(line, *trunk->second));
        }
    }
    return figures;
}

} // namespace headwater
