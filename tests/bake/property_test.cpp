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

} // namespace
} // namespace headwater::test
