#include "water/channels.hpp"

#include <algorithm>
#include <cmath>

#include "core/along.hpp"
#include "core/hydraulics.hpp"
#include "core/maths.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {
namespace {

double speed_at(const Station& station) {
    if (station.kind == Kind::broad || station.kind == Kind::lake) {
        return station.velocity;
    }
    return shown_speed(station.velocity, station.kind == Kind::rapids || station.kind == Kind::fall);
}

double mean_width(std::span<const Centreline> rivers) {
    double sum = 0;
    for (const Centreline& river : rivers) {
        sum += river.widest();
    }
    return sum / static_cast<double>(std::max<std::size_t>(rivers.size(), 1));
}

} // namespace

Channels::Channels(std::span<const Centreline> rivers, double reach)
    : rivers_(rivers), reach_(reach), square_size_(2 * (mean_width(rivers) + reach) + 1) {
    for (std::size_t river = 0; river < rivers.size(); ++river) {
        const auto& points = rivers[river].line().points();
        const auto& stations = rivers[river].river().stations;
        Window last;
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            Box box{points[i], points[i]};
            box.include(points[i + 1]);
            const Window squares =
                squares_under(box.grown(flow_reach * std::max(stations[i].width, stations[i + 1].width) / 2 + reach));
            for_each_sample(squares, [&](int x, int y) {
                if (!last.contains(x, y)) {
                    visits_.push_back({{x, y}, river});
                }
            });
            last = squares;
        }
    }
    std::ranges::sort(visits_);
    visits_.erase(std::ranges::unique(visits_).begin(), visits_.end());
}

Channels::Square Channels::square_of(Vec2 point) const {
    const auto index = [this](double metres) {
        return static_cast<int>(std::floor(std::clamp(metres / square_size_, -1e9, 1e9)));
    };
    return {index(point.x), index(point.y)};
}

Window Channels::squares_under(const Box& box) const {
    const auto [west, south] = square_of(box.low);
    const auto [east, north] = square_of(box.high);
    return {west, south, east - west + 1, north - south + 1};
}

InChannel Channels::locate(Vec2 point, std::size_t river) const {
    const Centreline& line = rivers_[river];
    const auto nearest = line.line().nearest(point);
    const Station station = line.station(nearest.place);
    return {.river = river,
            .place = nearest.place,
            .station = station,
            .along = summable_along(line.line(), nearest.place),
            .offset = std::copysign(nearest.distance, dot(point - station.at, line.left(nearest.place))),
            .beyond = nearest.distance - station.width / 2};
}

std::span<const Channels::Visit> Channels::visits_to(Square square) const {
    return std::ranges::equal_range(visits_, square, {}, &Visit::first);
}

std::vector<InChannel> Channels::near(Vec2 point, double margin, std::optional<std::size_t> besides) const {
    std::vector<InChannel> found;
    for_each_sample(squares_under(Box::around(point, std::max(0.0, margin - reach_))), [&](int x, int y) {
        for (const Visit& visit : visits_to({x, y})) {
            const auto place = std::ranges::lower_bound(found, visit.second, {}, &InChannel::river);
            if (visit.second == besides || (place != found.end() && place->river == visit.second)) {
                continue;
            }
            if (const InChannel in = locate(point, visit.second); in.beyond <= margin) {
                found.insert(place, in);
            }
        }
    });
    return found;
}

Vec2 Channels::flow(Vec2 point) const {
    FlowSum sum;
    for (const Visit& visit : visits_to(square_of(point))) {
        sum.add(rivers_[visit.second], rivers_[visit.second].line().nearest(point));
    }
    return sum.flow();
}

void FlowSum::add(const Centreline& river, const Polyline::Nearest& nearest) {
    const Place place = nearest.place;
    const Station& from = river.river().stations[place.segment];
    const Station& to = river.river().stations[place.segment + 1];
    const double width = mix(from.width, to.width, place.t);
    const double profile = flow_profile(nearest.distance, width);
    if (profile <= 0) {
        return;
    }
    // Where a river ends in another, it gives way to that one's flow.
    const double along = summable_along(river.line(), place);
    const double weight =
        square(profile) * (0.01 + smoothstep(0, 1.5 * width, std::min(along, river.line().length() - along)));
    sum_ -= left_of(river.left(place)) * (mix(speed_at(from), speed_at(to), place.t) * weight);
    total_ += weight;
    strongest_ = std::max(strongest_, profile);
}

Vec2 FlowSum::flow() const { return total_ > 0 ? sum_ * (fastest_share * strongest_ / total_) : Vec2{}; }

} // namespace headwater
