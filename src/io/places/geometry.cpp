#include "io/places/geometry.hpp"

#include <ogr_api.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include "io/gdal_access.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

Geometry curve_through(std::span<const Vec2> points, OGRwkbGeometryType type) {
    Geometry curve(OGR_G_CreateGeometry(type));
    for (const Vec2 point : points) {
        OGR_G_AddPoint_2D(curve.get(), point.x, point.y);
    }
    return curve;
}

std::vector<Vec3> vertices_of(OGRGeometryH curve) {
    const bool raised = OGR_G_Is3D(curve) != 0;
    std::vector<Vec3> points(static_cast<std::size_t>(OGR_G_GetPointCount(curve)));
    for (int i = 0; Vec3 & point : points) {
        OGR_G_GetPoint(curve, i++, &point.x, &point.y, &point.z);
        point.z = raised ? point.z : std::numeric_limits<double>::quiet_NaN();
    }
    return points;
}

Polygon polygon_from(OGRGeometryH geometry) {
    Polygon polygon;
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i) {
        Ring ring = in_plan(vertices_of(OGR_G_GetGeometryRef(geometry, i)));
        if ((signed_area(ring) < 0) == (i == 0)) {
            std::ranges::reverse(ring);
        }
        if (ring.size() > 1 && ring.front() == ring.back()) {
            ring.pop_back();
        }
        if (i == 0) {
            polygon.outline = std::move(ring);
        } else if (ring.size() >= 3) {
            polygon.holes.push_back(std::move(ring));
        }
    }
    return polygon;
}

} // namespace

void DestroyGeometry::operator()(void* geometry) const { OGR_G_DestroyGeometry(geometry); }

Geometry line_geometry(std::span<const Vec2> points) { return curve_through(points, wkbLineString); }

Geometry polygon_geometry(const Polygon& polygon) {
    Geometry geometry(OGR_G_CreateGeometry(wkbPolygon));
    OGR_G_AddGeometryDirectly(geometry.get(), curve_through(polygon.outline, wkbLinearRing).release());
    for (const Ring& hole : polygon.holes) {
        OGR_G_AddGeometryDirectly(geometry.get(), curve_through(hole, wkbLinearRing).release());
    }
    OGR_G_CloseRings(geometry.get());
    return geometry;
}

GeometryParts parts_of(void* geometry) {
    GeometryParts parts;
    if (geometry == nullptr) {
        return parts;
    }
    const Geometry straight(OGR_G_GetLinearGeometry(geometry, 0, nullptr));
    std::vector<OGRGeometryH> pending{straight.get()};
    while (!pending.empty()) {
        OGRGeometryH part = pending.back();
        pending.pop_back();
        if (part == nullptr || OGR_G_IsEmpty(part) != 0) {
            continue;
        }
        const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(part));
        if (type == wkbPoint) {
            parts.points.push_back(vertices_of(part).front());
        } else if (type == wkbLineString) {
            parts.lines.push_back(vertices_of(part));
        } else if (type == wkbPolygon || type == wkbTriangle) {
            parts.polygons.push_back(polygon_from(part));
        } else {
            for (int i = OGR_G_GetGeometryCount(part) - 1; i >= 0; --i) {
                pending.push_back(OGR_G_GetGeometryRef(part, i));
            }
        }
    }
    return parts;
}

std::vector<Vec2> in_plan(std::span<const Vec3> points) {
    std::vector<Vec2> plan(points.size());
    std::ranges::transform(points, plan.begin(), &Vec3::plan);
    return plan;
}

std::vector<Polygon> sound_polygons(const Polygon& polygon) {
    if (polygon.outline.size() < 3) {
        return {};
    }
    const GdalScope gdal;
    const Geometry mended(OGR_G_MakeValid(polygon_geometry(polygon).get()));
    return parts_of(mended.get()).polygons;
}

Ring ring_with_slack(const Ring& ring, double slack) {
    const GdalScope gdal;
    const Geometry wider(OGR_G_Buffer(polygon_geometry({ring, {}}).get(), slack, /*nQuadSegs=*/2));
    const Geometry simpler(wider ? OGR_G_SimplifyPreserveTopology(wider.get(), 0.9 * slack) : nullptr);
    const std::vector<Polygon> parts = parts_of(simpler.get()).polygons;
    return parts.size() == 1 ? parts.front().outline : ring;
}

std::vector<Ring> rings_round(std::span<const Vec2> line, double reach) {
    constexpr int sides_a_quarter_turn = 4;
    const GdalScope gdal;
    std::vector<Ring> rings;
    std::vector pending{line};
    while (!pending.empty()) {
        const std::span<const Vec2> piece = pending.back();
        pending.pop_back();
        const Geometry strip(OGR_G_Buffer(line_geometry(piece).get(), reach, sides_a_quarter_turn));
        const std::vector<Polygon> parts = parts_of(strip.get()).polygons;
        if (piece.size() > 2 && std::ranges::any_of(parts, [](const Polygon& part) { return !part.holes.empty(); })) {
            pending.insert(pending.end(), {piece.subspan(piece.size() / 2), piece.first(piece.size() / 2 + 1)});
        } else {
            std::ranges::transform(parts, std::back_inserter(rings), &Polygon::outline);
        }
    }
    return rings;
}

} // namespace headwater
