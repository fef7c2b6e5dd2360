#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace headwater {

/// A point or a direction in plan: x is east, y is north, in metres.
struct Vec2 {
    double x = 0;
    double y = 0;

    friend constexpr bool operator==(Vec2, Vec2) = default;
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Vec2 operator/(Vec2 a, double divisor) { return {a.x / divisor, a.y / divisor}; }
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
/// Positive when `b` points to the left of `a`.
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr Vec2 left_of(Vec2 direction) { return {-direction.y, direction.x}; }
constexpr Vec2 mix(Vec2 a, Vec2 b, double t) { return a + (b - a) * t; }
constexpr double mix(double a, double b, double t) { return a + (b - a) * t; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline double distance(Vec2 a, Vec2 b) { return length(b - a); }

/// The zero vector stays zero.
inline Vec2 unit(Vec2 a) {
    const double size = length(a);
    return size > 0 ? a / size : a;
}

/// x is east, y is north and z is up, in metres.
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    [[nodiscard]] constexpr Vec2 plan() const { return {x, y}; }
    friend constexpr bool operator==(Vec3, Vec3) = default;
    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
};

constexpr Vec3 lifted(Vec2 plan, double z) { return {plan.x, plan.y, z}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }

/// The zero vector becomes straight up.
inline Vec3 unit(Vec3 a) {
    const double size = length(a);
    return size > 0 ? a * (1 / size) : Vec3{0, 0, 1};
}

using Ring = std::vector<Vec2>; ///< Its last point does not repeat its first.

struct Polygon {
    Ring outline;
    std::vector<Ring> holes;

    friend bool operator==(const Polygon&, const Polygon&) = default;
};

/// An axis-aligned rectangle; empty until it includes a point.
struct Box {
    Vec2 low{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    Vec2 high{-std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};

    [[nodiscard]] static constexpr Box around(Vec2 centre, double radius) { return Box{centre, centre}.grown(radius); }
    constexpr void include(Vec2 p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
    [[nodiscard]] constexpr Box grown(double margin) const {
        return {low - Vec2{margin, margin}, high + Vec2{margin, margin}};
    }
    [[nodiscard]] constexpr bool contains(Vec2 p) const {
        return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
    }
    [[nodiscard]] constexpr bool overlaps(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
    }
    /// The point of the box nearest to `p`.
    [[nodiscard]] constexpr Vec2 clamp(Vec2 p) const {
        return {std::clamp(p.x, low.x, high.x), std::clamp(p.y, low.y, high.y)};
    }
};

} // namespace headwater
