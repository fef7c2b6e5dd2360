#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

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
