#pragma once

#include <array>
#include <cstdint>

#include "headwater/planet.hpp"
#include "headwater/world.hpp"

namespace headwater {

/// Where a patch lies. Its map points are its cube face's coordinates in *nominal* metres: the face's middle is (0, 0)
/// and its side is a quarter of the equator. So all patches of one face line up, and x and y are the face's right and
/// up, not always east and north.
struct PatchFrame {
    int face = 0;
    std::int64_t cells = 0;        ///< Along a side of the face. The strip's samples and the face's edges are samples.
    std::int64_t first_column = 0; ///< Cells from the face's left edge to the patch's; negative past it.
    std::int64_t first_row = 0;    ///< Likewise, down from the top.
    double half_face = 0;          ///< Nominal metres from the face's middle to its edges.
    Grid grid;

    /// Of a sample. Every patch that has it gives the same bits.
    [[nodiscard]] Vec3 direction(int column, int row) const;
    /// Of a map point.
    [[nodiscard]] Vec3 direction(Vec2 point) const;
    /// The direction must lie on the face or near it.
    [[nodiscard]] Vec2 map_point(Vec3 direction) const;
    /// The true way and length, in space, of one nominal metre along x and along y.
    [[nodiscard]] std::array<Vec3, 2> axes(Vec2 point) const;
};

/// Throws `InputError` if the patch is too large, or reaches too far past its face's edge.
[[nodiscard]] PatchFrame frame_of(const PlanetSettings& planet, const PatchSettings& patch);

/// The planet's heights with its valleys, but no channels or banks.
[[nodiscard]] Heightmap patch_ground(const Planet& planet, const PatchSettings& patch, const Context& context = {});

/// The planet's heights at the patch's samples, and its rivers there.
/// Throws `InputError` as `frame_of` does, or if a river there is under three cells wide.
[[nodiscard]] World patch_world(const Planet& planet, const PatchSettings& patch, const Context& context = {});

} // namespace headwater
