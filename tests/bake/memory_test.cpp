#include <gtest/gtest.h>

#include <cmath>

#include "carve/memory.hpp"
#include "core/random.hpp"
#include "headwater/carve.hpp"
#include "headwater/solve.hpp"
#include "network/memory.hpp"
#include "support/baked.hpp"
#include "support/random_world.hpp"
#include "water/memory.hpp"

namespace headwater::test {
namespace {

std::uint64_t hash_after(const Heightmap& ground, SparseHeights changes) {
    Heightmap carved = ground.copy();
    exchange(carved, changes);
    return hash_of(carved);
}

Water water_after(const Heightmap& ground, const Solution& solution, SparseHeights changes, WaterMemory& memory) {
    Heightmap carved = ground.copy();
    memory.cells_a_square = 32;
    memory.carved = tile_hashes(changes);
    exchange(carved, changes);
    return build_water(carved, solution, {}, memory, {});
}

void edit(RandomWorld& world, std::uint64_t key) {
    const double cell = world.ground.grid().cell();
    if (world.settings.network && key % 2 == 0) {
        world.settings.network->min_catchment *= 1.3;
    } else if (world.sketches.empty()) {
        const Vec2 middle = world.ground.grid().origin() + world.ground.grid().local_bounds().high / 2;
        world.settings.springs.push_back(
            {.at = middle + Vec2{random_at(key, 0, 0), random_at(key, 0, 1)} * (50 * cell)});
    } else if (key % 5 == 0) {
        world.sketches[0].carve.blend_slope += 1;
    } else {
        auto& points = world.sketches[0].points;
        points[key % points.size()].y += 8 * cell * random_at(key, 0, 0);
    }
}

TEST(Memory, ChangesNoBitOfASolveACarveOrTheWaterThroughRandomEdits) {
    int compared = 0;
    for (std::uint64_t seed = 1; seed <= 18; ++seed) {
        RandomWorld world = random_world(seed);
        SolveMemory solving;
        CarveMemory carving;
        WaterMemory meshing;
        for (int round = 0; round < 3; ++round, edit(world, stir(seed, round))) {
            try {
                const Solution solution = solve(world.ground, world.sketches, world.settings, &solving, {});
                ASSERT_TRUE(solution == solve(world.ground, world.sketches, world.settings)) << seed << ", " << round;
                const SparseHeights changes = carve(world.ground, solution);
                ASSERT_EQ(hash_after(world.ground, carve(world.ground, solution, &carving, {})),
                          hash_after(world.ground, changes))
                    << seed << ", " << round;
                WaterMemory blank;
                ASSERT_TRUE(water_after(world.ground, solution, changes, meshing) ==
                            water_after(world.ground, solution, changes, blank))
                    << seed << ", " << round;
                ++compared;
            } catch (const InputError&) {
                EXPECT_THROW((void)solve(world.ground, world.sketches, world.settings), InputError);
            }
        }
    }
    EXPECT_GT(compared, 45);
}

TEST(Memory, ADragLeavesTheFarTilesOfALongSteepRiverAsTheyWere) {
    const Heightmap ground = terrain_of(Grid::plain(1201, 129, 2), [](Vec2 p) {
        return 300 - 0.06 * p.x + 0.03 * std::abs(p.y - 128) + 1.5 * noise(1, p, 70);
    });
    std::vector sketches{sketch_of({{20, 128}, {300, 128}, {600, 128}, {1400, 128}, {2380, 128}}, 5)};
    sketches[0].width.mouth = 9;
    sketches[0].corridor = 20;
    CarveMemory memory;
    (void)carve(ground, solve(ground, sketches, {}), &memory, {});
    const TileKeys before = memory.keys();
    sketches[0].points[1].y += 60;
    const Solution solution = solve(ground, sketches, {});
    EXPECT_EQ(hash_after(ground, carve(ground, solution, &memory, {})), hash_after(ground, carve(ground, solution)));
    const auto kept = std::ranges::count_if(memory.keys(), [&](const auto& tile) {
        return before.contains(tile.first) && before.at(tile.first) == tile.second;
    });
    EXPECT_GT(kept, std::ssize(before) / 3);
    EXPECT_LT(kept, std::ssize(before));
}

} // namespace
} // namespace headwater::test
