#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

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

struct Vertex {
    Vec3 at; ///< A local point (see `Grid`) and its height.
    Vec3 normal{0, 0, 1};
    Vec2 uv;            ///< In metres, except on spray.
    Vec2 flow;          ///< Metres a second, east and north.
    double depth = 0;   ///< Metres of water under it.
    double foam = 0;    ///< From 0, clear, to 1, white.
    double opacity = 1; ///< Of curtains and spray.

    friend bool operator==(const Vertex&, const Vertex&) = default;
};

/// Anticlockwise, seen from the front.
using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;

    friend bool operator==(const Mesh&, const Mesh&) = default;
};

} // namespace headwater
