#pragma once

#include <algorithm>
#include <vector>

#include "headwater/mesh.hpp"
#include "support/baked.hpp"

namespace headwater::test {

/// The height of each triangle that the vertical through a local point meets.
inline std::vector<double> heights_over(const Mesh& mesh, Vec2 point) {
    point += Vec2{1.3e-4, 0.7e-4}; // Off every edge.
    std::vector<double> heights;
    for (const auto [i, j, k] : mesh.triangles) {
        const Vec3 a = mesh.vertices[i].at;
        const Vec3 b = mesh.vertices[j].at;
        const Vec3 c = mesh.vertices[k].at;
        const double area = cross(b.plan() - a.plan(), c.plan() - a.plan());
        const double of_b = cross(point - a.plan(), c.plan() - a.plan()) / area;
        const double of_c = cross(b.plan() - a.plan(), point - a.plan()) / area;
        if (of_b > 0 && of_c > 0 && of_b + of_c < 1) {
            heights.push_back(a.z + of_b * (b.z - a.z) + of_c * (c.z - a.z));
        }
    }
    return heights;
}

/// The valley, dropping by `drop` metres over `run` from x = 100.
inline Heightmap stepped_valley(double drop, double run) {
    return valley([=](Vec2 p) { return -drop * std::clamp((p.x - 100) / run, 0.0, 1.0); });
}

/// A river that keeps to the valley's line and to its width.
inline Sketch straight_sketch(double width) {
    Sketch sketch = sketch_of({{10, 128}, {256, 128}}, width);
    sketch.corridor = 0;
    sketch.meander = 0;
    sketch.variation = 0;
    return sketch;
}

} // namespace headwater::test
