#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/maths.hpp"
#include "support/baked.hpp"
#include "water/lake_shape.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Vec2 middle{400, 400};

/// A floor at 100 and a rim at 110, 250 m out, with a notch at 106 to the east and a valley beyond it.
double bowl(Vec2 p) {
    const double out = distance(p, middle);
    const double rim = out < 250 ? 100 + 10 * square(out / 250) : 110 - 0.05 * (out - 250);
    return p.x > middle.x ? std::min(rim, 106 + 0.1 * std::max(0.0, std::abs(p.y - middle.y) - 4)) : rim;
}

Heightmap bowl_map(const std::function<double(Vec2)>& extra = nullptr) {
    return terrain_of(Grid::plain(401, 401, 2), [&](Vec2 p) { return bowl(p) + (extra ? extra(p) : 0); });
}

SolveSettings two_inflows() { return {.springs = {{"west", {160, 400}, 0.5}, {"north", {400, 642}, 0.25}}}; }

/// Level land at `height` that ends in the sea at x = 1500.
Heightmap coast(double height) {
    return terrain_of(Grid::plain(451, 351, 4), [=](Vec2 p) {
        return std::min(height + 0.0002 * (1500 - p.x) + 0.0004 * std::abs(p.y - 700), 0.05 * (1500 - p.x));
    });
}

TEST(Lakes, ABowlFillsToItsNotchAndHasOneOutletWithTheSummedFlow) {
    const Baked baked(bowl_map(), {}, two_inflows());
    EXPECT_EQ(baked.faults(), "");
    ASSERT_EQ(baked.world.solution.lakes.size(), 1U);
    const Lake& lake = baked.world.solution.lakes[0];
    EXPECT_NEAR(lake.level, 106, 1e-4);
    EXPECT_NEAR(signed_area(lake.outline) / (std::numbers::pi * 0.6 * 250 * 250), 1, 0.005);
    ASSERT_EQ(baked.world.solution.rivers.size(), 2U);
    EXPECT_EQ(lake.outlet, "west");
    EXPECT_EQ(baked.river(0).mouth.into, Mouth::Into::edge);
    EXPECT_NEAR(baked.stations(0).back().discharge, 0.75, 1e-5);
    EXPECT_EQ(baked.river(1).mouth, (Mouth{Mouth::Into::lake, lake.name}));
    for (const Station& station : baked.stations(0)) {
        EXPECT_TRUE(station.kind != Kind::lake || station.surface == lake.level);
    }
    const LakeFigures figures = measure(baked.world).lakes.at(0);
    EXPECT_NEAR(figures.volume / (figures.area * 3), 1, 0.01);
    EXPECT_NEAR(figures.outflow, 0.75, 1e-5);
    EXPECT_NEAR(figures.inflow, 0.75, 1e-5);
}

TEST(Lakes, AStreamEndsInALargeOneAndItsOutletIsAnotherRiver) {
    const Baked baked(bowl_map(), {}, {.springs = {{.at = {160, 400}, .discharge = 0.5}}});
    EXPECT_EQ(baked.faults(), "");
    ASSERT_EQ(baked.world.solution.rivers.size(), 2U);
    const Lake& lake = baked.world.solution.lakes.at(0);
    EXPECT_EQ(baked.river(0).mouth, (Mouth{Mouth::Into::lake, lake.name}));
    EXPECT_EQ(baked.river(1).name, lake.outlet);
    EXPECT_EQ(baked.stations(1).front().surface, lake.level);
    EXPECT_NEAR(baked.stations(1).front().discharge, 0.5, 1e-5);
}

TEST(Lakes, AHollowUnderTheWaterDownstreamIsFloodedNotCrossedOnADyke) {
    // Too small for a lake by the rule, and too wide for a broad. The bowl's lake stands 4 m over its floor.
    const auto with_trough = [](Vec2 p) {
        const double slope = 106.5 + 0.05 * (200 - p.x) + 0.01 * std::abs(p.y - 400);
        const double trough = 102 + 0.02 * square(p.x - 150) + 0.02 * std::abs(p.y - 400);
        return p.x < 200 ? std::min(slope, trough) : bowl(p);
    };
    const Baked baked(terrain_of(Grid::plain(401, 401, 2), with_trough), {},
                      {.lakes = {.min_area = 0.05}, .springs = {{"west", {30, 400}, 0.5}}});
    EXPECT_EQ(baked.station_near({150, 400}).kind, Kind::lake);
    EXPECT_EQ(baked.faults(), "");
    for (const Station& station : baked.stations()) {
        EXPECT_FALSE(station.kind <= Kind::rapids && station.surface - baked.uncarved.at(station.at) > 2);
    }
}

TEST(Lakes, AHillInOneIsAnIsland) {
    const Baked baked(bowl_map([](Vec2 p) { return std::max(0.0, 15 - distance(p, {400, 300}) / 3); }), {},
                      two_inflows());
    EXPECT_EQ(baked.faults(), "");
    const Lake& lake = baked.world.solution.lakes.at(0);
    ASSERT_EQ(lake.islands.size(), 1U);
    EXPECT_LT(signed_area(lake.islands[0]), -2500);
    EXPECT_FALSE(LakeShape(lake, {}).near({400, 300}, 5));
    EXPECT_TRUE(LakeShape(lake, {}).near(middle, 0));
}

TEST(Lakes, TheRuleDecidesBetweenALakeAndACut) {
    for (const LakeSettings& rule :
         {LakeSettings{.min_area = 0.2}, LakeSettings{.min_depth = 7}, LakeSettings{.max_cut = 600}}) {
        SolveSettings settings = two_inflows();
        settings.lakes = rule;
        const Baked baked(bowl_map(), {}, settings);
        EXPECT_EQ(baked.faults(), "");
        EXPECT_TRUE(baked.world.solution.lakes.empty());
        EXPECT_EQ(baked.river(0).mouth.into, Mouth::Into::edge);
    }
}

TEST(Lakes, EvaporationClosesOneAtTheAreaThatBalancesItsInflow) {
    const auto cone = [](Vec2 p) { return 0.02 * distance(p, {1500, 1500}); };
    const Baked baked(terrain_of(Grid::plain(301, 301, 10), cone), {},
                      {.lakes = {.evaporation = 2000}, .springs = {{"inflow", {200, 1400}, 0.1}}});
    EXPECT_EQ(baked.faults(), "");
    ASSERT_EQ(baked.world.solution.lakes.size(), 1U);
    const Lake& lake = baked.world.solution.lakes[0];
    EXPECT_NEAR(signed_area(lake.outline), 1.578e6, 0.02e6);
    EXPECT_EQ(lake.outlet, "");
    EXPECT_EQ(baked.river().mouth.into, Mouth::Into::lake);
}

TEST(Lakes, ASketchIntoAClosedBasinEndsInALakeThatItsFlowCanKeep) {
    const auto cone = [](Vec2 p) { return 0.02 * distance(p, {1500, 1500}); };
    Sketch sketch = sketch_of({{200, 1400}, {1450, 1500}}, 20);
    sketch.discharge = 0.1;
    for (const double evaporation : {2000.0, 0.0}) {
        const Baked baked(terrain_of(Grid::plain(301, 301, 10), cone), {sketch},
                          {.lakes = {.evaporation = evaporation}});
        EXPECT_EQ(baked.faults(), "");
        EXPECT_EQ(baked.river().mouth.into, Mouth::Into::lake);
        EXPECT_NEAR(signed_area(baked.world.solution.lakes.at(0).outline), evaporation > 0 ? 1.578e6 : 0.07e6, 0.03e6);
    }
}

TEST(Lakes, AnOpenOneLosesWhatEvaporates) {
    SolveSettings settings = two_inflows();
    settings.lakes.evaporation = 20'000;
    const Baked baked(bowl_map(), {}, settings);
    const double lost = 20 * signed_area(baked.world.solution.lakes.at(0).outline) / 31'557'600;
    EXPECT_NEAR(baked.stations().back().discharge, 0.75 - lost, 1e-3);
}

TEST(Lakes, ADeclaredOneStandsAtItsLevel) {
    SolveSettings settings = two_inflows();
    for (const double level : {103.0, 105.0}) {
        settings.declared_lakes = {{"tarn", {380, 420}, level}};
        const Baked baked(bowl_map(), {}, settings);
        EXPECT_EQ(baked.faults(), "");
        ASSERT_EQ(baked.world.solution.lakes.size(), 1U);
        EXPECT_EQ(baked.world.solution.lakes[0].name, "tarn");
        EXPECT_EQ(baked.world.solution.lakes[0].level, level);
        EXPECT_EQ(baked.world.solution.lakes[0].outlet, level > 104 ? "west" : "");
    }
    settings.declared_lakes = {{"tarn", middle, 108}};
    EXPECT_THAT([&] { Baked(bowl_map(), {}, settings); }, ThrowsMessage<InputError>(HasSubstr("spills at 106.00 m")));
    settings.declared_lakes = {{"tarn", middle, 99}};
    EXPECT_THAT([&] { Baked(bowl_map(), {}, settings); }, ThrowsMessage<InputError>(HasSubstr("at 100.00 m")));
}

TEST(Lakes, ASketchAcrossABasinMakesOneAndNoDyke) {
    const Baked baked(bowl_map(), {sketch_of({{160, 400}, {800, 400}}, 8)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_NEAR(baked.world.solution.lakes.at(0).level, 106, 1e-4);
    EXPECT_EQ(baked.station_near(middle).kind, Kind::lake);
    for_each_sample(baked.uncarved.grid().samples_in(Box::around(middle, 110)), [&](int column, int row) {
        ASSERT_EQ(baked.world.ground.at(column, row), baked.uncarved.at(column, row));
    });
}

TEST(Lakes, ASketchThroughARidgeTunnelsInsteadOfFloodingItsValley) {
    const auto dammed = [](Vec2 p) {
        return 80 - 0.02 * p.x + 0.06 * std::abs(p.y - 300) + 12 * smoothstep(120, 0, std::abs(p.x - 1100));
    };
    const Baked baked(terrain_of(Grid::plain(401, 151, 4), dammed), {sketch_of({{50, 300}, {1600, 300}}, 10)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_TRUE(baked.world.solution.lakes.empty());
    EXPECT_GT(baked.length_of(Kind::underground), 80);
}

TEST(Sea, IsOnlyWhatConnectsToTheEdge) {
    const auto behind_ridge = [](Vec2 p) {
        return std::min(20.0, 0.1 * (1000 - p.x)) - 50 * smoothstep(220, 60, distance(p, {400, 400}));
    };
    const Baked baked(
        terrain_of(Grid::plain(301, 201, 4), behind_ridge), {},
        {.sea_level = 0, .lakes = {.evaporation = 2000}, .network = NetworkSettings{.min_catchment = 0.02}});
    EXPECT_EQ(baked.faults(), "");
    const SparseHeights levels = water_levels(baked.world.ground, baked.world.solution);
    EXPECT_EQ(levels.at(280, 100), 0);
    EXPECT_EQ(baked.world.solution.lakes.size(), 1U);
    EXPECT_EQ(levels.at(100, 100), static_cast<float>(baked.world.solution.lakes.at(0).level));
    EXPECT_GT(std::abs(levels.at(100, 100)), 1);
}

TEST(Sea, ARiverStaysAboveItWidensAndEndsThere) {
    Sketch sketch = sketch_of({{50, 700}, {1790, 700}}, 16);
    sketch.depth = {2, 2};
    sketch.variation = 0;
    const Baked baked(coast(1), {sketch}, {.min_fall = 2, .sea_level = 0});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.river().mouth.into, Mouth::Into::sea);
    EXPECT_EQ(std::ranges::min(baked.stations(), {}, &Station::surface).surface, 0);
    EXPECT_NEAR(baked.stations().back().at.x, 1515, 20);
    EXPECT_NEAR(baked.stations().back().width, 32, 0.01);
}

TEST(Sea, ALargeRiverSplitsOnAFlatCoastAndItsBranchesSumToItsFlow) {
    SolveSettings settings{.sea_level = 0, .network = NetworkSettings{.min_catchment = 100, .rainfall = 0}};
    Sketch sketch = sketch_of({{0, 700}, {1600, 700}}, 0);
    sketch.width_from_flow = true;
    sketch.discharge = 10;

    const Baked baked(coast(0.6), {sketch}, settings);
    EXPECT_EQ(baked.faults(), "");
    ASSERT_EQ(baked.world.solution.rivers.size(), 3U);
    double sum = 0;
    for (const River& river : baked.world.solution.rivers) {
        EXPECT_EQ(river.mouth.into, Mouth::Into::sea);
        EXPECT_EQ(river.parent, river.name == "brook" ? "" : "brook");
        EXPECT_GT(river.stations.back().discharge, 1.5);
        sum += river.stations.back().discharge;
    }
    EXPECT_NEAR(sum, 10, 1e-4);

    settings.network->delta_width.reset();
    EXPECT_EQ(Baked(coast(0.6), {sketch}, settings).world.solution.rivers.size(), 1U);
}

TEST(PlantedLakeFaults, ABreachedShoreAFilledFloorAndAMouthOffItsLevel) {
    Baked baked(bowl_map(), {}, two_inflows());
    const auto sculpted = [&](const Box& box, float height) {
        const Heightmap sound = baked.world.ground.copy();
        for_each_sample(sound.grid().samples_in(box),
                        [&](int column, int row) { baked.world.ground(column, row) = height; });
        const auto faults = baked.faults_of("lakes");
        baked.world.ground = sound.copy();
        return faults;
    };
    const auto breach = sculpted({{385, 140}, {415, 220}}, 104);
    ASSERT_EQ(breach.size(), 1U);
    EXPECT_NEAR(breach[0].size, 2, 1e-3);
    const auto filled = sculpted(Box::around(middle, 80), 107);
    ASSERT_EQ(filled.size(), 1U);
    EXPECT_THAT(filled[0].what, HasSubstr("is dry"));

    baked.world.solution.rivers[1].stations.back().surface -= 0.5;
    EXPECT_THAT(baked.faults(), HasSubstr("0.50 m off the level of lake"));
    baked.world.solution.rivers[0].mouth = {Mouth::Into::sea, ""};
    baked.world.solution.sea_level = 50;
    EXPECT_THAT(baked.faults(), HasSubstr("off the level of the sea"));
}

} // namespace
} // namespace headwater::test
