#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "core/random.hpp"
#include "headwater/carve.hpp"
#include "headwater/solve.hpp"
#include "support/baked.hpp"
#include "support/random_world.hpp"
#include "water/memory.hpp"

namespace headwater::test {
namespace {

Water water_with(WaterMemory& memory, const Heightmap& ground, const Solution& solution) {
    Heightmap carved = ground.copy();
    SparseHeights changes = carve(ground, solution);
    memory.carved = tile_hashes(changes);
    exchange(carved, changes);
    return build_water(carved, solution, {}, memory, {});
}

Water water_in_squares_of(int cells, const Heightmap& ground, const Solution& solution) {
    WaterMemory memory{.keeps = false, .cells_a_square = cells};
    return water_with(memory, ground, solution);
}

/// Each corner of each triangle, by its own place in plan and that of the next.
std::map<std::array<double, 4>, Vertex> corners_of(const Mesh& mesh) {
    std::map<std::array<double, 4>, Vertex> corners;
    for (const Triangle triangle : mesh.triangles) {
        for (std::size_t k = 0; k < 3; ++k) {
            const Vertex& here = mesh.vertices[triangle.at(k)];
            const Vec3 next = mesh.vertices[triangle.at((k + 1) % 3)].at;
            corners[{here.at.x, here.at.y, next.x, next.y}] = here;
        }
    }
    return corners;
}

void expect_one_surface(const Mesh& pieced, const Mesh& whole) {
    ASSERT_EQ(pieced.triangles.size(), whole.triangles.size());
    ASSERT_EQ(pieced.vertices.size(), whole.vertices.size());
    const auto expected = corners_of(whole);
    for (auto [side, vertex] : corners_of(pieced)) {
        ASSERT_TRUE(expected.contains(side)) << side[0] << ", " << side[1];
        // A normal is a sum, in the order of the triangles.
        const Vec3 turn = std::exchange(vertex.normal, expected.at(side).normal) - expected.at(side).normal;
        ASSERT_LT(std::abs(turn.x) + std::abs(turn.y) + std::abs(turn.z), 1e-9) << side[0] << ", " << side[1];
        ASSERT_TRUE(vertex == expected.at(side)) << side[0] << ", " << side[1];
    }
}

TEST(SurfacePieces, SmallOnesWeldIntoTheSurfaceThatOneTriangulationGives) {
    int compared = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        SCOPED_TRACE(seed);
        const RandomWorld world = random_world(seed);
        try {
            const Solution solution = solve(world.ground, world.sketches, world.settings);
            expect_one_surface(water_in_squares_of(20, world.ground, solution).surface,
                               water_in_squares_of(4096, world.ground, solution).surface);
            ++compared;
        } catch (const InputError&) {
            continue;
        }
    }
    EXPECT_GT(compared, 8);
}

class SteepRivers : public testing::Test {
  protected:
    SteepRivers() {
        sketches[0].name = "north";
        sketches[1].name = "south";
        sketches[0].corridor = sketches[1].corridor = 20;
        (void)water_with(memory, ground, solve(ground, sketches, {}));
    }

    /// The share of the first water's work that the edited sketches take.
    double share_remeshed() {
        const auto work = [&] { return static_cast<double>(memory.triangles.worked() + memory.pieces.worked()); };
        const double first = work();
        const Solution solution = solve(ground, sketches, {});
        EXPECT_TRUE(water_with(memory, ground, solution) == water_in_squares_of(64, ground, solution));
        return work() / first - 1;
    }

    Heightmap ground = terrain_of(Grid::plain(1201, 385, 2), [](Vec2 p) {
        return 300 - 0.06 * p.x + 0.03 * std::abs(std::abs(p.y - 384) - 310) + 1.5 * noise(1, p, 70);
    });
    std::vector<Sketch> sketches{sketch_of({{20, 694}, {1400, 694}, {1900, 694}, {2150, 694}, {2380, 694}}, 5),
                                 sketch_of({{20, 74}, {2380, 74}}, 5)};
    WaterMemory memory{.cells_a_square = 64};
};

TEST_F(SteepRivers, ADragRemeshesFewPiecesAndGivesTheFullResult) {
    sketches[0].points[3].y -= 50;
    const double share = share_remeshed();
    EXPECT_GT(share, 0);
    EXPECT_LT(share, 0.3);
}

TEST_F(SteepRivers, ARiverIsNotRemeshedWhenAnEarlierOneGoes) {
    sketches.erase(sketches.begin());
    EXPECT_EQ(share_remeshed(), 0);
}

} // namespace
} // namespace headwater::test
