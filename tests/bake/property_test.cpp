#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "support/baked.hpp"
#include "support/random_world.hpp"

namespace headwater::test {
namespace {

/// HEADWATER_WORLDS=5000 runs more of them.
std::uint64_t world_count() {
    const char* count = std::getenv("HEADWATER_WORLDS"); // NOLINT(concurrency-mt-unsafe)
    return count != nullptr ? std::stoull(count) : 150;
}

TEST(Property, RandomSketchesOnRandomGroundAllVerify) {
    std::uint64_t refused = 0;
    for (std::uint64_t seed = 1; seed <= world_count(); ++seed) {
        RandomWorld world = random_world(seed);
        try {
            const Baked baked(std::move(world.ground), world.sketches, world.settings);
            EXPECT_EQ(baked.faults(), "") << "seed " << seed;
            EXPECT_EQ(baked.faults_in(baked.water({.sea = seed % 4 != 0})), "") << "seed " << seed;
        } catch (const InputError& error) {
            // Two random sketches may lie on top of each other.
            EXPECT_THAT(error.what(), testing::HasSubstr("in or against another river")) << "seed " << seed;
            ++refused;
        }
    }
    EXPECT_LE(refused, world_count() / 50);
}

TEST(Property, RandomRoadsAndTownsKeepTheirGroundAndTheWaterVerifies) {
    std::size_t crossings = 0;
    std::size_t unbuildable = 0;
    for (std::uint64_t seed = 1; seed <= world_count() / 2; ++seed) {
        RandomWorld world = random_settled_world(seed);
        try {
            const Baked baked(std::move(world.ground), world.sketches, world.settings);
            crossings += baked.world.solution.crossings.size();
            EXPECT_EQ(baked.faults_in(baked.water()), "") << "seed " << seed;
            for (const Check& check : verify(baked.world, baked.fingerprints)) {
                // A random approach may run over a random town, or beside a fall that leaves it no room.
                const bool stuck = check.name == "roads" && !check.faults.empty();
                unbuildable += stuck ? 1 : 0;
                EXPECT_TRUE(stuck || check.faults.empty()) << "seed " << seed << ": " << describe(check.faults.at(0));
            }
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), testing::ContainsRegex("in or against another river|it cannot pass"))
                << "seed " << seed;
        }
    }
    EXPECT_GT(crossings, world_count() / 2);
    EXPECT_LE(unbuildable, world_count() / 20);
}

} // namespace
} // namespace headwater::test
