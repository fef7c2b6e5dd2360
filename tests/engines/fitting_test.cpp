#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "engines/boxes.hpp"
#include "engines/curves.hpp"
#include "engines/heights.hpp"
#include "engines/sizes.hpp"

namespace headwater::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

Heightmap ground_of(int columns, int rows, const std::function<double(int, int)>& height) {
    Heightmap ground(Grid::plain(columns, rows, 2));
    for_each_sample(ground.window(), [&](int c, int r) { ground(c, r) = static_cast<float>(height(c, r)); });
    return ground;
}

TEST(EngineSizes, UnrealsRecommendedSizesNeedNoPadding) {
    for (const int size : {127, 253, 505, 1009, 2017, 4033, 8129, 2041, 4081, 8161}) {
        const Landscape landscape = landscape_holding(size, size).value_or(Landscape());
        EXPECT_EQ(landscape.columns(), size);
        EXPECT_EQ(Target{Engine::unreal}.size_for(size), size);
    }
    EXPECT_THAT(landscape_holding(4033, 4033), Optional(FieldsAre(63, 2, 32, 32)));
    EXPECT_THAT(landscape_holding(1025, 130), Optional(FieldsAre(63, 1, 17, 3)));
    EXPECT_FALSE(landscape_holding(16322, 64));
}

TEST(EngineSizes, ATargetTakesTheNearestSize) {
    EXPECT_EQ(Target{Engine::beamng}.size_for(2049), 2048);
    EXPECT_EQ(Target{Engine::beamng}.size_for(2200), 4096);
    EXPECT_EQ(Target{Engine::beamng}.size_for(20'000), 8192);
    EXPECT_EQ(Target{Engine::unity}.size_for(4033), 4097);
    EXPECT_EQ(Target{Engine::unity}.size_for(8129), 8193);
    EXPECT_EQ(Target{Engine::unreal}.size_for(4097), 4081);
    EXPECT_EQ((Target{Engine::godot, 513}.size_for(4033)), 513);
}

/// Bends, level pools, ledges and sheer falls, with stations from 5 cm to 8 m apart.
EngineReach awkward_reach(unsigned seed) {
    std::mt19937 random(seed);
    const auto chance = [&] { return static_cast<double>(random() % 1000) / 1000; };
    EngineReach reach{.river = "brook"};
    Station station{.at = {500'000, 4'000'000}, .surface = 900, .width = 6, .depth = 1, .velocity = 1};
    double heading = 0;
    double turn = 0;
    for (int i = 0; i < 150; ++i) {
        reach.stations.push_back(station);
        const bool ledge = chance() < 0.1;
        const double step = ledge ? 0.05 + chance() / 2 : 2 + 6 * chance();
        turn = 0.8 * turn + 0.03 * (chance() - 0.5);
        heading += turn * step;
        station.at += Vec2{std::cos(heading), std::sin(heading)} * step;
        station.surface -= ledge ? 6 * chance() * chance() : std::max(0.0, chance() - 0.5) * 0.02 * step;
        station.width = std::max(4.0, station.width + (chance() - 0.5) * step / 8);
    }
    return reach;
}

TEST(EngineCurves, FollowAwkwardLinesAndNeverClimb) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        for (const Tangents tangents : {Tangents::ours, Tangents::catmull_rom}) {
            const std::array reaches{awkward_reach(seed)};
            const std::array curves{fit_curve(reaches[0], tangents)};
            for (const Fault& fault : check_curves(reaches, curves).faults) {
                ADD_FAILURE() << "seed " << seed << ", tangents " << static_cast<int>(tangents) << ": "
                              << describe(fault);
            }
            EXPECT_EQ(curves[0].front().at.plan(), reaches[0].stations.front().at);
            EXPECT_EQ(curves[0].back().at.z, reaches[0].stations.back().surface);
        }
    }
}

TEST(EngineCurves, AStraightSlopeNeedsTwoPoints) {
    EngineReach reach;
    for (int i = 0; i <= 20; ++i) {
        reach.stations.push_back({.at = {5.0 * i, 0}, .surface = 10 - 0.1 * i, .width = 6});
    }
    const EngineCurve curve = fit_curve(reach, Tangents::ours);
    ASSERT_EQ(curve.size(), 2);
    EXPECT_EQ(curve[0].tangent, (Vec3{100, 0, -2}));
}

TEST(EngineCurves, TheCheckFindsAClimbAndAStray) {
    const std::array reaches{awkward_reach(1)};
    std::array curves{fit_curve(reaches[0], Tangents::ours)};
    const EngineCurve sound = curves[0];
    curves[0][5].tangent.z = 0.05;
    EXPECT_THAT(check_curves(reaches, curves).faults, ElementsAre(testing::Field(&Fault::what, HasSubstr("climbs"))));
    curves[0] = sound;
    curves[0][5].at = curves[0][5].at + lifted(left_of(unit(curves[0][5].tangent.plan())), 0);
    EXPECT_THAT(check_curves(reaches, curves).faults,
                ElementsAre(testing::Field(&Fault::what, HasSubstr("leaves the line"))));
}

TEST(EngineHeights, ARangeGrowsOnlyOnTheSideThatIsShort) {
    World world{ground_of(4, 4, [](int c, int) { return 10.0 * c - 0.4; }), SparseHeights({0, 0, 4, 4}), {}};
    EXPECT_EQ(coding_for(world, {}), HeightCoding::spanning(-1, 30));
    EXPECT_EQ(coding_for(world, HeightCoding::spanning(-5.5, 99.5)), HeightCoding::spanning(-5.5, 99.5));
    EXPECT_EQ(coding_for(world, HeightCoding::spanning(0, 100)), HeightCoding::spanning(-1, 100));
    world.before(0, 0) = 29.6F;
    const HeightCoding layered = coding_for(world, {}, true);
    EXPECT_LE(layered.stored(29.6) - layered.stored(-0.4), 32767);
}

TEST(EngineHeights, VoidsAndPaddingAreHolesThatTakeTheNearestHeight) {
    const Heightmap ground = ground_of(4, 3, [](int c, int r) { return r == 0 || c == 3 ? no_data : 10.0 * r + c; });
    EXPECT_THAT(stored_heights(without_voids(ground), {0, -1, 5, 4}, {0, 1}),
                ElementsAre(10, 11, 12, 12, 12, 10, 11, 12, 12, 12, 10, 11, 12, 12, 12, 20, 21, 22, 22, 22));
    const Mask holes = hole_cells(ground, Mask({}, 0), {0, -1, 5, 4});
    for_each_sample({0, -1, 4, 3},
                    [&](int c, int r) { EXPECT_EQ(holes.at(c, r) == 0, r == 1 && c < 2) << c << ' ' << r; });
}

TEST(WaterBoxes, CoverALakeButNotTheLowGroundBehindItsDam) {
    // A round lake behind a ring dam, in a plain that lies under its level.
    const Vec2 centre{60, 60};
    const Grid grid = Grid::plain(61, 61, 2);
    const auto away = [&](int c, int r) { return distance(grid.local(c, r), centre); };
    const Heightmap ground =
        ground_of(61, 61, [&](int c, int r) { return away(c, r) > 40 && away(c, r) < 47 ? 12 : 5; });
    Lake lake{.level = 10};
    for (int i = 0; i < 64; ++i) {
        lake.outline.push_back(centre + Vec2{std::cos(i * 0.098), std::sin(i * 0.098)} * 41);
    }
    const std::vector<Box> boxes = boxes_of_lake(ground, lake);
    EXPECT_LT(boxes.size(), 40);
    for_each_sample({0, 0, 60, 60}, [&](int c, int r) {
        const Vec2 middle = grid.local(c + 0.5, r + 0.5);
        const auto covers = std::ranges::count_if(boxes, [&](const Box& box) { return box.contains(middle); });
        const double far = distance(middle, centre);
        EXPECT_TRUE(far < 40 ? covers == 1 : covers <= (far < 47 ? 1 : 0)) << c << ' ' << r;
    });
    lake.level = 4;
    EXPECT_THAT(boxes_of_lake(ground, lake), IsEmpty());
}

TEST(WaterBoxes, LeaveAHollowDry) {
    World world{
        ground_of(30, 30, [](int c, int r) { return c < 10 || (c == 20 && r == 9) ? -3 : 4; }), SparseHeights(), {}};
    world.solution.hollows = {{{39, 39}, {41, 39}, {41, 41}, {39, 41}}};
    const std::vector<Box> boxes = boxes_of_sea(world, 0);
    ASSERT_EQ(boxes.size(), 1);
    EXPECT_EQ(boxes[0].high, (Vec2{20, 58}));
}

} // namespace
} // namespace headwater::test
