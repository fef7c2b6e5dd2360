#include "headwater/diff.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/refusal.hpp"
#include "support/terrain.hpp"

namespace headwater::test {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr Vec2 map_corner{5000, 9000};

/// 400 m long, with stations `step` metres apart.
River river_at(const std::string& name, double y, int step = 5) {
    River river{.name = name};
    for (int x = 0; x <= 400; x += step) {
        river.stations.push_back({.at = map_corner + Vec2{1.0 * x, y},
                                  .surface = 20 - x / 100.0,
                                  .width = 6,
                                  .depth = 1,
                                  .velocity = 1,
                                  .discharge = 4});
    }
    return river;
}

Ring square_round(Vec2 centre, double half) {
    centre += map_corner;
    return {centre + Vec2{-half, -half}, centre + Vec2{half, -half}, centre + Vec2{half, half},
            centre + Vec2{-half, half}};
}

World flat_world(Grid grid = Grid::plain(201, 101, 2)) {
    grid.west += map_corner.x;
    grid.north += map_corner.y;
    return {terrain_of(grid, [](Vec2) { return 30; }),
            SparseHeights(),
            {.origin = map_corner,
             .rivers = {river_at("brook", 50)},
             .lakes = {{"tarn", 25, square_round({100, 150}, 20)}}}};
}

struct Comparing : testing::Test {
    [[nodiscard]] Diff diff(double tolerance = 0.01) const { return compare(a, report_a, b, report_b, {tolerance}); }
    std::vector<Station>& stations() { return b.solution.rivers[0].stations; }
    void raise(Window window, float metres) {
        for_each_sample(window, [&](int column, int row) { b.ground(column, row) += metres; });
    }
    static Fault fault_at(double x) { return {.at = {x, 0}, .unit = "m"}; }

    World a = flat_world();
    World b = flat_world();
    Report report_a;
    Report report_b;
};

TEST_F(Comparing, OtherStationsOnTheSameRiverAreNoChange) {
    a.ground(3, 3) = b.ground(3, 3) = no_data;
    b.solution.rivers[0] = river_at("brook", 50, 8);
    EXPECT_TRUE(diff(0).same());
}

TEST_F(Comparing, EachEditOfARiverIsAStretchOfItsOwn) {
    stations()[10].at.y += 3;
    stations()[14].surface -= 0.25;
    for (std::size_t i = 50; i <= 60; ++i) {
        stations()[i].width += i == 55 ? 4 : 2;
        stations()[i].discharge = 5;
        stations()[i].kind = Kind::rapids;
    }
    const Diff found = diff();
    ASSERT_EQ(found.rivers.size(), 1U);
    const auto& stretches = found.rivers[0].stretches;
    ASSERT_EQ(stretches.size(), 2U);
    EXPECT_NEAR(stretches[0].from, 50, 2);
    EXPECT_NEAR(stretches[0].to, 71.7, 0.1);
    EXPECT_NEAR(stretches[0].moved, 3, 1e-9);
    EXPECT_NEAR(stretches[0].level, -0.25, 1e-9);
    EXPECT_EQ(stretches[0].width, 0);
    EXPECT_EQ(stretches[0].kinds, std::nullopt);
    EXPECT_LT(distance(stretches[1].start, map_corner + Vec2{250, 50}), 1e-9);
    EXPECT_LT(distance(stretches[1].end, map_corner + Vec2{300, 50}), 1e-9);
    EXPECT_EQ(stretches[1].moved, 0);
    EXPECT_NEAR(stretches[1].width, 4, 1e-9);
    EXPECT_NEAR(stretches[1].discharge, 1, 1e-9);
    EXPECT_EQ(stretches[1].kinds, (std::array{Kind::open, Kind::rapids}));
    EXPECT_FALSE(found.same());
    EXPECT_FALSE(found.worse());
}

TEST_F(Comparing, ABendThatIsGoneLiesBetweenTheNewStations) {
    a.solution.rivers[0].stations[11].at.y += 2;
    b.solution.rivers[0] = river_at("brook", 50, 10);
    EXPECT_NEAR(diff().rivers.at(0).stretches.at(0).moved, 2, 1e-9);
    EXPECT_TRUE(diff(2.5).same());
}

TEST_F(Comparing, AShorterRiverChangesOnlyItsMouth) {
    stations().resize(61);
    const RiverDiff river = diff().rivers.at(0);
    EXPECT_EQ(river.mouth_moved, 100);
    EXPECT_EQ(river.source_moved, 0);
    EXPECT_TRUE(river.stretches.empty());
}

TEST_F(Comparing, WaterIsPairedByNameAndThenByPlace) {
    a.solution.rivers.push_back(river_at("stream-1", 100));
    a.solution.rivers.push_back(river_at("stream-2", 150));
    b.solution.rivers = {river_at("stream-4", 10), river_at("stream-3", 101), river_at("brook", 50)};
    b.solution.lakes = {{"mere", 25, square_round({300, 150}, 20)}, {"pool", 25, square_round({100, 150}, 20)}};
    const Diff found = diff();
    const auto is = [](Change change) { return Field(&RiverDiff::change, change); };
    ASSERT_THAT(found.rivers, ElementsAre(is(Change::added), is(Change::changed), is(Change::removed)));
    EXPECT_THAT(found.rivers[1].before, testing::Optional(Field(&RiverDiff::State::name, "stream-1")));
    EXPECT_THAT(found.rivers[2].before, testing::Optional(Field(&RiverDiff::State::name, "stream-2")));
    EXPECT_THAT(found.lakes,
                ElementsAre(Field(&LakeDiff::change, Change::added), Field(&LakeDiff::change, Change::changed)));
}

TEST_F(Comparing, ARiverIsTheSameWhenItsLakeIsRenamed) {
    a.solution.rivers[0].mouth = {Mouth::Into::lake, "tarn"};
    b.solution.rivers[0].mouth = {Mouth::Into::lake, "pool"};
    b.solution.lakes[0].name = "pool";
    EXPECT_TRUE(diff().rivers.empty());
    b.solution.rivers[0].mouth = {Mouth::Into::edge};
    EXPECT_EQ(diff().rivers.size(), 1U);
}

TEST_F(Comparing, ALakeRisesAndGainsAnIsland) {
    b.solution.lakes[0] = {"tarn", 25.5, square_round({100, 150}, 23)};
    EXPECT_EQ(diff().lakes.at(0).level, 0.5);
    EXPECT_NEAR(diff().lakes.at(0).shore_moved, std::sqrt(18), 1e-9);
    b.solution.lakes[0].islands = {square_round({100, 150}, 5)};
    EXPECT_NEAR(diff().lakes.at(0).shore_moved, 15, 1e-9);
    EXPECT_THAT(diff().lakes.at(0).after, testing::Optional(Field(&LakeDiff::State::area, 46 * 46 - 100)));
}

TEST_F(Comparing, ChangedGroundFallsIntoConnectedAreas) {
    // Two arms that meet only at their foot, and there only by a corner.
    raise({10, 10, 1, 5}, 1);
    raise({14, 10, 1, 5}, 1);
    raise({11, 15, 3, 1}, 1);
    raise({14, 12, 1, 1}, -4);
    raise({12, 11, 1, 1}, 0.5);
    raise({100, 50, 9, 9}, 1.0F / 256);
    b.ground(200, 100) = no_data;
    const auto areas = diff().areas;
    ASSERT_EQ(areas.size(), 3U);
    EXPECT_EQ(areas[0].area, 13 * 4);
    EXPECT_EQ(areas[0].bounds.low, (map_corner + Vec2{19, 169}));
    EXPECT_EQ(areas[0].bounds.high, (map_corner + Vec2{29, 181}));
    EXPECT_EQ(areas[0].greatest, -3);
    EXPECT_EQ(areas[0].at, (map_corner + Vec2{28, 176}));
    EXPECT_EQ(areas[0].lowered, 3 * 4);
    EXPECT_EQ(areas[0].raised, 12 * 4);
    EXPECT_EQ(areas[1].greatest, 0.5);
    EXPECT_EQ(areas[2].no_data, 4);
    EXPECT_EQ(diff(0).areas.size(), 4U);
}

TEST_F(Comparing, FaultsArePairedBySiteWithinTheirClass) {
    report_a.checks = {{.name = "bed", .faults = {fault_at(0), fault_at(100)}}, {.name = "banks"}};
    report_b.checks = {{.name = "bed", .faults = {fault_at(9), fault_at(4)}},
                       {.name = "banks", .faults = {fault_at(100)}}};
    const Diff found = diff();
    EXPECT_EQ(found.checks.at(0).before, found.checks.at(0).after);
    EXPECT_THAT(found.checks.at(0).added, ElementsAre(Field(&Fault::at, Vec2{9, 0})));
    EXPECT_THAT(found.checks.at(0).gone, ElementsAre(Field(&Fault::at, Vec2{100, 0})));
    EXPECT_EQ(found.checks.at(1).added.size(), 1U);
    EXPECT_TRUE(found.worse());
}

TEST_F(Comparing, AFaultThatIsNoLongerLookedForIsNotGone) {
    report_a.checks = {{.name = "cracks", .faults = {fault_at(0)}}};
    EXPECT_EQ(diff().checks.at(0).after, std::nullopt);
    EXPECT_TRUE(diff().checks.at(0).gone.empty());
    std::swap(report_a, report_b);
    EXPECT_TRUE(diff().worse());
}

TEST_F(Comparing, ASeaCounts) {
    b.solution.sea_level = 0;
    EXPECT_FALSE(diff().same());
    a.solution.sea_level = 0.005;
    EXPECT_TRUE(diff().same());
}

TEST_F(Comparing, OtherGridsAreRefused) {
    Grid shifted = Grid::plain(201, 101, 2);
    shifted.west += 2;
    for (const Grid& grid : {Grid::plain(201, 100, 2), Grid::plain(201, 101, 2.5), shifted}) {
        b = flat_world(grid);
        expect_refusal([&] { return diff(); }, {"grids differ", "201 x 101 samples, 2 x 2 m apart"});
    }
}

} // namespace
} // namespace headwater::test
