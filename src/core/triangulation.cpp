#include "core/triangulation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/random.hpp"

namespace headwater {
namespace {

using Index = Triangulation::Index;

constexpr Index next(Index side) { return side % 3 == 2 ? side - 2 : side + 1; }
constexpr Index previous(Index side) { return side % 3 == 0 ? side + 2 : side - 1; }
template <typename Number> int sign(Number value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

// Each determinant is first taken in doubles. If their rounding leaves its sign in doubt, it is small enough to be
// exact in 64 bits, however far its terms overflow on the way.
constexpr double rounding = 0x1p-48;

template <typename Number> std::array<Number, 2> offset(LatticePoint to, LatticePoint from) {
    return {static_cast<Number>(to.x - from.x), static_cast<Number>(to.y - from.y)};
}
template <typename Number> Number area(std::array<Number, 2> a, std::array<Number, 2> b) {
    return a[0] * b[1] - a[1] * b[0];
}
template <typename Number> Number norm(std::array<Number, 2> a) { return a[0] * a[0] + a[1] * a[1]; }

template <typename Number> Number circle_determinant(const std::array<LatticePoint, 4>& points) {
    const auto a = offset<Number>(points[0], points[3]);
    const auto b = offset<Number>(points[1], points[3]);
    const auto c = offset<Number>(points[2], points[3]);
    return norm(a) * area(b, c) + norm(b) * area(c, a) + norm(c) * area(a, b);
}

/// Whether the last point lies in the circle through the first three, which run anticlockwise.
bool in_circle(const std::array<LatticePoint, 4>& points) {
    const auto size = [&](std::size_t i) { return norm(offset<double>(points.at(i), points[3])); };
    const double doubt = rounding * 3 * square(std::max({size(0), size(1), size(2)}));
    const auto rough = circle_determinant<double>(points);
    if (std::abs(rough) > doubt || doubt > 0x1p61) {
        return rough > doubt; // So vast a triangle is never water, and may stay as it is.
    }
    const auto exact = static_cast<std::int64_t>(circle_determinant<std::uint64_t>(points));
    // On the circle, the diagonal goes through the least of the four points.
    return exact != 0 ? exact > 0 : std::min(points[2], points[3]) < std::min(points[0], points[1]);
}

std::uint64_t spread_bits(std::uint64_t bits) {
    bits = (bits | bits << 16U) & 0x0000FFFF0000FFFFU;
    bits = (bits | bits << 8U) & 0x00FF00FF00FF00FFU;
    bits = (bits | bits << 4U) & 0x0F0F0F0F0F0F0F0FU;
    bits = (bits | bits << 2U) & 0x3333333333333333U;
    return (bits | bits << 1U) & 0x5555555555555555U;
}

/// Random rounds of growing size keep the flips few, and a Z curve in each round keeps the searches short.
std::vector<Index> insertion_order(std::span<const LatticePoint> points, LatticePoint low, std::int64_t extent) {
    const int shift = std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(extent))) - 28);
    std::vector<std::pair<std::uint64_t, Index>> keyed;
    keyed.reserve(points.size());
    for (Index i = 0; i < points.size(); ++i) {
        const auto round = static_cast<std::uint64_t>(32 - std::countr_zero(stir(0, i)) / 2);
        const auto [x, y] = offset<std::uint64_t>(points[i], low);
        keyed.emplace_back(round << 56U | spread_bits(x >> shift) << 1U | spread_bits(y >> shift), i);
    }
    std::ranges::sort(keyed);
    std::vector<Index> order(points.size());
    std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
    return order;
}

} // namespace

Triangulation::Triangulation(std::vector<LatticePoint> points) : points_(std::move(points)) {
    LatticePoint low = points_.empty() ? LatticePoint{} : points_.front();
    LatticePoint high = low;
    for (const LatticePoint point : points_) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    const std::int64_t extent = std::max(high.x - low.x, high.y - low.y) + 1;
    const std::vector<Index> order = insertion_order(points_, low, extent);
    const auto count = static_cast<Index>(points_.size());
    points_.insert(points_.end(), {{low.x - 2 * extent, low.y - 2 * extent},
                                   {low.x + 8 * extent, low.y - 2 * extent},
                                   {low.x - 2 * extent, low.y + 8 * extent}});
    starts_ = {count, count + 1, count + 2};
    starts_.reserve(6 * points_.size());
    twins_.assign(6 * std::size_t{count} + 3, none);
    fixed_.assign(twins_.size(), false);
    leaving_.assign(points_.size(), 0);
    Index triangle = 0;
    for (const Index point : order) {
        triangle = locate(point, triangle);
        insert(point, triangle);
    }
}

int Triangulation::turn(Index a, Index b, Index c) const {
    const auto first = offset<double>(points_[b], points_[a]);
    const auto second = offset<double>(points_[c], points_[a]);
    const double rough = area(first, second);
    if (std::abs(rough) > rounding * (norm(first) + norm(second))) {
        return sign(rough);
    }
    return sign(static_cast<std::int64_t>(
        area(offset<std::uint64_t>(points_[b], points_[a]), offset<std::uint64_t>(points_[c], points_[a]))));
}

Index Triangulation::locate(Index point, Index triangle) const {
    for (Index side = 3 * triangle, passed = 0; passed < 3;) {
        if (turn(starts_[side], starts_[next(side)], point) < 0) {
            side = twins_[side];
            triangle = side / 3;
            passed = 0;
        }
        side = next(side);
        ++passed;
    }
    return triangle;
}

void Triangulation::set_corner(Index side, Index point) {
    starts_[side] = point;
    leaving_[point] = side;
}

void Triangulation::link(Index side, Index twin, bool fixed) {
    twins_[side] = twin;
    fixed_[side] = fixed;
    if (twin != none) {
        twins_[twin] = side;
        fixed_[twin] = fixed;
    }
}

/// A point on a side leaves a triangle with no area, which the first flip removes.
void Triangulation::insert(Index point, Index triangle) {
    const std::array<Index, 3> old = corners(triangle);
    const std::array<Index, 3> outside{twins_[3 * triangle], twins_[3 * triangle + 1], twins_[3 * triangle + 2]};
    const auto end = static_cast<Index>(starts_.size());
    const std::array<Index, 3> bases{3 * triangle, end, end + 3};
    starts_.resize(starts_.size() + 6);
    for (std::size_t k = 0; k < 3; ++k) {
        const Index base = bases.at(k);
        set_corner(base, old.at(k));
        set_corner(base + 1, old.at((k + 1) % 3));
        set_corner(base + 2, point);
        link(base, outside.at(k), false);
        link(base + 1, bases.at((k + 1) % 3) + 2, false);
        pending_.push_back(base);
    }
    while (!pending_.empty()) {
        const Index side = pending_.back();
        pending_.pop_back();
        if (should_flip(side)) {
            const Index twin = twins_[side];
            flip(side);
            pending_.insert(pending_.end(), {side, next(twin)});
        }
    }
}

bool Triangulation::should_flip(Index side) const {
    return twins_[side] != none && !fixed_[side] &&
           in_circle({points_[starts_[side]], points_[starts_[next(side)]], points_[starts_[previous(side)]],
                      points_[starts_[previous(twins_[side])]]});
}

/// Afterwards `side` and the one after its old twin are those that face the corner that `side` faced.
void Triangulation::flip(Index side) {
    const Index twin = twins_[side];
    const Index a = starts_[side];
    const Index b = starts_[twin];
    const Index near = starts_[previous(side)];
    const Index far = starts_[previous(twin)];
    const Index beyond_near = twins_[previous(side)];
    const Index beyond_far = twins_[previous(twin)];
    const bool near_fixed = fixed_[previous(side)];
    const bool far_fixed = fixed_[previous(twin)];
    set_corner(side, far);
    set_corner(twin, near);
    leaving_[a] = next(twin);
    leaving_[b] = next(side);
    link(side, beyond_far, far_fixed);
    link(twin, beyond_near, near_fixed);
    link(previous(side), previous(twin), false);
}

Index Triangulation::side_between(Index from, Index to) const {
    Index side = leaving_[from];
    while (starts_[next(side)] != to) {
        side = twins_[previous(side)];
    }
    return side;
}

Index Triangulation::walk(Index from, Index to, std::vector<Line>& crossed) const {
    Index side = leaving_[from];
    while (turn(from, starts_[next(side)], to) < 0 || turn(from, starts_[previous(side)], to) >= 0) {
        side = twins_[previous(side)];
    }
    if (turn(from, starts_[next(side)], to) == 0) {
        return starts_[next(side)];
    }
    for (side = next(side); !fixed_[side];) {
        crossed.push_back({starts_[side], starts_[next(side)]});
        const Index twin = twins_[side];
        const int hand = turn(from, to, starts_[previous(twin)]);
        if (hand == 0) {
            return starts_[previous(twin)];
        }
        side = hand > 0 ? next(twin) : previous(twin);
    }
    return none;
}

/// Sloan's method: flip the crossed sides whenever they can be, then mend the triangles that this made.
void Triangulation::clear_way(Line line, std::vector<Line> crossed) {
    // The three outermost points have no closed fan to search.
    const auto side_of = [this](Line ends) {
        return side_between(std::min(ends[0], ends[1]), std::max(ends[0], ends[1]));
    };
    const auto other_diagonal = [this](Index side) {
        return Line{starts_[previous(side)], starts_[previous(twins_[side])]};
    };
    const auto parts = [this](Line a, Line b) { return turn(a[0], a[1], b[0]) * turn(a[0], a[1], b[1]) < 0; };
    std::vector<Line> made;
    for (std::size_t i = 0; i < crossed.size(); ++i) {
        Line diagonal = crossed[i];
        if (const Index side = side_of(diagonal); parts(other_diagonal(side), diagonal)) {
            diagonal = other_diagonal(side);
            flip(side);
        }
        (parts(line, diagonal) ? crossed : made).push_back(diagonal);
    }
    const Index kept = side_of(line);
    link(kept, twins_[kept], true);
    for (bool changed = true; std::exchange(changed, false);) {
        for (Line& diagonal : made) {
            if (const Index side = side_of(diagonal); should_flip(side)) {
                diagonal = other_diagonal(side);
                flip(side);
                changed = true;
            }
        }
    }
}

void Triangulation::fix(Index from, Index to) {
    while (from != to) {
        std::vector<Line> crossed;
        const Index reached = walk(from, to, crossed);
        if (reached == none) {
            return;
        }
        clear_way({from, reached}, std::move(crossed));
        from = reached;
    }
}

} // namespace headwater
