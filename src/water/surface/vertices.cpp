#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/along.hpp"
#include "water/surface/sheet.hpp"

namespace headwater {
namespace {

/// Each triangle counts by its area in plan, so that a ledge's face does not bend the pools beside it.
/// Those under the banks do not count.
std::vector<Vec3> normals_of(const Sheet& sheet) {
    std::vector<Vec3> sums(sheet.pegs.size());
    for (const Triangle corners : sheet.triangles) {
        if (std::ranges::none_of(corners, [&](auto i) { return sheet.pegs[i].rim; })) {
            const Vec3 first = sheet.pegs[corners[0]].at;
            const Vec3 area = cross(sheet.pegs[corners[1]].at - first, sheet.pegs[corners[2]].at - first);
            for (const std::uint32_t i : corners) {
                sums[i] = sums[i] + unit(area) * area.z;
            }
        }
    }
    return sums;
}

/// Whose UVs a triangle takes: still water's if it has any, and otherwise the junior river's.
std::uint32_t owner_of(const Sheet& sheet, const Scene& scene, Triangle corners) {
    std::optional<std::uint32_t> owner;
    for (const std::uint32_t i : corners) {
        const Peg& peg = sheet.pegs[i];
        if (!peg.rim && owner != Peg::still &&
            (!owner || peg.owner == Peg::still || scene.outranks(*owner, peg.owner))) {
            owner = peg.owner;
        }
    }
    return owner.value_or(Peg::still);
}

/// Down a river, v counts the fall as well as the run, so that a texture is not stretched over a ledge.
Vec2 uv_of(const Scene& scene, const Peg& peg, std::uint32_t owner) {
    if (owner == Peg::still) {
        return {peg.at.x, -peg.at.y};
    }
    const Vec2 course = owner == peg.owner ? peg.course : course_of(scene, owner, peg.at.plan());
    const River& river = scene.rivers[owner].river();
    if (!river.texture_runs.empty()) {
        const auto [i, t] = scene.rivers[owner].line().place_at(course.y);
        return {course.x, mix(river.texture_runs[i], river.texture_runs[i + 1], t) - peg.at.z};
    }
    const double source_level = summable(river.stations.front().surface) + river.fall_before;
    return {course.x, (river.run_before + course.y) + (source_level - peg.at.z)};
}

double snapped_height(double z) { return static_cast<float>(std::round(z * 1024) / 1024); }

} // namespace

SurfacePiece piece_of(const Sheet& sheet, const Scene& scene) {
    using Use = std::pair<std::uint32_t, std::uint32_t>; // A peg, and the owner of its UVs.
    constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
    std::vector<Use> uses;
    std::vector<std::uint32_t> own(sheet.pegs.size(), unused);
    std::map<Use, std::uint32_t> borrowed;
    Mesh mesh;
    std::vector<bool> shared(sheet.pegs.size());
    for (std::size_t i = 0; i < sheet.triangles.size(); ++i) {
        const Triangle corners = sheet.triangles[i];
        if (i >= sheet.own.first && i <= sheet.own.last) {
            mesh.triangles.push_back(corners);
        } else {
            shared[corners[0]] = shared[corners[1]] = shared[corners[2]] = true;
        }
    }
    for (Triangle& corners : mesh.triangles) {
        const std::uint32_t owner = owner_of(sheet, scene, corners);
        for (std::uint32_t& i : corners) {
            std::uint32_t& vertex =
                sheet.pegs[i].owner == owner ? own[i] : borrowed.try_emplace({i, owner}, unused).first->second;
            if (vertex == unused) {
                vertex = static_cast<std::uint32_t>(uses.size());
                uses.emplace_back(i, owner);
            }
            i = vertex;
        }
    }
    const std::vector<Vec3> normals = normals_of(sheet);
    mesh.vertices.resize(uses.size());
    std::vector<bool> on_seam(uses.size());
    for (std::size_t i = 0; i < uses.size(); ++i) {
        on_seam[i] = shared[uses[i].first];
        const Peg& peg = sheet.pegs[uses[i].first];
        const Vec2 point = peg.at.plan();
        // Past the map's edge, the water is as deep as at the edge.
        const double bed = scene.ground->at_local(scene.ground->grid().local_bounds().clamp(point));
        mesh.vertices[i] = {.at = lifted(point, snapped_height(peg.at.z)),
                            .normal = unit(normals[uses[i].first]),
                            .uv = uv_of(scene, peg, uses[i].second),
                            .flow = scene.channels.flow(point),
                            .depth = peg.depth.value_or(std::fmax(0, peg.at.z - bed)),
                            .foam = peg.foam};
    }
    return {std::move(mesh), std::move(on_seam)};
}

} // namespace headwater
