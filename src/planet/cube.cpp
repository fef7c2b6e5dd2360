#include "planet/cube.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/angles.hpp"
#include "headwater/planet.hpp"

namespace headwater {
namespace {

struct FaceAxes {
    Vec3 out;
    Vec3 right;
    Vec3 up;
};

// Those of an OpenGL cube map.
constexpr std::array<FaceAxes, cube_faces> face_axes{{
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
    {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
}};

const FaceAxes& axes_of(int face) { return face_axes[static_cast<std::size_t>(face)]; }

Vec3 on_cube(FacePoint point) {
    const FaceAxes& axes = axes_of(point.face);
    return axes.out + axes.right * point.at.x + axes.up * point.at.y;
}

/// What one coordinate of a point of the cube is multiplied by, given the other two.
double shrinkage(double a, double b) { return std::sqrt(1 - (a * a + b * b) / 2 + (a * a) * (b * b) / 3); }

int face_under(Vec3 point) {
    const Vec3 size{std::abs(point.x), std::abs(point.y), std::abs(point.z)};
    if (size.x >= size.y && size.x >= size.z) {
        return point.x < 0 ? 1 : 0;
    }
    if (size.y >= size.z) {
        return point.y < 0 ? 3 : 2;
    }
    return point.z < 0 ? 5 : 4;
}

int nearest_cell(double position, int size) { return std::clamp(static_cast<int>(std::lround(position)), 0, size - 1); }

/// The sphere's area for each unit of a face's.
double area_scale(Vec2 at) {
    return (0.25 - dot(at, at) / 12) / (shrinkage(at.x, 1) * shrinkage(at.y, 1) * shrinkage(at.x, at.y));
}

} // namespace

Vec3 direction_of(FacePoint point) {
    const Vec3 cube = on_cube(point);
    return {cube.x * shrinkage(cube.y, cube.z), cube.y * shrinkage(cube.x, cube.z), cube.z * shrinkage(cube.x, cube.y)};
}

Vec2 point_on_face(Vec3 direction, int face) {
    const double x = dot(direction, axes_of(face).right);
    const double y = dot(direction, axes_of(face).up);
    // x² = a²/2 - a²b²/6 and y² = b²/2 - a²b²/6 give a quadratic in a², and one in b² with the same discriminant.
    const double lead = 2 * (x * x - y * y);
    const double root = std::sqrt(std::max(0.0, 9 + lead * lead - 12 * (x * x + y * y)));
    return {x * std::sqrt(12 / (3 + lead + root)), y * std::sqrt(12 / (3 - lead + root))};
}

FacePoint face_point_of(Vec3 direction) {
    const int face = face_under(direction);
    return {face, Box::around({}, 1).clamp(point_on_face(direction, face))};
}

Vec3 direction_of(LatLon point) {
    const double from_axis = cosine_of_turns(point.latitude / 360);
    return unit(Vec3{from_axis * cosine_of_turns(point.longitude / 360), sine_of_turns(point.latitude / 360),
                     -from_axis * sine_of_turns(point.longitude / 360)});
}

LatLon lat_lon_of(Vec3 direction) {
    const Vec2 equatorial{direction.x, -direction.z};
    return {360 * turns_of({length(equatorial), direction.y}), 360 * turns_of(equatorial)};
}

Node CubeGrid::node_at(Vec3 direction) const {
    const FacePoint point = face_point_of(direction);
    const Vec2 position = position_of(point.at);
    return node_of({point.face, nearest_cell(position.x, size_), nearest_cell(position.y, size_)});
}

double CubeGrid::area(Node node) const {
    // Gauss's rule with two points each way.
    const Vec2 centre = centre_of(cell_of(node)).at;
    const double out = std::numbers::inv_sqrt3 / size_;
    return (area_scale(centre + Vec2{out, out}) + area_scale(centre + Vec2{out, -out}) +
            area_scale(centre + Vec2{-out, out}) + area_scale(centre + Vec2{-out, -out})) /
           square(size_);
}

std::array<Node, 8> CubeGrid::neighbours(Node node) const {
    const Cell cell = cell_of(node);
    if (std::min(cell.column, cell.row) > 0 && std::max(cell.column, cell.row) < size_ - 1) {
        const auto row = static_cast<Node>(size_);
        return {node + 1, node + 1 - row, node - row, node - 1 - row,
                node - 1, node - 1 + row, node + row, node + 1 + row};
    }
    constexpr std::array<std::array<int, 2>, 8> steps{
        {{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
    std::array<Node, 8> found{};
    std::ranges::transform(steps, found.begin(), [&](std::array<int, 2> step) {
        const FacePoint next = centre_of({cell.face, cell.column + step[0], cell.row + step[1]});
        if (std::abs(next.at.x) > 1 && std::abs(next.at.y) > 1) {
            return none;
        }
        // A point half a cell past an edge is over the next face, and folds down to the centre of a cell there.
        const Vec3 past = on_cube(next);
        const int face = face_under(past);
        const Vec2 position = position_of({dot(past, axes_of(face).right), dot(past, axes_of(face).up)});
        return node_of({face, nearest_cell(position.x, size_), nearest_cell(position.y, size_)});
    });
    return found;
}

} // namespace headwater
