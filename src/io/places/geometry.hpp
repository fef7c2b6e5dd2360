#pragma once

#include <memory>
#include <span>
#include <vector>

#include "headwater/geometry.hpp"

// Between Headwater's shapes and OGR's, whose calls do the work on polygons.
namespace headwater {

struct DestroyGeometry {
    void operator()(void* geometry) const;
};
/// Owns an `OGRGeometryH`.
using Geometry = std::unique_ptr<void, DestroyGeometry>;

[[nodiscard]] Geometry line_geometry(std::span<const Vec2> points);
[[nodiscard]] Geometry polygon_geometry(const Polygon& polygon);

/// What a geometry consists of. A point that has no height has a z of NaN.
struct GeometryParts {
    std::vector<Vec3> points;
    std::vector<std::vector<Vec3>> lines;
    std::vector<Polygon> polygons; ///< Outlines run anticlockwise, and holes clockwise.
};
/// `geometry` is an `OGRGeometryH`, or null. Curves become lines.
[[nodiscard]] GeometryParts parts_of(void* geometry);

[[nodiscard]] std::vector<Vec2> in_plan(std::span<const Vec3> points);

/// The polygon itself if it is sound; otherwise the sound ones that cover the same ground, which may be none.
[[nodiscard]] std::vector<Polygon> sound_polygons(const Polygon& polygon);

/// Few points, anticlockwise, that enclose a ring and lie within twice `slack` of it.
[[nodiscard]] Ring ring_with_slack(const Ring& ring, double slack);

/// Rings that together cover what lies within `reach` of a line, and not the ground inside its loops.
[[nodiscard]] std::vector<Ring> rings_round(std::span<const Vec2> line, double reach);

} // namespace headwater
