#include "io/water/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "io/water/chunks.hpp"

namespace headwater {
namespace {

/// Metres of error that level 1 aims to keep within. Each further level doubles it.
constexpr double first_tolerance = 0.1;
/// The simplifier sees only shape. Raising the water by this share of its depth keeps the vertices that carry a
/// channel's depth, and with them its flow.
constexpr double depth_weight = 0.25;
/// Metres. In plan, a thinner triangle counts as folded.
constexpr double thinnest = 0.002;

using Position = std::array<float, 3>;

std::vector<Position> shape_of(const Mesh& surface) {
    std::vector<Position> shape;
    shape.reserve(surface.vertices.size());
    for (const Vertex& vertex : surface.vertices) {
        const Vec3 at = vertex.at - surface.vertices.front().at;
        shape.push_back({static_cast<float>(at.x), static_cast<float>(at.y),
                         static_cast<float>(at.z + depth_weight * vertex.depth)});
    }
    return shape;
}

/// Half as many triangles, or as few as the tolerance allows.
std::vector<Triangle> collapsed(const std::vector<Triangle>& triangles, const std::vector<Position>& shape,
                                double tolerance) {
    if (triangles.empty()) {
        return {};
    }
    const float extent = meshopt_simplifyScale(shape.front().data(), shape.size(), sizeof(Position));
    std::vector<Triangle> fewer(triangles.size());
    const std::size_t indices =
        meshopt_simplify(fewer.front().data(), triangles.front().data(), 3 * triangles.size(), shape.front().data(),
                         shape.size(), sizeof(Position), triangles.size() / 2 * 3,
                         static_cast<float>(tolerance) / extent, meshopt_SimplifyLockBorder, nullptr);
    fewer.resize(indices / 3);
    return fewer;
}

bool is_folded(const Mesh& surface, const Triangle& triangle) {
    const Vec2 a = surface.vertices[triangle[0]].at.plan();
    const Vec2 b = surface.vertices[triangle[1]].at.plan();
    const Vec2 c = surface.vertices[triangle[2]].at.plan();
    return cross(b - a, c - a) <= thinnest * std::max({distance(a, b), distance(b, c), distance(c, a)});
}

/// Swaps the diagonal that a folded triangle shares with a neighbour, where that leaves both sound.
std::vector<Triangle> unfolded(const Mesh& surface, std::vector<Triangle> triangles) {
    const auto edge = [](std::uint64_t from, std::uint64_t to) { return from << 32U | to; };
    std::unordered_map<std::uint64_t, Triangle*> owners;
    const auto own_edges = [&](Triangle& t) {
        owners[edge(t[0], t[1])] = owners[edge(t[1], t[2])] = owners[edge(t[2], t[0])] = &t;
    };
    std::ranges::for_each(triangles, own_edges);
    for (Triangle& triangle : triangles) {
        for (int turn = 0; turn < 3 && is_folded(surface, triangle); ++turn) {
            std::ranges::rotate(triangle, triangle.begin() + 1);
            const auto [a, b, c] = triangle;
            const auto across = owners.find(edge(b, a));
            if (across == owners.end()) {
                continue;
            }
            Triangle& neighbour = *across->second;
            const std::uint32_t d = neighbour[0] + neighbour[1] + neighbour[2] - a - b;
            if (!is_folded(surface, {a, d, c}) && !is_folded(surface, {d, b, c})) {
                owners.erase(across);
                owners.erase(edge(a, b));
                own_edges(triangle = {a, d, c});
                own_edges(neighbour = {d, b, c});
            }
        }
    }
    return triangles;
}

} // namespace

Mesh simplified(const Mesh& surface, int level) {
    const std::vector<Position> shape = shape_of(surface);
    const double tolerance = std::ldexp(first_tolerance, level - 1);
    // The simplifier may fold a triangle past mending. Those round its corners are then withheld from another try.
    std::vector<bool> withheld(surface.vertices.size());
    for (;;) {
        std::vector<Triangle> kept;
        std::vector<Triangle> offered;
        for (const Triangle& triangle : surface.triangles) {
            const bool keep = std::ranges::any_of(triangle, [&](std::uint32_t vertex) { return withheld[vertex]; });
            (keep || is_folded(surface, triangle) ? kept : offered).push_back(triangle);
        }
        bool sound = true;
        for (const Triangle& triangle : unfolded(surface, collapsed(offered, shape, tolerance))) {
            kept.push_back(triangle);
            if (is_folded(surface, triangle)) {
                withheld[triangle[0]] = withheld[triangle[1]] = withheld[triangle[2]] = true;
                sound = false;
            }
        }
        if (sound) {
            return part_of(surface.vertices, std::move(kept));
        }
    }
}

} // namespace headwater
