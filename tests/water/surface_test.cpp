#include <gtest/gtest.h>

#include <cmath>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "support/water.hpp"

namespace headwater::test {
namespace {

/// Wherever the ground is under `level` near a point, a vertical ray meets water once, over that ground.
void expect_one_layer(const Baked& baked, const Water& water, Vec2 centre, double level) {
    int wet = 0;
    for_each_sample({-24, -24, 49, 49}, [&](int i, int j) {
        const Vec2 point = centre + Vec2{0.5 * i, 0.5 * j};
        const std::vector<double> heights = heights_over(water.surface, point);
        EXPECT_LE(heights.size(), 1U) << point.x << ", " << point.y;
        if (baked.world.ground.at(point) < level - 0.35) {
            ++wet;
            ASSERT_EQ(heights.size(), 1U) << point.x << ", " << point.y;
            EXPECT_GT(heights[0], level - 0.35);
        }
    });
    EXPECT_GT(wet, 100);
}

Heightmap valley_with_basin() {
    return valley([](Vec2 p) { return -6 * std::max(0.0, 1 - square(distance(p, {150, 128}) / 70)); });
}

TEST(Surface, ARayMeetsWaterOnceAtJunctionsOf15And90Degrees) {
    for (const double degrees : {15, 90}) {
        const Vec2 mouth{190, 128};
        const Vec2 source = mouth + Vec2{-sine_of_turns(0.25 + degrees / 360), sine_of_turns(degrees / 360)} * 110;
        Sketch side = sketch_of({source, mouth}, 5);
        side.name = "side";
        side.corridor = 0;
        const Baked baked(valley(), {straight_sketch(8), side});
        ASSERT_EQ(baked.river(1).mouth.into, Mouth::Into::river);
        const Water water = baked.water();
        EXPECT_EQ(baked.faults_in(water), "");
        expect_one_layer(baked, water, baked.stations(1).back().at, baked.stations(1).back().surface);
    }
}

TEST(Surface, ARayMeetsWaterOnceWhereARiverEntersAndLeavesALake) {
    const Baked baked(valley_with_basin(), {straight_sketch(8)}, {.lakes = {.min_area = 0.001}});
    ASSERT_EQ(baked.world.solution.lakes.size(), 1U);
    const Water water = baked.water();
    EXPECT_EQ(baked.faults_in(water), "");
    const auto& stations = baked.stations();
    const double level = baked.world.solution.lakes[0].level;
    expect_one_layer(baked, water, std::ranges::find(stations, Kind::lake, &Station::kind)->at, level);
    expect_one_layer(baked, water,
                     std::ranges::find(stations.rbegin(), stations.rend(), Kind::lake, &Station::kind)->at, level);
}

TEST(Surface, VerticesCarryTheCourseFlowAndDepthOfAStraightRiver) {
    const Baked baked(valley(), {straight_sketch(8)});
    const Station& source = baked.stations().front();
    int on_line = 0;
    for (const Vertex& vertex : baked.water().surface.vertices) {
        const Vec2 point = vertex.at.plan();
        if (point.x < 80 || point.x > 220 || std::abs(point.y - 128) > 4.01) {
            continue;
        }
        const double mean = baked.station_near(point).velocity;
        EXPECT_NEAR(vertex.uv.x, point.y - baked.station_near(point).at.y, 0.02);
        EXPECT_NEAR(vertex.uv.y, point.x - source.at.x + source.surface - vertex.at.z, 0.02);
        EXPECT_NEAR(vertex.depth, std::max(0.0, vertex.at.z - baked.world.ground.at(point)), 1e-3);
        EXPECT_NEAR(vertex.flow.y, 0, 0.01);
        EXPECT_EQ(vertex.foam, 0);
        if (std::abs(point.y - 128) < 0.1) {
            EXPECT_NEAR(vertex.flow.x, 1.15 * mean, 0.05 * mean);
            ++on_line;
        } else if (std::abs(point.y - 128) > 3.9) {
            EXPECT_LT(vertex.flow.x, 0.6 * mean);
        }
    }
    // Far fewer than its 30 stations there.
    EXPECT_GE(on_line, 8);
    EXPECT_LE(on_line, 16);
}

TEST(Surface, TheSeaIsMeshedUnlessItIsLeftToTheEngine) {
    const Baked baked(valley(), {valley_sketch()}, {.sea_level = 48.5});
    const Vec2 offshore{245, 140};
    for (const bool sea : {true, false}) {
        const Water water = baked.water({.sea = sea});
        EXPECT_EQ(baked.faults_in(water), "");
        EXPECT_EQ(heights_over(water.surface, offshore), sea ? std::vector{48.5} : std::vector<double>{});
    }
}

TEST(Surface, DryGroundHasNoWater) { EXPECT_EQ(Baked(valley(), {}).water(), Water{}); }

TEST(Surface, OneThreadBuildsTheSameWater) {
    const Baked baked(stepped_valley(10, 20), {valley_sketch()});
    Water alone;
    with_threads(1, [&] { alone = baked.water(); });
    EXPECT_TRUE(alone == baked.water());
}

} // namespace
} // namespace headwater::test
