#include <gtest/gtest.h>

#include <cmath>

#include "support/water.hpp"

namespace headwater::test {
namespace {

constexpr WaterSettings unlimited{.spray_per_km = 100'000};

TEST(Spray, NoneFallsOnLowGroundBesideANarrowChannel) {
    Baked baked(stepped_valley(10, 40), {straight_sketch(2)});
    const std::vector<Patch> before = baked.water(unlimited).patches;
    for_each_sample({90, 0, 60, 257}, [&](int column, int row) {
        baked.world.ground(column, row) -= std::abs(row - 128) >= 2 ? 3.0F : 0.0F;
    });
    const Water water = baked.water(unlimited);
    ASSERT_GT(water.patches.size(), 20U);
    EXPECT_EQ(water.patches, before);
    for (const Patch& patch : water.patches) {
        EXPECT_LT(baked.world.ground.at({patch.at.x, 131}), patch.at.z);
        EXPECT_LE(std::abs(patch.at.y - 128) + patch.radius, 1.001);
    }
    for (const Vertex& corner : water.spray.vertices) {
        EXPECT_LE(std::abs(corner.at.y - 128), 1.001);
    }
}

TEST(Spray, ItsCountFollowsTheEnergy) {
    const auto count = [](double drop) {
        return static_cast<double>(
            Baked(stepped_valley(drop, 1), {straight_sketch(6)}).water(unlimited).patches.size());
    };
    EXPECT_NEAR(count(16) / count(8), 2, 0.3);
    EXPECT_EQ(count(0), 0);
}

TEST(Spray, ASmallerBudgetKeepsSomeOfTheSamePatches) {
    const Baked baked(stepped_valley(30, 120), {straight_sketch(6)});
    const double kilometres = distances_along(baked.river()).back() / 1000;
    const std::vector<Patch> many = baked.water({.spray_per_km = 1200}).patches;
    const std::vector<Patch> few = baked.water({.spray_per_km = 400}).patches;
    EXPECT_NEAR(static_cast<double>(many.size()) / kilometres, 1200, 180);
    EXPECT_NEAR(static_cast<double>(few.size()) / kilometres, 400, 100);
    for (const Patch& patch : few) {
        EXPECT_EQ(std::ranges::count(many, patch), 1);
    }
    EXPECT_TRUE(baked.water({.spray_per_km = 0}).patches.empty());
}

} // namespace
} // namespace headwater::test
