#include "water/lake_shape.hpp"

#include <algorithm>
#include <cmath>

namespace headwater {
namespace {

/// Calls `visit(a, b)` for each side of the outline and of the islands, in local points.
template <typename Visit> void for_each_side(const Lake& lake, Vec2 origin, const Visit& visit) {
    const auto walk = [&](const Ring& ring) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            visit(ring[i] - origin, ring[(i + 1) % ring.size()] - origin);
        }
    };
    walk(lake.outline);
    std::ranges::for_each(lake.islands, walk);
}

bool encloses(const Polyline& ring, Vec2 point) {
    bool inside = false;
    const auto& points = ring.points();
    for (std::size_t i = 0; ring.bounds().contains(point) && i + 1 < points.size(); ++i) {
        const Vec2 a = points[i];
        const Vec2 b = points[i + 1];
        if ((a.y > point.y) != (b.y > point.y) && mix(a.x, b.x, (point.y - a.y) / (b.y - a.y)) > point.x) {
            inside = !inside;
        }
    }
    return inside;
}

} // namespace

double signed_area(const Ring& ring) {
    double twice = 0;
    for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
        twice += cross(ring[i] - ring[0], ring[i + 1] - ring[0]);
    }
    return twice / 2;
}

std::vector<Vec2> shore_of(const Lake& lake, Vec2 origin, double spacing) {
    std::vector<Vec2> points;
    for_each_side(lake, origin, [&](Vec2 a, Vec2 b) {
        const int parts = static_cast<int>(std::ceil(distance(a, b) / spacing));
        for (int part = 0; part < parts; ++part) {
            points.push_back(mix(a, b, static_cast<double>(part) / parts));
        }
    });
    return points;
}

LakeShape::LakeShape(const Lake& lake, Vec2 origin) : lake_(&lake), rings_{closed_line(lake.outline, origin)} {
    for (const Ring& island : lake.islands) {
        rings_.push_back(closed_line(island, origin));
    }
}

bool LakeShape::near(Vec2 point, double within) const {
    if (!rings_.front().bounds().grown(within).contains(point)) {
        return false;
    }
    const auto beside = [&](const Polyline& ring) { return ring.comes_within(point, within); };
    return std::ranges::any_of(rings_, beside) ||
           std::ranges::count_if(rings_, [&](const Polyline& ring) { return encloses(ring, point); }) % 2 == 1;
}

} // namespace headwater
