#include "core/polyline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

namespace headwater {
namespace {

constexpr std::size_t segments_per_leaf = 4;

double squared_gap(const Box& box, Vec2 p) {
    const Vec2 gap{std::max(box.low.x, std::min(p.x, box.high.x)) - p.x,
                   std::max(box.low.y, std::min(p.y, box.high.y)) - p.y};
    return dot(gap, gap);
}

double farthest_from(Vec2 centre, std::span<const Vec2> points) {
    double squared = 0;
    for (const Vec2 point : points) {
        squared = std::max(squared, dot(point - centre, point - centre));
    }
    return std::sqrt(squared);
}

} // namespace

double curvature(Vec2 a, Vec2 b, Vec2 c) {
    const double before = distance(a, b);
    const double after = distance(b, c);
    if (before == 0 || after == 0) {
        return 0;
    }
    const double turn = distance((b - a) / before, (c - b) / after);
    return std::copysign(2 * turn / (before + after), cross(b - a, c - b));
}

std::vector<double> distances_along(std::span<const Vec2> points) {
    std::vector<double> along(points.size());
    for (std::size_t i = 1; i < points.size(); ++i) {
        along[i] = along[i - 1] + std::ceil(distance(points[i - 1], points[i]) * 0x1p32) * 0x1p-32;
    }
    return along;
}

Vec2 heading_at(std::span<const Vec2> points, std::size_t i) {
    return unit(points[std::min(i + 1, points.size() - 1)] - points[i > 0 ? i - 1 : 0]);
}

Polyline::Polyline(std::vector<Vec2> points)
    : points_(std::move(points)), along_(distances_along(points_)),
      leaves_(std::bit_ceil(points_.size() / segments_per_leaf + 1)), boxes_(2 * leaves_) {
    for (std::size_t segment = 0; segment + 1 < points_.size(); ++segment) {
        Box& leaf = boxes_[leaves_ + segment / segments_per_leaf];
        leaf.include(points_[segment]);
        leaf.include(points_[segment + 1]);
    }
    for (std::size_t node = 2 * leaves_ - 1; node > 1; --node) {
        if (const Box box = boxes_[node]; box.low.x <= box.high.x) {
            boxes_[node / 2].include(box.low);
            boxes_[node / 2].include(box.high);
        }
    }
}

Place Polyline::place_at(double metres) const {
    const auto after = std::upper_bound(along_.begin() + 1, along_.end() - 1, metres);
    const auto segment = static_cast<std::size_t>(after - along_.begin()) - 1;
    const double span = along_[segment + 1] - along_[segment];
    return {segment, span > 0 ? std::clamp((metres - along_[segment]) / span, 0.0, 1.0) : 0.0};
}

// Nearer boxes go first, and `visit` may shrink the radius as it goes.
template <typename Visit> void Polyline::search(Vec2 p, const double& squared_radius, const Visit& visit) const {
    struct Pending {
        std::size_t node;
        double squared_gap;
    };
    std::array<Pending, std::numeric_limits<std::size_t>::digits> pending; // NOLINT(*-member-init): a stack.
    std::size_t count = 0;
    pending[count++] = {1, squared_gap(boxes_[1], p)};
    while (count > 0) {
        auto [node, squared] = pending[--count];
        while (node < leaves_ && !(squared > squared_radius)) {
            const double left = squared_gap(boxes_[2 * node], p);
            const double right = squared_gap(boxes_[2 * node + 1], p);
            node = 2 * node + static_cast<std::size_t>(right < left);
            squared = std::min(left, right);
            pending[count] = {node ^ 1U, std::max(left, right)};
            count += static_cast<std::size_t>(!(pending[count].squared_gap > squared_radius));
        }
        if (squared > squared_radius) {
            continue;
        }
        const std::size_t first = (node - leaves_) * segments_per_leaf;
        for (std::size_t i = first; i < std::min(first + segments_per_leaf, points_.size() - 1); ++i) {
            const Place place{i, nearest_share(points_[i], points_[i + 1], p)};
            const Vec2 gap = point(place) - p;
            if (dot(gap, gap) <= squared_radius) {
                visit(place, dot(gap, gap));
            }
        }
    }
}

Polyline::Nearest Polyline::nearest(Vec2 p) const {
    double least = std::numeric_limits<double>::infinity();
    Place best;
    search(p, least, [&](Place place, double squared) {
        if (squared < least || place.segment < best.segment) {
            least = squared;
            best = place;
        }
    });
    return {best, std::sqrt(least)};
}

Polyline::Nearest Polyline::nearest(Vec2 p, std::span<const std::size_t> segments) const {
    double least = std::numeric_limits<double>::infinity();
    Place best;
    for (const std::size_t i : segments) {
        const Place place{i, nearest_share(points_[i], points_[i + 1], p)};
        if (const Vec2 gap = point(place) - p; dot(gap, gap) < least) {
            least = dot(gap, gap);
            best = place;
        }
    }
    return {best, std::sqrt(least)};
}

std::vector<std::size_t> Polyline::may_be_nearest(Vec2 centre, double radius) const {
    return segments_within(centre, nearest(centre).distance + 2 * radius + 1e-6);
}

// Calls `visit(first segment, end)`. Depth first, and the earlier half first, so they come in order.
template <typename Visit> void Polyline::for_each_leaf_within(Vec2 p, double radius, const Visit& visit) const {
    for (std::size_t node = 1; node > 0;) {
        const bool reached = !(squared_gap(boxes_[node], p) > radius * radius);
        if (reached && node < leaves_) {
            node *= 2;
            continue;
        }
        if (reached) {
            const std::size_t first = (node - leaves_) * segments_per_leaf;
            visit(first, std::min(first + segments_per_leaf, points_.size() - 1));
        }
        node >>= std::countr_one(node);
        node += node > 0 ? 1 : 0;
    }
}

std::vector<std::size_t> Polyline::segments_within(Vec2 p, double radius) const {
    std::vector<std::size_t> segments;
    segments.reserve(8 * segments_per_leaf);
    for_each_leaf_within(p, radius, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            const Vec2 gap = point({i, nearest_share(points_[i], points_[i + 1], p)}) - p;
            if (dot(gap, gap) <= radius * radius) {
                segments.push_back(i);
            }
        }
    });
    return segments;
}

std::vector<std::size_t> Polyline::points_within(Vec2 p, double radius) const {
    std::vector<std::size_t> found;
    found.reserve(16 * segments_per_leaf);
    const auto add = [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            if (dot(points_[i] - p, points_[i] - p) <= radius * radius) {
                found.push_back(i);
            }
        }
    };
    for_each_leaf_within(p, radius, add);
    add(points_.size() - 1, points_.size());
    return found;
}

bool Polyline::runs_straight_past(std::size_t first, std::size_t count, double margin, double least_cosine) const {
    const auto some = std::span(points_).subspan(first, std::min(count, points_.size() - first));
    const Vec2 middle = some[some.size() / 2];
    const auto near = segments_within(middle, farthest_from(middle, some) + margin + 1e-6);
    if (near.empty() || near.back() - near.front() + 1 != near.size()) {
        return false;
    }
    const Vec2 heading = unit(points_[near.back() + 1] - points_[near.front()]);
    return std::ranges::all_of(near, [&](std::size_t i) {
        return dot(points_[i + 1] - points_[i], heading) > least_cosine * (along_[i + 1] - along_[i]);
    });
}

bool Polyline::comes_within(Vec2 p, double radius) const {
    double squared_radius = radius * radius;
    search(p, squared_radius, [&](Place /*place*/, double /*squared*/) { squared_radius = -1; });
    return squared_radius < 0;
}

std::optional<Polyline::Crossing> Polyline::crossing(std::size_t segment, const Polyline& other,
                                                     std::size_t other_segment) const {
    const Vec2 step = points_[segment + 1] - points_[segment];
    const Vec2 other_step = other.points_[other_segment + 1] - other.points_[other_segment];
    const Vec2 gap = other.points_[other_segment] - points_[segment];
    const double area = cross(step, other_step);
    if (area == 0) {
        return std::nullopt;
    }
    const double t = cross(gap, other_step) / area;
    const double u = cross(gap, step) / area;
    return t >= 0 && t <= 1 && u >= 0 && u <= 1 ? std::optional(Crossing{{segment, t}, {other_segment, u}})
                                                : std::nullopt;
}

std::optional<Polyline::Crossing> Polyline::first_loop(std::size_t start) const {
    constexpr std::size_t stride = 12;
    for (std::size_t i = start; i + 3 < points_.size(); ++i) {
        if ((i - start) % stride == 0 && runs_straight_past(i, stride + 1, 0, 0.1)) {
            i += stride - 1;
            continue;
        }
        const auto near = segments_within(point({i, 0.5}), along_[i + 1] - along_[i]);
        for (auto j = near.rbegin(); j != near.rend() && *j > i + 1; ++j) {
            if (const auto found = crossing(i, *this, *j)) {
                return found;
            }
        }
    }
    return std::nullopt;
}

std::vector<Polyline::Crossing> Polyline::crossings(const Polyline& other) const {
    std::vector<Crossing> all;
    for (std::size_t i = 0; i + 1 < points_.size() && bounds().overlaps(other.bounds()); ++i) {
        for (const std::size_t j : other.segments_within(point({i, 0.5}), along_[i + 1] - along_[i])) {
            if (const auto found = crossing(i, other, j)) {
                all.push_back(*found);
            }
        }
    }
    return all;
}

} // namespace headwater
