#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "headwater/mesh.hpp"
#include "verify/water/flaws.hpp"

namespace headwater::water_checks {

/// Vertices this many metres apart, or less, are one.
inline constexpr double weld_distance = 0.001;

/// Whether a point is finite, and near enough to be part of any map.
[[nodiscard]] bool is_sane(Vec3 local);

/// All chunks of a surface, joined by position, and what joining them showed.
struct Welded {
    explicit Welded(std::span<const Mesh> chunks);

    [[nodiscard]] std::array<Vec3, 3> corners(std::size_t triangle) const {
        return {points[triangles[triangle][0]], points[triangles[triangle][1]], points[triangles[triangle][2]]};
    }

    std::vector<Vec3> points;
    std::vector<Triangle> triangles;  ///< As written, without the broken ones.
    std::vector<std::uint32_t> one;   ///< For each point, the first that it is welded to.
    std::vector<std::uint32_t> sheet; ///< For each triangle; the same for those that edges connect.
    std::size_t edges = 0;
    std::vector<std::array<std::uint32_t, 2>> rim; ///< The edges with one triangle, which is on their left.

    std::vector<Flaw> broken;      ///< Triangles with a corner that is missing or not sane; each of size 1.
    std::vector<Flaw> near_misses; ///< Welded vertices that are neither equal nor joined by an edge, with the gap.
    std::vector<Flaw> crowded;     ///< Edges with over two triangles, with their length.
    std::vector<Flaw> creased;     ///< Edges whose two triangles face opposite ways, with their length.
    /// The triangles cover their own bounds many times over, as scrambled indices do. Probing them would take hours.
    bool tangled = false;
};

/// Where a vertical line meets the surface.
struct Hit {
    std::uint32_t point = 0;
    std::uint32_t triangle = 0;
    double height = 0;
};

/// Each meeting of an upward triangle with the vertical through one of these local points. A point on an edge meets
/// just one of its triangles. A tangled surface gives none.
[[nodiscard]] std::vector<Hit> probe(const Welded& surface, std::span<const Vec2> points);

} // namespace headwater::water_checks
