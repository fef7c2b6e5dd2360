#include "water/culverts/mason.hpp"

#include <array>
#include <cmath>

namespace headwater {

void add_face(Mesh& mesh, const Portal& portal, std::span<const Vec3> corners, std::span<const Vec2> uvs) {
    const auto area_at = [&](std::size_t i) { return cross(corners[i - 1] - corners[0], corners[i] - corners[0]); };
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    Vec3 area;
    for (std::uint32_t i = 2; i < corners.size(); ++i) {
        constexpr double sliver = 1e-6;
        if (length(area_at(i)) > sliver) {
            area = area + area_at(i);
            mesh.triangles.push_back({first, first + i - 1, first + i});
        }
    }
    if (area == Vec3{}) {
        return;
    }
    const Vec3 normal = unit(area);
    const Vec3 along = length(normal.plan()) > 1e-6 ? lifted(left_of(unit(normal.plan())), 0) : Vec3{1, 0, 0};
    const Vec3 up = cross(normal, along);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        mesh.vertices.push_back({.at = portal.local(corners[i]),
                                 .normal = lifted(Portal{{}, portal.inward}.local(normal.plan()), normal.z),
                                 .uv = uvs.empty() ? Vec2{dot(corners[i], along), dot(corners[i], up)} : uvs[i]});
    }
}

void add_box(Mesh& mesh, const Portal& portal, Vec3 low, Vec3 high) {
    const std::array<Vec2, 4> plan{{low.plan(), {high.x, low.y}, high.plan(), {low.x, high.y}}};
    for (std::size_t i = 0; i < plan.size(); ++i) {
        const Vec2 from = plan.at(i);
        const Vec2 to = plan.at((i + 1) % plan.size());
        add_face(mesh, portal,
                 std::array{lifted(from, low.z), lifted(to, low.z), lifted(to, high.z), lifted(from, high.z)});
    }
    add_face(
        mesh, portal,
        std::array{lifted(plan[0], high.z), lifted(plan[1], high.z), lifted(plan[2], high.z), lifted(plan[3], high.z)});
    add_face(
        mesh, portal,
        std::array{lifted(plan[3], low.z), lifted(plan[2], low.z), lifted(plan[1], low.z), lifted(plan[0], low.z)});
}

} // namespace headwater
