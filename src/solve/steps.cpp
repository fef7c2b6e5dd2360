#include "solve/steps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/maths.hpp"
#include "core/series.hpp"
#include "headwater/water.hpp"
#include "solve/channel.hpp"
#include "solve/lips.hpp"
#include "water/ledges.hpp"

namespace headwater {
namespace {

constexpr double pool_slope = 0.01;
/// In metres. A lower ledge is left as a slope, and no face is shorter in plan.
constexpr double least_ledge = 0.12;
/// The face is this share of the water's throw long, so that a curtain clears it.
constexpr double face_share = 0.4;
/// The share of a drop that it scours from the pool under it, and the most metres.
constexpr double scour_share = 0.5;
constexpr double deepest_scour = 3;
/// Metres. A cliff that would be cut deeper keeps its own face, and the water slides down that.
constexpr double deepest_cut = 5;
/// Metres in plan. Stations are at most 10 m apart.
constexpr double longest_bare_face = 9.9;
constexpr double lip_depth_share = 0.8;
constexpr double plunge_widening = 0.5;

Station station_at(const Centreline& river, double along) {
    Station station = river.station(river.line().place_at(along));
    station.at = Vec2{std::round(station.at.x * 1000), std::round(station.at.y * 1000)} / 1000;
    station.discharge = std::ceil(station.discharge * 1e6 - 1e-3) / 1e6;
    resize(station, station.width, station.depth);
    return station;
}

/// Builds the stepped stations from the smooth ones, from source to mouth.
class Stepper {
  public:
    Stepper(const Centreline& smooth, std::span<const double> elbow_room) : smooth_(&smooth), elbow_room_(elbow_room) {}

    /// One ledge at `lip`, and its pool down to `end`, where the smooth surface is met again.
    void step(double lip, double end) {
        Station top = station_at(*smooth_, lip);
        const double tail = station_at(*smooth_, end).surface;
        const double drop = top.surface - tail - pool_slope * (end - lip);
        if (drop < 1.2 * least_ledge || end - lip < 4 * least_ledge) {
            return;
        }
        resize(top, top.width, top.depth * lip_depth_share);
        const double thrown = throw_of(top, drop);
        const auto pool_level = [&](double place) { return tail + pool_slope * (end - place); };
        double foot = lip + std::clamp(face_share * thrown, least_ledge, std::min(0.9 * drop, (end - lip) / 3));
        while (station_at(*smooth_, foot).surface - pool_level(foot) > deepest_cut && foot + 3 * least_ledge < end) {
            foot += least_ledge;
        }
        copy_until(lip);
        add(lip, top);
        for (; next_ < along().size() && along()[next_] < foot - least_ledge; ++next_) {
            const double place = along()[next_];
            Station station = station_at(*smooth_, place);
            station.surface =
                std::min(station.surface, mix(top.surface, pool_level(foot), (place - lip) / (foot - lip)));
            if (place > lip + least_ledge && foot - lip > std::min(thrown, longest_bare_face)) {
                add(place, station);
            }
        }
        const double landing = std::clamp(lip + thrown, foot, mix(foot, end, 0.5));
        std::vector<double> places{foot};
        for (; next_ < along().size() && along()[next_] < end - least_ledge; ++next_) {
            if (along()[next_] > foot + least_ledge && std::abs(along()[next_] - landing) > least_ledge) {
                places.push_back(along()[next_]);
            }
        }
        if (drop >= waterfall_height && landing > foot + least_ledge) {
            places.insert(std::ranges::upper_bound(places, landing), landing);
        }
        for (const double place : places) {
            Station station = station_at(*smooth_, place);
            station.surface = std::min(station.surface, pool_level(place));
            const double scour = std::min(scour_share * drop, deepest_scour) * smoothstep(end, landing, place);
            resize(station, station.width, station.depth + scour);
            add(place, station);
        }
        add(end, station_at(*smooth_, end));
    }

    [[nodiscard]] std::pair<std::vector<Station>, std::vector<double>> finish() {
        copy_until(std::numeric_limits<double>::infinity());
        return {std::move(stations_), std::move(rooms_)};
    }

  private:
    [[nodiscard]] const std::vector<double>& along() const { return smooth_->line().along(); }

    void copy_until(double limit) {
        for (; next_ < along().size() && along()[next_] < limit - least_ledge; ++next_) {
            if (along()[next_] > last_ + least_ledge) {
                stations_.push_back(smooth_->river().stations[next_]);
                rooms_.push_back(elbow_room_[next_]);
            }
        }
    }

    /// A lip replaces the end of the pool above it.
    void add(double place, Station station) {
        if (std::exchange(last_, place) == place) {
            stations_.pop_back();
            rooms_.pop_back();
        }
        station.kind = Kind::rapids;
        stations_.push_back(station);
        rooms_.push_back(interpolate(elbow_room_, along(), place));
    }

    const Centreline* smooth_;
    std::span<const double> elbow_room_;
    std::size_t next_ = 0; ///< The first smooth station that is neither used nor passed.
    double last_ = -1;     ///< Where the last new station lies.
    std::vector<Station> stations_;
    std::vector<double> rooms_;
};

/// Marks a fall, and rounds the water out under it as far as the next lip allows.
void make_waterfall(std::span<Station> stations, std::span<const double> along, std::span<const double> elbow_room,
                    Run face, double next_lip) {
    const Station lip = stations[face.first];
    const double foot = along[face.last];
    const double landing = along[face.first] + throw_of(lip, lip.surface - stations[face.last].surface);
    const double end = std::min(std::max(landing, foot) + 1.2 * lip.width, next_lip);
    for (std::size_t i = face.first; (i <= face.last || along[i] < end) && stations[i].kind <= Kind::fall; ++i) {
        Station& station = stations[i];
        station.kind = Kind::fall;
        if (i >= face.last && end > foot) {
            const double round = std::sqrt(std::max(0.0, 1 - square(mix(-0.8, 1, (along[i] - foot) / (end - foot)))));
            const double wanted = plunge_widening * std::min(station.width, end - foot) * round;
            resize(station, station.width + std::clamp(2 * elbow_room[i], 0.0, wanted), station.depth);
        }
        if (i + 1 == stations.size()) {
            break;
        }
    }
}

void mark_kinds(River& river, std::span<const double> elbow_room) {
    auto& stations = river.stations;
    const std::vector<double> along = distances_along(river);
    for (Station& station : stations) {
        station.kind = station.kind == Kind::fall ? Kind::rapids : station.kind;
    }
    const std::vector<Run> faces = faces_of(stations, along);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const auto face = std::span(stations).subspan(faces[i].first, faces[i].last - faces[i].first + 1);
        if (face.front().surface - face.back().surface >= waterfall_height &&
            std::ranges::max(face, {}, &Station::kind).kind <= Kind::fall) {
            make_waterfall(stations, along, elbow_room, faces[i],
                           i + 1 < faces.size() ? along[faces[i + 1].first] : along.back());
        }
    }
    // The tail of a plunge pool may be all that is left of some rapids.
    for (const Run run : runs_where(stations.size(), [&](std::size_t i) { return stations[i].kind == Kind::rapids; })) {
        if (stations[run.first].surface - stations[run.last].surface <
            0.6 * pool_slope * (along[run.last] - along[run.first])) {
            for (std::size_t i = run.first; i <= run.last; ++i) {
                stations[i].kind = Kind::open;
            }
        }
    }
}

} // namespace

void cut_steps(River& river, std::span<const double> elbow_room, const SolveSettings& settings) {
    const Centreline smooth(river, {});
    const auto& stations = river.stations;
    const auto steep = [&](std::size_t i) {
        const Kind kind = std::max(stations[i].kind, stations[i + 1].kind);
        return (kind == Kind::rapids || kind == Kind::fall) && std::max(elbow_room[i], elbow_room[i + 1]) >= 0;
    };
    Stepper stepper(smooth, elbow_room);
    for (const Run run : runs_where(stations.size() - 1, steep)) {
        const std::vector<double> lips = lips_along(smooth, {run.first, run.last + 1}, settings);
        for (std::size_t i = 0; i + 1 < lips.size(); ++i) {
            stepper.step(lips[i], lips[i + 1]);
        }
    }
    auto [stepped, rooms] = stepper.finish();
    river.stations = std::move(stepped);
    mark_kinds(river, rooms);
}

} // namespace headwater
