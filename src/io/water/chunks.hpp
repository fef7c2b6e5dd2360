#pragma once

#include <cstdint>
#include <span>
#include <utility>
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

/// The squares that a map is split into.
class ChunkSquares {
  public:
    using Place = std::pair<int, int>; ///< A chunk's x and y.

    ChunkSquares(const Grid& grid, double size) : sides_(grid.local_bounds().high), size_(size) {}

    /// The nearest square on the map to a local point.
    [[nodiscard]] Place of(Vec2 at) const { return {along(at.x, sides_.x), along(at.y, sides_.y)}; }
    /// The square of a triangle's centroid.
    [[nodiscard]] Place of(const Mesh& mesh, const Triangle& triangle) const {
        const auto plan = [&mesh](std::uint32_t vertex) { return mesh.vertices[vertex].at.plan(); };
        return of((plan(triangle[0]) + plan(triangle[1]) + plan(triangle[2])) / 3);
    }
    [[nodiscard]] Chunk chunk_at(Place place, Mesh mesh) const {
        const auto [x, y] = place;
        return {x, y, {std::floor(x * size_), std::floor(y * size_)}, std::move(mesh)};
    }

  private:
    [[nodiscard]] int along(double metres, double side) const {
        return static_cast<int>(std::max(0.0, std::min(std::floor(metres / size_), std::ceil(side / size_) - 1)));
    }

    Vec2 sides_;
    double size_;
};

/// The chunks that hold something, ordered by x and then y. What lies off the map goes to the nearest square on it.
[[nodiscard]] std::vector<Chunk> split_into_chunks(const Mesh& mesh, const Grid& grid, double size, Whole whole);

/// These triangles, with only the vertices that they use.
[[nodiscard]] Mesh part_of(std::span<const Vertex> vertices, std::vector<Triangle> triangles);

} // namespace headwater
