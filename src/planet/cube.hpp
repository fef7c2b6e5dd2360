#pragma once

#include <cstddef>
#include <cstdint>

#include "headwater/geometry.hpp"

// The cube whose six faces wrap a planet: +x, -x, +y, -y, +z and -z.
namespace headwater {

inline constexpr int cube_faces = 6;

/// `at` runs from -1 to 1 across the face, x to the right and y up. A little past that, it runs smoothly on over the
/// next faces.
struct FacePoint {
    int face = 0;
    Vec2 at;
};

/// The direction from the planet's centre. Faces give the same bits along the edge that they share.
[[nodiscard]] Vec3 direction_of(FacePoint point);
/// On the face that holds it.
[[nodiscard]] FacePoint face_point_of(Vec3 direction);
/// On a given face, which it must lie on or near.
[[nodiscard]] Vec2 point_on_face(Vec3 direction, int face);

} // namespace headwater
