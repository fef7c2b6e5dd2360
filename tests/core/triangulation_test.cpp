#include "core/triangulation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "core/random.hpp"

namespace headwater::test {
namespace {

using Corners = std::array<LatticePoint, 3>;

/// On so small a lattice, many points share a line or a circle.
std::vector<LatticePoint> scattered(std::uint64_t seed, std::int64_t scale = 1) {
    std::set<LatticePoint> points{{0, 0}, {0, 20 * scale}, {20 * scale, 0}, {20 * scale, 20 * scale}};
    for (int i = 0; i < 120; ++i) {
        points.insert({std::llround(10 + 10 * random_at(seed, i, 0)) * scale,
                       std::llround(10 + 10 * random_at(seed, i, 1)) * scale});
    }
    return {points.begin(), points.end()};
}

std::set<Corners> inner_triangles(const Triangulation& net, const std::vector<LatticePoint>& points) {
    std::set<Corners> found;
    for (Triangulation::Index i = 0; i < net.triangle_count(); ++i) {
        if (const auto [a, b, c] = net.corners(i); std::max({a, b, c}) < points.size()) {
            Corners corners{points[a], points[b], points[c]};
            std::ranges::rotate(corners, std::ranges::min_element(corners));
            found.insert(corners);
        }
    }
    return found;
}

std::int64_t twice_area(LatticePoint a, LatticePoint b, LatticePoint c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool in_circle(const Corners& corners, LatticePoint point) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const LatticePoint from{corners.at(i).x - point.x, corners.at(i).y - point.y};
        sum +=
            (from.x * from.x + from.y * from.y) * twice_area(point, corners.at((i + 1) % 3), corners.at((i + 2) % 3));
    }
    return sum > 0;
}

TEST(Triangulation, NoPointLiesInAnyTrianglesCircle) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        const auto points = scattered(seed);
        const auto triangles = inner_triangles(Triangulation(points), points);
        EXPECT_GT(triangles.size(), points.size());
        for (const Corners& corners : triangles) {
            ASSERT_GT(twice_area(corners[0], corners[1], corners[2]), 0);
            ASSERT_TRUE(std::ranges::none_of(points, [&](LatticePoint point) { return in_circle(corners, point); }));
        }
    }
}

TEST(Triangulation, TheOrderOfThePointsChangesNothing) {
    for (const std::int64_t scale : {1, 1009}) {
        auto points = scattered(3, scale);
        const auto first = inner_triangles(Triangulation(points), points);
        std::ranges::reverse(points);
        EXPECT_EQ(inner_triangles(Triangulation(points), points), first);
    }
}

TEST(Triangulation, NoTriangleCrossesAFixedLineAndNoneFolds) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        const auto points = scattered(seed);
        Triangulation net(points);
        const auto last = static_cast<Triangulation::Index>(points.size() - 1);
        net.fix(0, last);
        for (Triangulation::Index i = 1; i < 30; ++i) {
            net.fix(i, last - 2 * i);
        }
        for (const Corners& corners : inner_triangles(net, points)) {
            ASSERT_GT(twice_area(corners[0], corners[1], corners[2]), 0);
            const auto over = [](LatticePoint point) { return point.y > point.x; };
            const auto under = [](LatticePoint point) { return point.y < point.x; };
            ASSERT_FALSE(std::ranges::any_of(corners, over) && std::ranges::any_of(corners, under)) << seed;
        }
    }
}

} // namespace
} // namespace headwater::test
