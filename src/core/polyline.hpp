#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

/// A place on a polyline: `t` of the way from point `segment` to the next.
struct Place {
    std::size_t segment = 0;
    double t = 0;
};

/// The share of the way from `a` to `b` that is nearest to `p`.
inline double nearest_share(Vec2 a, Vec2 b, Vec2 p) {
    const double span = dot(b - a, b - a);
    // With no branch, since which end is nearer cannot be foreseen.
    const double share = dot(p - a, b - a) / std::max(span, std::numeric_limits<double>::min());
    return std::min(std::max(share, 0.0), 1.0);
}

/// The signed curvature of the path a, b, c, positive for a left turn. It keeps growing up to a full reversal.
[[nodiscard]] double curvature(Vec2 a, Vec2 b, Vec2 c);

/// Metres from the first point to each. They are summed exactly, so the distance between two points does not depend
/// on the line before them.
[[nodiscard]] std::vector<double> distances_along(std::span<const Vec2> points);

/// The unit direction of a line at one of its points.
[[nodiscard]] Vec2 heading_at(std::span<const Vec2> points, std::size_t i);

/// A line of two or more points, indexed for queries by distance.
class Polyline {
  public:
    struct Nearest {
        Place place;
        double distance = 0;
    };
    struct Crossing {
        Place first;
        Place second;
    };

    explicit Polyline(std::vector<Vec2> points);

    friend bool operator==(const Polyline& a, const Polyline& b) { return a.points_ == b.points_; }

    [[nodiscard]] const std::vector<Vec2>& points() const { return points_; }
    [[nodiscard]] const std::vector<double>& along() const { return along_; }
    [[nodiscard]] double length() const { return along_.back(); }
    [[nodiscard]] const Box& bounds() const { return boxes_[1]; }

    [[nodiscard]] Vec2 point(Place place) const {
        return mix(points_[place.segment], points_[place.segment + 1], place.t);
    }
    [[nodiscard]] double along(Place place) const {
        return mix(along_[place.segment], along_[place.segment + 1], place.t);
    }
    /// The place this many metres from the start, or the nearer end.
    [[nodiscard]] Place place_at(double metres) const;

    /// Of equally near places, the first.
    [[nodiscard]] Nearest nearest(Vec2 p) const;
    /// The same, if it is known to lie on one of these segments, which are in order.
    [[nodiscard]] Nearest nearest(Vec2 p, std::span<const std::size_t> segments) const;
    /// In order, segments among which lies the nearest to any point of a disc.
    [[nodiscard]] std::vector<std::size_t> may_be_nearest(Vec2 centre, double radius) const;
    /// The segments that come within `radius` of `p`, in order.
    [[nodiscard]] std::vector<std::size_t> segments_within(Vec2 p, double radius) const;
    /// The points that do, likewise.
    [[nodiscard]] std::vector<std::size_t> points_within(Vec2 p, double radius) const;
    [[nodiscard]] bool comes_within(Vec2 p, double radius) const;
    /// True only if all of the line within `margin` of `count` points from `first` is one stretch, whose headings
    /// all have more than this cosine to its chord.
    [[nodiscard]] bool runs_straight_past(std::size_t first, std::size_t count, double margin,
                                          double least_cosine) const;
    /// The first segment from `start` on that a later one crosses, and the last of those that cross it.
    [[nodiscard]] std::optional<Crossing> first_loop(std::size_t start = 0) const;

    /// Every place where this line, `first`, crosses another.
    [[nodiscard]] std::vector<Crossing> crossings(const Polyline& other) const;

  private:
    [[nodiscard]] std::optional<Crossing> crossing(std::size_t segment, const Polyline& other,
                                                   std::size_t other_segment) const;
    template <typename Visit> void for_each_leaf_within(Vec2 p, double radius, const Visit& visit) const;
    template <typename Visit> void search(Vec2 p, const double& squared_radius, const Visit& visit) const;

    std::vector<Vec2> points_;
    std::vector<double> along_;
    std::size_t leaves_;
    std::vector<Box> boxes_; ///< A complete binary tree over runs of segments; the root is at 1.
};

} // namespace headwater
