#include "engines/curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"

namespace headwater {
namespace {

/// The share by which a width may differ from the straight line between two points' widths.
constexpr double width_tolerance = 0.05;
/// Metres. A segment is not cut shorter than this.
constexpr double shortest_segment = 0.04;
/// Longer segments are cut untried, which keeps the cost in proportion to the length.
constexpr double most_stations_a_segment = 48;
/// A Catmull-Rom segment turns back once a neighbour's step is five times its own.
constexpr double greatest_step_ratio = 4.9;

Vec3 on_water(const Station& station) { return lifted(station.at, station.surface); }

Vec3 curve_at(const CurvePoint& a, const CurvePoint& b, double t) {
    const double u = 1 - t;
    return a.at + (b.at - a.at) * (t * t * (3 - 2 * t)) + a.tangent * (t * u * u) - b.tangent * (t * t * u);
}

double harmonic_mean(double a, double b) { return a * b > 0 ? 2 * a * b / (a + b) : 0; }

/// The line through a reach's stations, by a fractional index.
class StationLine {
  public:
    explicit StationLine(std::span<const Station> stations) : stations_(stations), bows_(stations.size()) {
        for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
            const Vec2 step = stations[i + 1].at - stations[i].at;
            // A sixth, where an arc would need an eighth.
            const double bow = (std::abs(cross(step, heading(i))) + std::abs(cross(step, heading(i + 1)))) / 6;
            bows_[i] = std::max(0.0, bow - spline_tolerance);
        }
    }

    [[nodiscard]] CurvePoint point(double index) const {
        const std::size_t i = std::min(static_cast<std::size_t>(index), stations_.size() - 2);
        const double t = index - static_cast<double>(i);
        const Station& a = stations_[i];
        const Station& b = stations_[i + 1];
        const bool between = t > 0 && t < 1;
        return {.at = t < 1 ? on_water(a) + (on_water(b) - on_water(a)) * t : on_water(b),
                .tangent = lifted(between ? unit(b.at - a.at) : heading(static_cast<std::size_t>(index)), 0),
                .width = mix(a.width, b.width, t),
                .depth = mix(a.depth, b.depth, t),
                .velocity = mix(a.velocity, b.velocity, t),
                .kind = t < 1 ? a.kind : b.kind,
                .station = index};
    }

    /// The farthest that a segment of a curve strays from the line.
    [[nodiscard]] double stray(const CurvePoint& a, const CurvePoint& b) const {
        const auto first = static_cast<std::size_t>(std::max(0.0, a.station - 1));
        const std::size_t last = std::min(static_cast<std::size_t>(b.station) + 2, stations_.size() - 1);
        const int probes = 8 + 4 * static_cast<int>(b.station - a.station);
        double farthest = 0;
        for (int probe = 0; probe <= probes; ++probe) {
            const Vec3 at = curve_at(a, b, 1.0 * probe / probes);
            double nearest = std::numeric_limits<double>::infinity();
            for (std::size_t i = first; i < last; ++i) {
                nearest = std::min(nearest, off_segment(i, at));
            }
            farthest = std::max(farthest, nearest);
        }
        return farthest;
    }

    struct Misfit {
        double station = 0;
        double width = 0; ///< In tolerances, from the straight line between two points' widths.
    };

    /// The station between two points that fits them worst, or else their middle; and the worst width of any.
    [[nodiscard]] Misfit worst_between(const CurvePoint& a, const CurvePoint& b) const {
        const std::size_t first = static_cast<std::size_t>(a.station) + 1;
        double total = 0;
        Vec2 previous = a.at.plan();
        std::vector<double> along;
        for (std::size_t i = first; static_cast<double>(i) < b.station; ++i) {
            total += distance(std::exchange(previous, stations_[i].at), stations_[i].at);
            along.push_back(total);
        }
        total += distance(previous, b.at.plan());
        Misfit worst{.station = (a.station + b.station) / 2};
        double highest = -1;
        for (std::size_t i = 0; i < along.size(); ++i) {
            const Station& station = stations_[first + i];
            const double t = along[i] / total;
            const double place = length(on_water(station) - (a.at + (b.at - a.at) * t)) / spline_tolerance;
            const double width = std::abs(mix(a.width, b.width, t) / station.width - 1) / width_tolerance;
            // The middle wins a near tie, so that a smooth bend is halved.
            if (const double score = std::max(place, width) + t * (1 - t); score > highest) {
                highest = score;
                worst.station = static_cast<double>(first + i);
            }
            worst.width = std::max(worst.width, width);
        }
        return worst;
    }

  private:
    /// That of the circle through a station and its neighbours.
    [[nodiscard]] Vec2 heading(std::size_t i) const {
        const Vec2 in = stations_[i].at - stations_[std::max<std::size_t>(i, 1) - 1].at;
        const Vec2 out = stations_[std::min(i + 1, stations_.size() - 1)].at - stations_[i].at;
        return in == Vec2{} || out == Vec2{} ? unit(in + out) : unit(unit(in) * length(out) + unit(out) * length(in));
    }

    [[nodiscard]] double off_segment(std::size_t i, Vec3 at) const {
        const Vec3 from = on_water(stations_[i]);
        const Vec3 step = on_water(stations_[i + 1]) - from;
        const Vec3 off = at - from - step * std::clamp(dot(at - from, step) / dot(step, step), 0.0, 1.0);
        return length(Vec2{std::max(0.0, length(off.plan()) - bows_[i]), off.z});
    }

    std::span<const Station> stations_;
    std::vector<double> bows_; ///< How much more than the tolerance a smooth curve must bow out from each segment.
};

/// No tangent is over twice the step on either side, so the curve can neither climb nor loop.
void set_own_tangents(EngineCurve& curve) {
    for (std::size_t i = 0; i < curve.size(); ++i) {
        const std::size_t before = std::max<std::size_t>(i, 1) - 1;
        const std::size_t after = std::min(i, curve.size() - 2);
        const Vec3 in = curve[before + 1].at - curve[before].at;
        const Vec3 out = curve[after + 1].at - curve[after].at;
        curve[i].tangent = lifted(curve[i].tangent.plan() * harmonic_mean(length(in.plan()), length(out.plan())),
                                  harmonic_mean(in.z, out.z));
    }
}

/// Moves points up or down until no segment drops so much less than its neighbour that it would climb.
void ease_drops(EngineCurve& curve) {
    constexpr double eased_ratio = 4;
    constexpr double no_drop = 1e-7;
    constexpr int most_sweeps = 200;
    bool moved = true;
    for (int sweep = 0; moved && sweep < most_sweeps; ++sweep) {
        moved = false;
        for (std::size_t step = 1; step + 1 < curve.size(); ++step) {
            const std::size_t i = sweep % 2 == 0 ? step : curve.size() - 1 - step;
            const double above = curve[i - 1].at.z - curve[i].at.z;
            const double below = curve[i].at.z - curve[i + 1].at.z;
            if (std::max(above, below) > greatest_step_ratio * std::min(above, below) + no_drop) {
                curve[i].at.z =
                    curve[i - 1].at.z - (above + below) * (above > below ? eased_ratio : 1) / (eased_ratio + 1);
                moved = true;
            }
        }
    }
}

void set_catmull_rom_tangents(EngineCurve& curve) {
    for (std::size_t i = 0; i < curve.size(); ++i) {
        curve[i].tangent =
            (curve[std::min(i + 1, curve.size() - 1)].at - curve[std::max<std::size_t>(i, 1) - 1].at) * 0.5;
    }
}

bool dwarfs_neighbour(const EngineCurve& curve, std::size_t i) {
    const auto run = [&](std::size_t from) { return distance(curve[from].at.plan(), curve[from + 1].at.plan()); };
    return run(i) >
           greatest_step_ratio * std::min(run(std::max<std::size_t>(i, 1) - 1), run(std::min(i + 1, curve.size() - 2)));
}

/// Where a segment needs another point, if it does.
std::optional<double> cut_in(const StationLine& line, const EngineCurve& curve, std::size_t i, Tangents tangents) {
    const CurvePoint& a = curve[i];
    const CurvePoint& b = curve[i + 1];
    const double middle =
        b.station - a.station >= 2 ? std::round((a.station + b.station) / 2) : (a.station + b.station) / 2;
    if (b.station - a.station <= 1 && length(b.at - a.at) < 2 * shortest_segment) {
        return std::nullopt;
    }
    if (tangents == Tangents::catmull_rom && dwarfs_neighbour(curve, i)) {
        return middle;
    }
    const StationLine::Misfit worst = line.worst_between(a, b);
    if (const double span = b.station - a.station; span > most_stations_a_segment) {
        return std::round(std::clamp(worst.station, a.station + span / 4, b.station - span / 4));
    }
    return worst.width > 1 || line.stray(a, b) > spline_tolerance ? std::optional(worst.station) : std::nullopt;
}

/// The most that a segment rises over any point before it.
double climb_in(const CurvePoint& a, const CurvePoint& b) {
    constexpr int probes = 64;
    double lowest = a.at.z;
    double climb = 0;
    for (int probe = 1; probe <= probes; ++probe) {
        const double z = curve_at(a, b, 1.0 * probe / probes).z;
        climb = std::max(climb, z - lowest);
        lowest = std::min(lowest, z);
    }
    return climb;
}

std::optional<Fault> worst_fault_of(const EngineReach& reach, const EngineCurve& curve) {
    constexpr double rounding = 1e-5;
    const StationLine line(reach.stations);
    std::optional<Fault> worst;
    double along = reach.from_source;
    for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
        const double climb = climb_in(curve[i], curve[i + 1]);
        const double stray = line.stray(curve[i], curve[i + 1]);
        const double size = climb > rounding ? climb : stray;
        if ((climb > rounding || stray > spline_tolerance + rounding) && (!worst || size > worst->size)) {
            worst = {reach.river,
                     along,
                     curve[i].at.plan(),
                     size,
                     "m",
                     fmt::format("the engine's curve {} {:.3g} m", climb > rounding ? "climbs" : "leaves the line by",
                                 size)};
        }
        along += distance(curve[i].at.plan(), curve[i + 1].at.plan());
    }
    return worst;
}

} // namespace

EngineCurve fit_curve(const EngineReach& reach, Tangents tangents) {
    const std::vector<Station>& stations = reach.stations;
    const StationLine line(stations);
    const auto hidden_kind = [&](std::size_t i) {
        return stations[i].kind == Kind::lake || stations[i].kind == Kind::underground ? stations[i].kind : Kind::open;
    };
    std::vector<double> chosen;
    for (std::size_t i = 0; i < stations.size(); ++i) {
        if (i == 0 || i + 1 == stations.size() || hidden_kind(i) != hidden_kind(i - 1)) {
            chosen.push_back(static_cast<double>(i));
        }
    }
    EngineCurve curve;
    while (curve.size() < chosen.size()) {
        curve.resize(chosen.size());
        std::ranges::transform(chosen, curve.begin(), [&](double index) { return line.point(index); });
        if (tangents == Tangents::ours) {
            set_own_tangents(curve);
        } else {
            ease_drops(curve);
            set_catmull_rom_tangents(curve);
        }
        for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
            if (const std::optional<double> cut = cut_in(line, curve, i, tangents)) {
                chosen.push_back(*cut);
            }
        }
        std::ranges::sort(chosen);
    }
    return curve;
}

Check check_curves(std::span<const EngineReach> reaches, std::span<const EngineCurve> curves) {
    Check check{
        "curves",
        "The curve that the engine draws through a river's points never climbs, and stays within 10 cm of its line, "
        "except to round a sharp bend between two stations."};
    std::vector<std::optional<Fault>> faults(curves.size());
    parallel_for(curves.size(), [&](std::size_t i) { faults[i] = worst_fault_of(reaches[i], curves[i]); });
    for (std::size_t i = 0; i < curves.size(); ++i) {
        check.looked_at += curves[i].size() - 1;
        if (const std::optional<Fault>& fault = faults[i]) {
            check.faults.push_back(*fault);
        }
    }
    return check;
}

} // namespace headwater
