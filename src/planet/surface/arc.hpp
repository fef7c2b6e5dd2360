#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "core/maths.hpp"
#include "headwater/geometry.hpp"

// Lines on a planet are quadratic B-splines in space, so the cube's edges and corners mean nothing to them.
// A *position* is metres from the planet's centre. A line of n control points has n - 2 arcs, and runs from its first
// point to its last.
namespace headwater {

/// The unit vector to the left of a heading, at a position.
inline Vec3 left_at(Vec3 position, Vec3 heading) { return unit(cross(position, heading)); }

/// The part of a vector that is level where `up` is up.
constexpr Vec3 level_part(Vec3 vector, Vec3 up) { return vector - up * dot(vector, up); }

/// The curvature of the path through three positions, positive for a left turn. A great circle has none.
inline double turn_at(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 turn = level_part(unit(c - b) - unit(b - a), unit(b));
    return std::copysign(2 * length(turn) / (length(b - a) + length(c - b)), dot(turn, cross(b, c - a)));
}

/// Three control points, of a type that has a position `at` and can `add` another with a weight.
template <typename Point> struct Controls {
    std::span<const Point, 3> points;
    bool first = false; ///< The line starts here.
    bool last = false;

    [[nodiscard]] std::array<double, 3> weights(double t) const {
        const double before = square(1 - t) * (first ? 1 : 0.5);
        const double after = square(t) * (last ? 1 : 0.5);
        return {before, 1 - before - after, after};
    }
    [[nodiscard]] Point at(double t) const {
        const auto [before, middle, after] = weights(t);
        Point sum;
        sum.add(points[0], before);
        sum.add(points[1], middle);
        sum.add(points[2], after);
        return sum;
    }
    [[nodiscard]] double value(double Point::* figure, double t) const {
        const auto [before, middle, after] = weights(t);
        return before * (points[0].*figure) + middle * (points[1].*figure) + after * (points[2].*figure);
    }
    /// How fast a figure changes with `t`.
    [[nodiscard]] double rate(double Point::* figure, double t) const {
        return mix((points[1].*figure - points[0].*figure) * (first ? 2 : 1),
                   (points[2].*figure - points[1].*figure) * (last ? 2 : 1), t);
    }
};

/// The shape of one piece of a line, as `t` goes from 0 to 1.
class Arc {
  public:
    struct Foot {
        double t = 0;
        Vec3 gap; ///< From the arc to the position, level.
        double distance = 0;
    };
    /// No foot is nearer or farther than these.
    struct Bounds {
        double least = 0;
        double most = 0;
    };

    template <typename Point> explicit Arc(const Controls<Point>& controls) {
        const Vec3 middle = controls.points[1].at;
        const Vec3 in = (middle - controls.points[0].at) * (controls.first ? 1 : 0.5);
        const Vec3 out = (controls.points[2].at - middle) * (controls.last ? 1 : 0.5);
        start_ = middle - in;
        pace_ = in * 2;
        bend_ = out - in;
        chord_ = in + out;
        // The second term is for the planet's own curve, under which a chord sags.
        slack_ = length(bend_) / 4 + dot(chord_, chord_) / length(start_) / 2;
    }

    [[nodiscard]] Vec3 point(double t) const { return start_ + (pace_ + bend_ * t) * t; }
    [[nodiscard]] Vec3 tangent(double t) const { return pace_ + bend_ * (2 * t); }
    /// The whole arc lies within this of its middle.
    [[nodiscard]] double radius() const { return length(chord_) / 2 + 2 * slack_; }

    /// For all positions within `radius` of `centre`.
    [[nodiscard]] Bounds bounds(Vec3 centre, double radius) const {
        const double metres = length(centre - start_ - chord_ * share_of_chord(centre));
        return {0.98 * (metres - radius) - slack_, metres + radius + slack_};
    }

    /// The nearest place, by Newton's method. A fixed number of steps keeps it continuous.
    [[nodiscard]] Foot foot(Vec3 position, Vec3 up) const {
        double t = share_of_chord(position);
        const double most = length(position - start_ - chord_ * t) + slack_;
        for (int step = 0; step < 2; ++step) {
            const Vec3 gap = position - point(t);
            const Vec3 along = tangent(t);
            const double speed = dot(along, along);
            t = std::clamp(t + dot(gap, along) / std::max(speed - 2 * dot(gap, bend_), 0.3 * speed), 0.0, 1.0);
        }
        const Vec3 gap = level_part(position - point(t), up);
        return {t, gap, std::min(length(gap), most)};
    }

  private:
    [[nodiscard]] double share_of_chord(Vec3 position) const {
        return std::clamp(dot(position - start_, chord_) / dot(chord_, chord_), 0.0, 1.0);
    }

    Vec3 start_;
    Vec3 pace_;
    Vec3 bend_;
    Vec3 chord_;
    double slack_ = 0; ///< How far it may lie from its chord.
};

} // namespace headwater
