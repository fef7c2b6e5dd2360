#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "water/surface/pegs.hpp"

namespace headwater {

/// One square's part of the surface, with as much round it as has a say in its vertices.
struct Sheet {
    std::vector<Peg> pegs;
    std::vector<Triangle> triangles;
    Run own;                                          ///< Of the triangles.
    std::vector<std::array<std::uint32_t, 2>> border; ///< The sides that only one triangle of the surface has.
};

struct SurfacePiece {
    Mesh mesh;
    std::vector<bool> on_seam; ///< By vertex: another piece may have it too, with the same bits.
};

/// Lowers the border until all of it is under the ground.
void tuck_in(Sheet& sheet, const Scene& scene);

/// Gives the vertices of the sheet's own triangles their attributes.
[[nodiscard]] SurfacePiece piece_of(const Sheet& sheet, const Scene& scene);

} // namespace headwater
