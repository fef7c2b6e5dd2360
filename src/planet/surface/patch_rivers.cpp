#include "planet/surface/patch_rivers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/centreline.hpp"
#include "headwater/solve.hpp"
#include "planet/surface/surface.hpp"
#include "water/ledges.hpp"

namespace headwater {
namespace {

/// A narrower channel may pass between the samples.
constexpr double fewest_cells_across = 3;

/// Millimetres keep the file readable; rounding up keeps each floor.
double rounded_up(double value, double parts = 1000) { return std::max(1.0, std::ceil(value * parts)) / parts; }

/// An unbroken part of a channel, in and round a patch.
struct Passing {
    std::size_t river = 0;
    std::span<const ChannelArc* const> arcs;
    River solved;
    std::vector<double> along; ///< Of each station, in its valley's gauges.

    [[nodiscard]] bool has_source() const { return arcs.front()->controls.first; }
    [[nodiscard]] bool has_mouth() const { return arcs.back()->controls.last; }
};

class RiverClipper {
  public:
    RiverClipper(const PlanetSurface& surface, const PatchFrame& frame)
        : surface_(&surface), frame_(&frame), sampler_(surface), radius_(surface.continents->settings.radius),
          map_{frame.grid.origin(), frame.grid.origin() + frame.grid.local_bounds().high} {}

    [[nodiscard]] std::vector<River> rivers() && {
        for (const auto& [river, arcs] : sampler_.channels_in(ball_round_map())) {
            add_passings(river, arcs);
        }
        require_fine_cells();
        for (Passing& passing : passings_) {
            set_mouth(passing);
        }
        for (Passing& passing : passings_) {
            set_discharges(passing);
            mark_kinds(passing.solved);
            passing.solved.spline = decimate(passing.solved.stations);
        }
        std::vector<River> rivers(passings_.size());
        std::ranges::transform(passings_, rivers.begin(), [](Passing& passing) { return std::move(passing.solved); });
        return rivers;
    }

  private:
    [[nodiscard]] Vec2 on_map(Vec3 position) const { return frame_->map_point(unit(position)); }
    [[nodiscard]] double off_map(Vec2 point) const { return distance(point, map_.clamp(point)); }

    [[nodiscard]] Ball ball_round_map() const {
        Ball ball{frame_->direction(mix(map_.low, map_.high, 0.5)) * radius_};
        for (const Vec2 corner : {map_.low, map_.high, Vec2{map_.low.x, map_.high.y}, Vec2{map_.high.x, map_.low.y}}) {
            ball.radius = std::max(ball.radius, 1.05 * length(frame_->direction(corner) * radius_ - ball.centre));
        }
        return ball;
    }

    /// The most map metres that a true one takes there.
    [[nodiscard]] double greatest_stretch(Vec2 point) const {
        const auto [x, y] = frame_->axes(point);
        const double mean = (dot(x, x) + dot(y, y)) / 2;
        return 1 / std::sqrt(mean - length(Vec2{(dot(x, x) - dot(y, y)) / 2, dot(x, y)}));
    }

    void add_passings(std::size_t river, std::span<const ChannelArc* const> arcs) {
        const auto matters = [&](const ChannelArc* arc) {
            const Vec2 middle = on_map(arc->shape.point(0.5));
            return off_map(middle) <
                   (arc->corridor + arc->shape.radius()) * 1.05 * greatest_stretch(map_.clamp(middle));
        };
        const std::string& name = surface_->continents->courses[river].name;
        int count = 0;
        for (auto first = std::ranges::find_if(arcs, matters); first != arcs.end();) {
            auto end = first + 1;
            while (end != arcs.end() && (*end)->number == (*(end - 1))->number + 1 && matters(*end)) {
                ++end;
            }
            Passing& passing = passings_.emplace_back(Passing{.river = river, .arcs = {first, end}});
            passing.solved.name = ++count == 1 ? name : fmt::format("{}-part-{}", name, count);
            add_stations(passing);
            first = std::find_if(end, arcs.end(), matters);
        }
    }

    /// Map metres from a station to the water's edge. The face's shear skews the way there, so it is searched for.
    [[nodiscard]] double to_edge(const Station& station, Vec2 outward, double half_width,
                                 std::span<const ChannelArc* const> arcs) const {
        const auto [x, y] = frame_->axes(station.at);
        double metres = half_width / length(x * outward.x + y * outward.y);
        for (int step = 0; step < 6; ++step) {
            const Vec3 up = frame_->direction(station.at + outward * metres);
            if (const auto beside = locate(arcs, up * radius_, up)) {
                // Where the way leads downstream, the station's level meets the bank higher up.
                const double climb = std::max(0.0, station.surface - beside->half.level) / beside->half.rise;
                metres *= (beside->half.half_width + std::min(climb, beside->half.half_width / 2)) / beside->offset;
            }
        }
        return metres;
    }

    void add_station(Passing& passing, std::size_t arc, double t) const {
        const ChannelArc& own = *passing.arcs[arc];
        const ChannelPoint point = own.controls.at(t);
        const Vec2 at = on_map(point.at);
        const Vec2 heading = unit(on_map(point.at + unit(own.shape.tangent(t)) * (point.width() / 100)) - at);
        Station station{.at = at,
                        .surface = point.level(),
                        .depth = rounded_up(point.depth()),
                        .velocity = rounded_up(point.velocity, 1e4),
                        .corridor = rounded_up(1.05 * point.corridor * greatest_stretch(at) + frame_->grid.cell(), 10)};
        const std::size_t from = arc - std::min<std::size_t>(arc, 3);
        const auto near = passing.arcs.subspan(from, std::min(arc + 4, passing.arcs.size()) - from);
        station.width =
            rounded_up(2 * std::max(to_edge(station, left_of(heading), point.halves[0].half_width, near),
                                    to_edge(station, left_of(heading) * -1, point.halves[1].half_width, near)));
        station.corridor = std::min(station.corridor, widest_corridor(station.width) - 0.1);
        const auto add = [&](Vec2 offset, double rise) {
            Station& added = passing.solved.stations.emplace_back(station);
            added.at = Vec2{std::round((at.x + offset.x) * 1000), std::round((at.y + offset.y) * 1000)} / 1000;
            added.surface += rise;
            passing.along.push_back(point.along);
        };
        // A round end is an ellipse on the map. Where that is longer than it is wide, the line runs on into it.
        const auto run_on = [&](double way) {
            const double metres = to_edge(station, heading * way, point.width() / 2, near) - station.width / 2;
            const int steps = metres > 0.5 ? static_cast<int>(std::ceil(metres / longest_step())) : 0;
            for (int i = 1; i <= steps; ++i) {
                const double step = way > 0 ? i : i - steps - 1;
                add(heading * (metres * step / steps), -1e-6 * step);
            }
        };
        if (own.controls.first && t == 0) {
            run_on(-1);
        }
        add({}, 0);
        if (own.controls.last && t == 1 &&
            surface_->continents->courses[passing.river].mouth.into == Mouth::Into::end) {
            run_on(1);
        }
    }

    [[nodiscard]] double longest_step() const { return 0.95 * std::max(10.0, 2 * frame_->grid.cell()); }

    /// Each arc is divided alone, so that neighbouring patches have the same stations.
    void add_stations(Passing& passing) const {
        for (std::size_t i = 0; i < passing.arcs.size(); ++i) {
            const Arc& arc = passing.arcs[i]->shape;
            const auto pace = [&](double t) {
                return 100 * distance(on_map(arc.point(t)), on_map(arc.point(t + 0.01)));
            };
            const double width = passing.arcs[i]->controls.points[1].width();
            const auto steps =
                static_cast<int>(std::ceil(std::max(pace(0), pace(0.99)) / std::min(longest_step(), width / 3)));
            for (int step = 0; step < steps; ++step) {
                add_station(passing, i, static_cast<double>(step) / steps);
            }
        }
        add_station(passing, passing.arcs.size() - 1, 1);
    }

    /// A flat world widens such a river, but a patch's heights are the planet's.
    void require_fine_cells() const {
        double narrowest = std::numeric_limits<double>::infinity();
        std::string name;
        for (const Passing& passing : passings_) {
            if (const double width = std::ranges::min(passing.solved.stations, {}, &Station::width).width;
                width < narrowest) {
                narrowest = width;
                name = surface_->continents->courses[passing.river].name;
            }
        }
        if (narrowest < fewest_cells_across * frame_->grid.cell()) {
            throw InputError(
                fmt::format("river '{}' is {:.1f} m wide in this patch, and cells of {:.3g} m are too coarse "
                            "to hold it. Set cell_size to {:.2g} or less, or bake with --only ground",
                            name, narrowest, frame_->grid.cell(), 0.9 * narrowest / fewest_cells_across));
        }
    }

    void set_mouth(Passing& passing) const {
        const Valley& valley = surface_->valleys[passing.river];
        passing.solved.mouth = {Mouth::Into::edge, {}};
        if (passing.has_mouth() && !valley.trunk) {
            passing.solved.mouth = surface_->continents->courses[passing.river].mouth;
        }
        for (const Passing& trunk : passings_) {
            // The margin leaves out a junction at the very end of what is drawn, which is well off the map.
            if (passing.has_mouth() && valley.trunk == trunk.river && trunk.along.front() + 0.5 < valley.joins_at &&
                (valley.joins_at < trunk.along.back() - 0.5 || trunk.has_mouth())) {
                passing.solved.mouth = {Mouth::Into::river, trunk.solved.name};
            }
        }
    }

    /// A tributary's flow comes in at the station after its end.
    void set_discharges(Passing& passing) const {
        const Valley& valley = surface_->valleys[passing.river];
        auto& stations = passing.solved.stations;
        const Centreline line(passing.solved, {});
        std::vector<double> flows(stations.size());
        std::ranges::transform(passing.along, flows.begin(),
                               [&](double along) { return valley.place_at(along).knot.own_discharge; });
        for (const Join& join : valley.joins) {
            auto below =
                static_cast<std::size_t>(std::ranges::lower_bound(passing.along, join.along) - passing.along.begin());
            for (const Passing& other : passings_) {
                if (other.river == join.tributary && other.solved.mouth.name == passing.solved.name) {
                    below = line.junction_station(other.solved.stations.back().at);
                }
            }
            for (; below < flows.size(); ++below) {
                flows[below] += join.discharge;
            }
        }
        for (std::size_t i = 0; i < stations.size(); ++i) {
            stations[i].discharge = rounded_up(flows[i], 1e6);
        }
    }

    void mark_kinds(River& river) const {
        auto& stations = river.stations;
        for (std::size_t i = 0; i < stations.size(); ++i) {
            const Station& above = stations[i > 0 ? i - 1 : 0];
            const Station& below = stations[std::min(i + 1, stations.size() - 1)];
            if (off_map(stations[i].at) > stations[i].width / 2) {
                stations[i].kind = Kind::overrun;
            } else if (above.surface - below.surface > rapids_slope * distance(above.at, below.at)) {
                stations[i].kind = Kind::rapids;
            }
        }
    }

    const PlanetSurface* surface_;
    const PatchFrame* frame_;
    SurfaceSampler sampler_;
    double radius_;
    Box map_; ///< Through the outermost samples.
    std::vector<Passing> passings_;
};

} // namespace

std::vector<River> rivers_in_patch(const PlanetSurface& surface, const PatchFrame& frame) {
    return RiverClipper(surface, frame).rivers();
}

} // namespace headwater
