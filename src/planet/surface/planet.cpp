#include "headwater/planet.hpp"

#include <algorithm>
#include <utility>

#include "core/hydraulics.hpp"
#include "core/parallel.hpp"
#include "planet/surface/surface.hpp"
#include "water/ledges.hpp"

namespace headwater {
namespace {

/// A station about every cell, and one wherever a tributary ends.
std::vector<double> station_places(const Valley& valley, double cell) {
    std::vector<double> places{0};
    const std::vector<double> metres = valley.metres();
    double since = 0;
    for (std::size_t i = 1; i + 2 < metres.size(); ++i) {
        if (metres[i + 1] - since > 1.2 * cell) {
            places.push_back(valley.knots[i].along);
            since = metres[i];
        }
    }
    for (const Join& join : valley.joins) {
        places.push_back(join.along);
    }
    places.push_back(valley.knots.back().along);
    std::ranges::sort(places);
    places.erase(std::ranges::unique(places).begin(), places.end());
    return places;
}

PlanetRiver river_in(const Valley& valley, const RiverCourse& course, double cell) {
    PlanetRiver river{course.name, course.mouth, {}};
    const PlanetChannel channel(valley);
    auto next = valley.joins.begin();
    Join joined;
    // A disk's river may be shorter than a cell.
    const double drawn_step = length(course.nodes[1].at - course.nodes[0].at) * length(valley.knots[0].at);
    for (const double along : station_places(valley, course.drawn > 0 ? std::min(cell, 4 * drawn_step) : cell)) {
        for (; next != valley.joins.end() && next->along <= along; ++next) {
            joined.discharge += next->discharge;
            joined.catchment += next->catchment;
        }
        const ChannelPoint point = channel.at(along);
        const Knot knot = valley.place_at(along).knot;
        river.stations.push_back({unit(point.at), point.level(), point.width(), point.depth(), point.velocity,
                                  knot.own_discharge + joined.discharge, knot.own_catchment + joined.catchment});
    }
    return river;
}

} // namespace

struct Planet::Parts {
    PlanetSurface surface;
    std::vector<PlanetRiver> rivers;
};

Planet::Planet(std::shared_ptr<const Continents> continents, const Context& context) {
    const auto parts = std::make_shared<Parts>();
    const std::vector<RiverCourse>& courses = continents->courses;
    const double cell = mean_cell(continents->settings.radius, continents->size);
    std::vector<Valley>& valleys = parts->surface.valleys = lay_valleys(*continents, context);
    grade_valleys(valleys, *continents, context);
    parts->surface.index =
        index_of(valleys, [](const Knot& knot) { return std::max(knot.reach, channel_reach(knot)); });
    parts->rivers.resize(valleys.size());
    parallel_for(valleys.size(), [&](std::size_t i) { parts->rivers[i] = river_in(valleys[i], courses[i], cell); });
    parts->surface.continents = std::move(continents);
    parts_ = parts;
}

const Continents& Planet::continents() const { return *parts_->surface.continents; }

const std::vector<PlanetRiver>& Planet::rivers() const { return parts_->rivers; }

const PlanetSurface& Planet::surface() const { return parts_->surface; }

void Planet::heights(std::span<const Vec3> directions, std::span<float> heights) const {
    SurfaceSampler(surface()).sample(directions, heights);
}

Reading Planet::at(LatLon point) const {
    const Vec3 up = direction_of(point);
    const Vec3 position = up * continents().settings.radius;
    SurfaceSampler sampler(surface());
    float height = 0;
    sampler.sample({&up, 1}, {&height, 1});
    Reading reading{.height = height};
    Vec3 flow;
    // Where channels share their water, the trunk comes first and has the say.
    for (const auto& channel : sampler.channels_in({position})) {
        if (const auto beside = locate(channel.arcs, position, up); beside && beside->beyond() < 0) {
            const double speed = shown_speed(beside->foot.velocity, beside->foot.slope > rapids_slope);
            flow =
                beside->heading * (fastest_share * speed * flow_profile(beside->offset, 2 * beside->half.half_width));
            reading.level = beside->half.level;
            break;
        }
    }
    if (!reading.level && height < 0) {
        reading.level = 0;
    }
    if (reading.level.value_or(height) <= height) {
        return {.height = height};
    }
    // The longitude also says where east is at a pole.
    const Vec3 east = direction_of(LatLon{0, point.longitude + 90});
    reading.depth = reading.level.value_or(height) - height;
    reading.flow = {dot(flow, east), dot(flow, cross(up, east))};
    return reading;
}

} // namespace headwater
