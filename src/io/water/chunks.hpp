#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "headwater/grid.hpp"
#include "headwater/mesh.hpp"
#include "headwater/settings.hpp"

namespace headwater {

/// The part of a mesh that belongs to one square of the map.
struct Chunk {
    int x = 0; ///< Squares east of the origin.
    int y = 0; ///< Squares north of it.
    /// The square's south-west corner in whole metres, so that a position less it loses no bit.
    Vec2 corner;
    Mesh mesh; ///< Still in local points.
};

/// What is never divided between chunks.
enum class Whole : std::uint8_t {
    triangles, ///< Each goes to the square of its centroid.
    pieces,    ///< Connected triangles go together, to the square of their first vertex.
};

/// Metres along a chunk's side.
[[nodiscard]] double chunk_size_of(const WaterSettings& settings, const Grid& grid);

/// The chunks that hold something, ordered by x and then y. What lies off the map goes to the nearest square on it.
[[nodiscard]] std::vector<Chunk> split_into_chunks(const Mesh& mesh, const Grid& grid, double size, Whole whole);

/// These triangles, with only the vertices that they use.
[[nodiscard]] Mesh part_of(std::span<const Vertex> vertices, std::vector<Triangle> triangles);

} // namespace headwater
