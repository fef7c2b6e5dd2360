#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "water/surface/pegs.hpp"

namespace headwater {

/// The surface's shape. Some of its pegs may be in no triangle.
struct Sheet {
    std::vector<Peg> pegs;
    std::vector<Triangle> triangles;
    std::vector<std::array<std::uint32_t, 2>> border; ///< The sides that only one triangle has.
};

/// Snaps the pegs to a lattice, triangulates them, and keeps what is water.
[[nodiscard]] Sheet stretch(const Scene& scene, const Pegs& pegs);

/// Lowers the border until all of it is under the ground.
void tuck_in(Sheet& sheet, const Scene& scene);

/// Gives the vertices their attributes.
[[nodiscard]] Mesh mesh_of(const Sheet& sheet, const Scene& scene);

} // namespace headwater
