#pragma once

#include <span>

#include "headwater/water.hpp"
#include "water/tunnels.hpp"

namespace headwater {

/// Where a culvert stands. In its own coordinates, x runs to the right looking in, y into the hill, and z is height.
struct Portal {
    Vec2 centre; ///< A local point.
    Vec2 inward;

    [[nodiscard]] Vec2 local(Vec2 own) const { return centre + inward * own.y - left_of(inward) * own.x; }
    [[nodiscard]] Vec3 local(Vec3 own) const { return lifted(local(own.plan()), own.z); }
    [[nodiscard]] Vec3 own(Vec3 local) const {
        return {cross(local.plan() - centre, inward), dot(local.plan() - centre, inward), local.z};
    }
};

/// Metres.
inline constexpr double wall_thickness = 0.5;

/// Adds a flat convex face, given anticlockwise in the portal's coordinates. Without `uvs`, they are metres along
/// and up the face, so that brick courses are level and run on from one face to the next.
void add_face(Mesh& mesh, const Portal& portal, std::span<const Vec3> corners, std::span<const Vec2> uvs = {});
void add_box(Mesh& mesh, const Portal& portal, Vec3 low, Vec3 high);

/// Builds all but the paving from a culvert's figures. Every wall goes down to `footing`.
void build_structure(Culvert& culvert, const Portal& portal, const Arches& arches, double footing);

/// Marks the cells where the ground would block the barrel, and paves them round it.
void open_ground(Culvert& culvert, const Portal& portal, const Heightmap& ground);

} // namespace headwater
