#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "places/crossings.hpp"
#include "places/road_survey.hpp"
#include "solve/channel.hpp"
#include "water/tunnels.hpp"

namespace headwater {
namespace {

/// In metres: what one arch spans.
constexpr double widest_default_culvert = 6;
constexpr double least_roof = 0.1;
/// In metres a second.
constexpr double fastest_ford = 3;

/// The stations round a crossing for which `within` holds, and at least the nearest.
template <typename Within> Run stations_round(const InChannel& in, std::size_t count, const Within& within) {
    const std::size_t nearest = in.place.segment + (in.place.t > 0.5 ? 1 : 0);
    Run run{nearest, nearest};
    while (run.first > 0 && within(run.first - 1)) {
        --run.first;
    }
    while (run.last + 1 < count && within(run.last + 1)) {
        ++run.last;
    }
    return run;
}

/// Whether a run of stations and the one to each side are a plain channel, clear of other water.
bool is_plain_reach(const River& river, Run run, Kind steepest, const Channels& channels, double cell) {
    if (run.first == 0 || run.last + 1 == river.stations.size()) {
        return false;
    }
    const auto reach = std::span(river.stations).subspan(run.first - 1, run.last - run.first + 3);
    return std::ranges::all_of(reach, [&](const Station& station) {
        return (station.kind <= steepest || station.kind == Kind::underground) &&
               channels.near(station.at, station.width / 2 + bank_reach(cell)).size() == 1;
    });
}

/// Whether a road crosses here and is done. One that follows a stream, or soon meets more water, is bridged instead.
bool crosses_once(const RoadSurvey& road, std::size_t probe, double width) {
    constexpr double dry_run = 40;
    const double longest = 3 * width + 2 * road.road->width;
    return std::ranges::all_of(road.wet_runs(), [&](Run wet) {
        const double before = road.along(probe) - road.along(wet.last);
        const double after = road.along(wet.first) - road.along(probe);
        return before <= 0 && after <= 0 ? -before - after <= longest : std::max(before, after) > dry_run;
    });
}

void roof_culvert(River& river, const InChannel& in, const RoadSurvey& road, const Channels& channels,
                  const Heightmap& ground) {
    const double cell = ground.grid().cell();
    const double cover = culvert_cover(in.station.width);
    const Centreline& line = channels.rivers()[in.river];
    const auto under_embankment = [&](std::size_t i) {
        const auto nearest = road.line.nearest(river.stations[i].at);
        // On the skew, one bank comes under the embankment before the line does.
        const double skew = std::abs(dot(line.heading(i), road.probes[nearest.place.segment].heading));
        const double off_top = nearest.distance - road.road->width / 2 - cell / 2;
        const double fill =
            in.station.surface + cover - off_top / road.road->side_slope -
            road.road->max_grade *
                std::max(0.0, distance(road.line.point(nearest.place), in.station.at) - in.station.width / 2);
        return off_top - skew * (river.stations[i].width / 2 + cover - room_to_grade(0, cell)) <=
                   0.25 * road.road->side_slope * cover &&
               std::fmax(fill, ground.at_local(river.stations[i].at)) > river.stations[i].surface + least_roof;
    };
    const Run run = stations_round(in, river.stations.size(), under_embankment);
    if (is_plain_reach(river, run, Kind::rapids, channels, cell)) {
        for (std::size_t i = run.first; i <= run.last; ++i) {
            river.stations[i].kind = Kind::underground;
        }
    }
}

void shallow_ford(River& river, const InChannel& in, const RoadSurvey& road, const Channels& channels, double cell) {
    const auto& along = channels.rivers()[in.river].line().along();
    const double spacing = along[in.place.segment + 1] - along[in.place.segment];
    const auto share = [&](std::size_t i) {
        const double off = road.line.nearest(river.stations[i].at).distance - road.road->width / 2 - spacing - cell;
        return smoothstep(2 * river.stations[i].width, 0, off);
    };
    const Run run = stations_round(in, river.stations.size(), [&](std::size_t i) { return share(i) > 0; });
    const Run under_road = stations_round(in, river.stations.size(), [&](std::size_t i) { return share(i) == 1; });
    if (in.station.velocity * in.station.depth / ford_depth > fastest_ford ||
        !is_plain_reach(river, under_road, Kind::open, channels, cell)) {
        return;
    }
    for (std::size_t i = run.first; i <= run.last; ++i) {
        Station& station = river.stations[i];
        resize(station, station.width, mix(station.depth, std::min(station.depth, ford_depth), share(i)));
    }
}

} // namespace

double culvert_cover(double width) {
    constexpr double road_bed = 0.2;
    return Arches(width).deck + road_bed;
}

void fit_rivers_to_roads(std::span<River> rivers, const Land& land) {
    std::vector<Road> roads;
    std::ranges::copy_if(land.settings.places.roads, std::back_inserter(roads),
                         [](const Road& road) { return road.planned && road.crossing != CrossingKind::bridge; });
    if (roads.empty()) {
        return;
    }
    const OpenWater water(rivers, land.waters);
    const double cell = land.grid().cell();
    for (const RoadSurvey& road : water.survey(roads)) {
        for (const auto& [probe, in] : water.intersections(road)) {
            if (in.station.kind > Kind::rapids) {
                continue;
            }
            if (road.road->crossing == CrossingKind::ford) {
                shallow_ford(rivers[in.river], in, road, water.channels(), cell);
            } else if ((road.road->crossing || in.station.width <= widest_default_culvert) &&
                       crosses_once(road, probe, in.station.width)) {
                roof_culvert(rivers[in.river], in, road, water.channels(), land.waters.bed());
            }
        }
    }
}

} // namespace headwater
