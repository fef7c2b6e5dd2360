#include "ground/noise.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>

namespace headwater::test {
namespace {

/// Flat noise, then solid, along a line far from the origin that crosses a seam of the wrapping lattice.
std::vector<float> noise_along_a_line(const Fractal& fractal, int first, int count) {
    std::vector<Vec2> flat;
    std::vector<Vec3> solid;
    for (int i = first; i < first + count; ++i) {
        solid.push_back(Vec3{4096 * 100 - 2000, -6e6, 3e6} + Vec3{0.8, 0.5, -0.33} * i);
        flat.push_back(solid.back().plan());
    }
    std::vector<float> values(2 * flat.size());
    sample_noise(fractal, flat, std::span(values).first(flat.size()));
    sample_noise(fractal, solid, std::span(values).last(flat.size()));
    return values;
}

TEST(Noise, IsTheSameOnEveryInstructionSetAndInAnyBatch) {
    for (const bool ridged : {false, true}) {
        const Fractal fractal{.seed = 5, .size = 100, .octaves = 6, .ridged = ridged};
        const std::vector<float> best = noise_along_a_line(fractal, 0, 203);
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            EXPECT_EQ(noise_along_a_line(fractal, 0, 203), best) << hwy::TargetName(target);
        }
        hwy::SetSupportedTargetsForTest(0);
        EXPECT_THAT(noise_along_a_line(fractal, 77, 1), testing::ElementsAre(best[77], best[203 + 77]));
    }
}

TEST(Noise, IsBoundedSmoothAndCentred) {
    constexpr int count = 40'000;
    const std::vector<float> both = noise_along_a_line({.seed = 2, .size = 100, .octaves = 3}, 0, count);
    for (const auto values : {std::span(both).first(count), std::span(both).last(count)}) {
        double sum = 0;
        for (std::size_t i = 1; i < values.size(); ++i) {
            ASSERT_LE(std::abs(values[i]), 1);
            ASSERT_NEAR(values[i], values[i - 1], 0.08) << i;
            sum += values[i];
        }
        EXPECT_NEAR(sum / count, 0, 0.05);
        EXPECT_GT(std::ranges::max(values), 0.4);
    }
    EXPECT_NE(noise_along_a_line({.seed = 3, .size = 100, .octaves = 3}, 0, count), both);
}

} // namespace
} // namespace headwater::test
