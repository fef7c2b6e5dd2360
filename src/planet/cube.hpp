#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ground/flow_tree.hpp"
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

/// Cells on all six faces. They are numbered face by face, and row by row from the top.
class CubeGrid {
  public:
    struct Cell {
        int face = 0;
        int column = 0;
        int row = 0;
    };
    static constexpr Node none = ~Node{0};

    /// `size` is the number of cells along a side of a face.
    explicit CubeGrid(int size) : size_(size) {}

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] Node count() const { return static_cast<Node>(cube_faces * size_ * size_); }
    [[nodiscard]] Node node_of(Cell cell) const {
        return static_cast<Node>((cell.face * size_ + cell.row) * size_ + cell.column);
    }
    [[nodiscard]] Cell cell_of(Node node) const {
        const int line = static_cast<int>(node) / size_;
        return {line / size_, static_cast<int>(node) % size_, line % size_};
    }
    /// The column and the row may lie a little past the face.
    [[nodiscard]] FacePoint centre_of(Cell cell) const {
        return {cell.face, {2 * (cell.column + 0.5) / size_ - 1, 1 - 2 * (cell.row + 0.5) / size_}};
    }
    /// The column and the row, in which cells' centres are whole numbers.
    [[nodiscard]] Vec2 position_of(Vec2 at) const {
        return {(at.x + 1) * size_ / 2 - 0.5, (1 - at.y) * size_ / 2 - 0.5};
    }
    [[nodiscard]] Vec3 direction(Node node) const { return direction_of(centre_of(cell_of(node))); }
    [[nodiscard]] Node node_at(Vec3 direction) const;

    /// On a sphere of radius 1.
    [[nodiscard]] double area(Node node) const;
    /// In order round the cell, also over the cube's edges: those at even places share a side with it, and those at odd
    /// places a corner. Only three cells meet at a corner of the cube, so there one is `none`.
    [[nodiscard]] std::array<Node, 8> neighbours(Node node) const;

  private:
    int size_;
};

} // namespace headwater
