#include "core/centreline.hpp"

#include <algorithm>
#include <cmath>

namespace headwater {
namespace {

std::vector<Vec2> points_of(const River& river, Vec2 origin) {
    std::vector<Vec2> points;
    points.reserve(river.stations.size());
    for (const Station& station : river.stations) {
        points.push_back(station.at - origin);
    }
    return points;
}

} // namespace

std::vector<double> distances_along(const River& river) { return distances_along(points_of(river, {})); }

Centreline::Centreline(const River& river, Vec2 origin) : river_(&river), line_(points_of(river, origin)) {
    headings_.reserve(river.stations.size());
    for (const Station& station : river.stations) {
        headings_.push_back(heading_at(line_.points(), headings_.size()));
        widest_ = std::max(widest_, station.width);
        widest_corridor_ = std::max(widest_corridor_, station.corridor);
    }
}

Station Centreline::station(Place place) const {
    const Station& a = river_->stations[place.segment];
    const Station& b = river_->stations[place.segment + 1];
    const double t = place.t;
    return {.at = line_.point(place),
            .surface = mix(a.surface, b.surface, t),
            .width = mix(a.width, b.width, t),
            .depth = mix(a.depth, b.depth, t),
            .velocity = mix(a.velocity, b.velocity, t),
            .discharge = mix(a.discharge, b.discharge, t),
            .corridor = mix(a.corridor, b.corridor, t),
            .kind = std::max(t < 1 ? a.kind : Kind::open, t > 0 ? b.kind : Kind::open)};
}

Vec2 Centreline::left(Place place) const {
    return left_of(unit(mix(headings_[place.segment], headings_[place.segment + 1], place.t)));
}

std::vector<Place> Centreline::every(double metres) const {
    const auto& along = line_.along();
    std::vector<Place> places;
    for (std::size_t i = 0; i + 1 < along.size(); ++i) {
        const int parts = std::max(1, static_cast<int>(std::ceil((along[i + 1] - along[i]) / metres)));
        for (int part = 0; part < parts; ++part) {
            places.push_back({i, static_cast<double>(part) / parts});
        }
    }
    places.push_back({along.size() - 2, 1});
    return places;
}

std::size_t Centreline::junction_station(Vec2 point) const {
    const Place place = line_.nearest(point).place;
    return line_.along(place) < river_->stations.front().width / 2 ? 0 : place.segment + 1;
}

std::vector<std::size_t> Centreline::covering(Vec2 point, double margin) const {
    std::vector<std::size_t> among = line_.segments_within(point, widest_corridor_ + margin);
    std::erase_if(among, [&](std::size_t i) {
        const Vec2 gap = point - line_.point({i, nearest_share(line_.points()[i], line_.points()[i + 1], point)});
        const double reach = std::max(river_->stations[i].corridor, river_->stations[i + 1].corridor) + margin;
        return dot(gap, gap) > reach * reach;
    });
    return among;
}

double Centreline::room(Vec2 point, std::span<const std::size_t> segments, std::size_t likeliest) const {
    double most = std::max(0.0, room(point, likeliest));
    for (const std::size_t segment : segments) {
        // No place on a segment is nearer than its first point, less its length.
        const Vec2 gap = point - line_.points()[segment];
        const double farthest = std::max(river_->stations[segment].corridor, river_->stations[segment + 1].corridor) -
                                most + line_.along()[segment + 1] - line_.along()[segment] + 1e-3;
        if (farthest > 0 && dot(gap, gap) < farthest * farthest) {
            most = std::max(most, room(point, segment));
        }
    }
    return most;
}

std::vector<Centreline> centrelines_of(const Solution& solution) {
    std::vector<Centreline> lines;
    lines.reserve(solution.rivers.size());
    for (const River& river : solution.rivers) {
        lines.emplace_back(river, solution.origin);
    }
    return lines;
}

} // namespace headwater
