#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "carve/memory.hpp"
#include "core/random.hpp"
#include "headwater/carve.hpp"
#include "headwater/neighbourhood.hpp"
#include "headwater/solve.hpp"
#include "network/memory.hpp"
#include "support/baked.hpp"
#include "support/refusal.hpp"

namespace headwater::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// Along x = 150.
Road road_across_valley(bool planned) { return {.name = "lane", .points = {{150, 0}, {150, 256}}, .planned = planned}; }
SolveSettings with_roads(std::vector<Road> roads) { return {.places = {.roads = std::move(roads)}}; }

SolveSettings with_town(Box box) {
    const Ring outline{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    return {.places = {.areas = {{"town", {{outline, {}}}}}}};
}

/// 3 m high and 7 m across its top.
double road_embankment(Vec2 p) { return std::clamp(3 - (std::abs(p.x - 150) - 3.5) / 2, 0.0, 3.0); }

Heightmap tilted_plain() {
    return terrain_of(Grid::plain(401, 257, 1), [](Vec2 p) { return 50 - 0.002 * p.x; });
}

/// How many samples of a box have changed by any bit.
int changed_in(const Baked& baked, Box box) {
    int count = 0;
    for_each_sample(baked.uncarved.grid().samples_in(box), [&](int column, int row) {
        count += baked.world.ground.at(column, row) != baked.uncarved.at(column, row) ? 1 : 0;
    });
    return count;
}

void expect_sound(const Baked& baked) {
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.faults_in(baked.water()), "");
}

const RoadCrossing& only_crossing(const Baked& baked) {
    EXPECT_EQ(baked.world.solution.crossings.size(), 1U);
    return baked.world.solution.crossings.at(0);
}

/// The steepest metre of the finished ground along x = 150.
double steepest_between(const Baked& baked, double south, double north) {
    double steepest = 0;
    for (int y = static_cast<int>(std::ceil(south)); y + 1 <= north; ++y) {
        steepest =
            std::max(steepest, std::abs(baked.world.ground.at({150, y + 1.0}) - baked.world.ground.at({150, y + 0.0})));
    }
    return steepest;
}

TEST(KeptGround, AnEmbankmentAcrossTheValleyGetsOneCulvertAndKeepsItsHeights) {
    for (const auto tunnel_cover : {std::optional(2.5), std::optional<double>()}) {
        SolveSettings settings = with_roads({road_across_valley(false)});
        settings.tunnel_cover = tunnel_cover;
        const Baked baked(valley(road_embankment), {valley_sketch()}, settings);
        expect_sound(baked);
        const RoadCrossing& crossing = only_crossing(baked);
        EXPECT_EQ(crossing.kind, CrossingKind::culvert);
        EXPECT_EQ(crossing.road + " over " + crossing.water, "lane over brook");
        EXPECT_NEAR(crossing.deck, valley_height(crossing.at.plan()) + 3, 0.03);
        EXPECT_NEAR(crossing.clearance, 3, 0.25);
        EXPECT_EQ(changed_in(baked, {{145.5, 0}, {154.5, 256}}), 0);

        ASSERT_EQ(baked.world.solution.rivers.size(), 1U);
        EXPECT_EQ(baked.river().mouth.into, Mouth::Into::edge);
        EXPECT_EQ(baked.station_near({150, 128}).kind, Kind::underground);
        EXPECT_EQ(baked.station_near({100, 128}).discharge, baked.station_near({200, 128}).discharge);
        EXPECT_NEAR(baked.station_near({120, 128}).surface, valley_height({120, 124}), 0.2) << "nothing ponds";
        EXPECT_EQ(baked.water().culverts.size(), 2U);
    }
}

TEST(KeptGround, ARoadDamsNoStreamOfANetwork) {
    const auto dam = [](Vec2 p) { return 2 * road_embankment(p); };
    const auto walled = [&](Vec2 p) { return dam(p) + 0.1 * std::abs(p.y - 128) - 0.03 * p.x; };
    SolveSettings settings{.lakes = {.min_area = 0.001, .max_cut = 0},
                           .network = NetworkSettings{.min_catchment = 0.01}};
    ASSERT_EQ(Baked(valley(walled), {}, settings).world.solution.lakes.size(), 1U);
    settings.places.roads = {road_across_valley(false)};
    const Baked baked(valley(walled), {}, settings);
    expect_sound(baked);
    EXPECT_EQ(baked.world.solution.lakes.size(), 0U);
    EXPECT_EQ(only_crossing(baked).kind, CrossingKind::culvert);
}

TEST(KeptGround, ARiverSinksUnderARoadAtGradeAndItsArchesFitTheCover) {
    const Baked baked(valley(), {valley_sketch()}, with_roads({road_across_valley(false)}));
    expect_sound(baked);
    EXPECT_EQ(changed_in(baked, {{145.5, 0}, {154.5, 256}}), 0);
    const RoadCrossing& crossing = only_crossing(baked);
    EXPECT_THAT(crossing.clearance, testing::AllOf(testing::Gt(0.5), testing::Lt(0.8)));
    for (const Culvert& culvert : baked.water().culverts) {
        EXPECT_LT(culvert.deck, crossing.deck + 0.15) << "no higher than a kerb";
        EXPECT_GT(culvert.soffit, culvert.at.z + 0.2);
    }
    EXPECT_NEAR(baked.station_near({245, 128}).surface, valley_height({245, 128}), 0.25) << "it comes up again";
}

TEST(KeptGround, ARiverGoesRoundATownWhereItsCorridorAllowsAndUnderItWhereNot) {
    const Box town{{170, 105}, {230, 160}};
    Sketch sketch = sketch_of({{10, 128}, {400, 128}}, 8);
    const Baked round(tilted_plain(), {sketch}, with_town(town));
    expect_sound(round);
    EXPECT_EQ(round.length_of(Kind::underground), 0);
    EXPECT_EQ(changed_in(round, town.grown(1)), 0);

    sketch.corridor = 10;
    const Baked under(tilted_plain(), {sketch}, with_town(town));
    expect_sound(under);
    EXPECT_NEAR(under.length_of(Kind::underground), 66, 8);
    EXPECT_EQ(changed_in(under, town.grown(1)), 0);
}

TEST(KeptGround, TheBlendTightensBesideItWithoutAStep) {
    Sketch sketch = sketch_of({{10, 128}, {400, 128}}, 8);
    sketch.corridor = 0;
    sketch.carve.style = BankStyle::embanked;
    const Box town{{150, 152}, {250, 200}};
    ASSERT_GT(changed_in(Baked(tilted_plain(), {sketch}), town), 500);
    const Baked baked(tilted_plain(), {sketch}, with_town(town));
    expect_sound(baked);
    EXPECT_EQ(changed_in(baked, town.grown(1)), 0);
    const auto rise = [&](double y) { return baked.world.ground.at({200, y}) - baked.uncarved.at({200, y}); };
    EXPECT_GT(rise(141), 1) << "the berm stands";
    for (int y = 141; y < 155; ++y) {
        EXPECT_THAT(rise(y) - rise(y + 1), testing::AllOf(testing::Ge(-1e-4), testing::Lt(0.5))) << y;
    }
}

TEST(KeptGround, APinThatHoldsTheWaterOverItIsRefusedWithThePlace) {
    Sketch sketch = valley_sketch();
    sketch.pins = {{.at = {180, 128}, .level = 49.0}};
    expect_refusal([&] { (void)solve(valley(), std::array{sketch}, with_roads({road_across_valley(false)})); },
                   {"river 'brook'", "cannot pass road 'lane' at (14", "Lower the pin"});
}

TEST(KeptGround, VerifyFindsAChangeInsideACorridor) {
    Baked baked(valley(road_embankment), {valley_sketch()}, with_roads({road_across_valley(false)}));
    baked.world.before(150, 130) = baked.world.ground(150, 130);
    baked.world.ground(150, 130) += 0.01F;
    const std::vector<Fault> faults = baked.faults_of("protected");
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_EQ(faults[0].at, (Vec2{150, 126}));
    EXPECT_THAT(faults[0].what, HasSubstr("road 'lane' has changed, by up to 0.01 m"));
}

TEST(KeptGround, AnExistingBridgeHasItsChannelCarvedAndItsApproachesKept) {
    Road road = road_across_valley(false);
    road.crossing = CrossingKind::bridge;
    const Baked baked(valley(road_embankment), {valley_sketch()}, with_roads({road}));
    expect_sound(baked);
    const RoadCrossing& bridge = only_crossing(baked);
    EXPECT_EQ(bridge.kind, CrossingKind::bridge);
    EXPECT_EQ(baked.length_of(Kind::underground), 0);
    EXPECT_EQ(changed_in(baked, {{146, 0}, {154, bridge.abutments[0].y}}), 0);
    EXPECT_EQ(changed_in(baked, {{146, bridge.abutments[1].y}, {154, 256}}), 0);
    EXPECT_NEAR(bridge.abutments[0].z, baked.uncarved.at(bridge.abutments[0].plan()), 1e-3);
}

TEST(PlannedRoad, ABridgeClearsTheWaterAndItsApproachesKeepTheirGradeAndSlope) {
    Road road = road_across_valley(true);
    road.clearance = 3;
    road.max_grade = 0.06;
    road.side_slope = 3;
    const Baked bare(valley(), {valley_sketch()});
    const Baked baked(valley(), {valley_sketch()}, with_roads({road}));
    expect_sound(baked);
    EXPECT_EQ(baked.river(), bare.river());
    const RoadCrossing& bridge = only_crossing(baked);
    EXPECT_EQ(bridge.kind, CrossingKind::bridge);
    EXPECT_NEAR(bridge.clearance, 3, 0.05);
    EXPECT_NEAR(bridge.deck, baked.station_near(bridge.at.plan()).surface + 3.8, 0.08);
    EXPECT_NEAR(bridge.span, bridge.abutments[1].y - bridge.abutments[0].y, 2e-3);
    EXPECT_THAT(bridge.span, testing::AllOf(testing::Gt(14), testing::Lt(24)));
    for (const Vec3 abutment : bridge.abutments) {
        EXPECT_NEAR(baked.world.ground.at(abutment.plan()), bridge.deck, 0.01);
    }
    EXPECT_NEAR(steepest_between(baked, 0, bridge.abutments[0].y), 0.06, 2e-3);
    EXPECT_NEAR(steepest_between(baked, bridge.abutments[1].y, 256), 0.06, 2e-3);
    const double y = std::ceil(bridge.abutments[1].y) + 3;
    EXPECT_NEAR(baked.world.ground.at({153.5, y}), baked.world.ground.at({150, y}), 1e-3);
    EXPECT_NEAR(baked.world.ground.at({156, y}) - baked.world.ground.at({159, y}), 1, 1e-3);

    ASSERT_EQ(baked.world.solution.gradings.size(), 2U);
    Box footprints;
    for (const Grading& grading : baked.world.solution.gradings) {
        std::ranges::for_each(grading.footprint, [&](Vec2 corner) { footprints.include(corner); });
    }
    EXPECT_LT(footprints.high.x - footprints.low.x, 50);
    for_each_sample(bare.uncarved.window(), [&](int column, int row) {
        if (!footprints.contains(bare.uncarved.grid().local(column, row))) {
            ASSERT_EQ(baked.world.ground.at(column, row), bare.world.ground.at(column, row));
        }
    });
}

TEST(PlannedRoad, ANarrowStreamGetsACulvertUnderItsEmbankment) {
    const Baked baked(valley(), {sketch_of({{10, 128}, {256, 128}}, 3)}, with_roads({road_across_valley(true)}));
    expect_sound(baked);
    const RoadCrossing& culvert = only_crossing(baked);
    EXPECT_EQ(culvert.kind, CrossingKind::culvert);
    EXPECT_NEAR(baked.world.ground.at(culvert.at.plan()), culvert.deck, 0.01);
    EXPECT_LT(steepest_between(baked, 0, 256), 0.081);
    const Water water = baked.water();
    ASSERT_EQ(water.culverts.size(), 2U);
    EXPECT_GT(std::abs(water.culverts[0].at.x - 150), 3.5);
    EXPECT_LT(water.culverts[0].deck, culvert.deck + 0.1);
}

TEST(PlannedRoad, AFordIsShallowAndARiverTooStrongForOneGetsABridge) {
    Road road = road_across_valley(true);
    road.crossing = CrossingKind::ford;
    Sketch sketch = valley_sketch();
    sketch.carve.freeboard = 1;
    const Baked baked(valley(), {sketch}, with_roads({road}));
    expect_sound(baked);
    const RoadCrossing& ford = only_crossing(baked);
    EXPECT_EQ(ford.kind, CrossingKind::ford);
    EXPECT_NEAR(ford.clearance, -0.3, 0.05);
    EXPECT_NEAR(baked.world.ground.at(ford.at.plan()), ford.deck, 0.05);
    EXPECT_LT(steepest_between(baked, 0, 256), 0.2);
    EXPECT_GT(steepest_between(Baked(valley(), {sketch}), 0, 256), 0.3);

    sketch.discharge = 10;
    const Baked strong(valley(), {sketch}, with_roads({road}));
    EXPECT_EQ(only_crossing(strong).kind, CrossingKind::bridge);
    EXPECT_THAT(strong.notices, Contains(HasSubstr("it gets a bridge, since a ford needs")));
}

TEST(PlannedRoad, ASideRoadRampsUpToTheApproachThatItJoins) {
    const Road side{.name = "towpath", .points = {{40, 146}, {150, 146}}, .width = 4, .planned = true};
    const Baked baked(valley(), {valley_sketch()}, with_roads({road_across_valley(true), side}));
    expect_sound(baked);
    EXPECT_GT(baked.world.ground.at({150, 146}) - baked.uncarved.at({150, 146}), 1);
    for (int x = 41; x < 150; ++x) {
        EXPECT_LT(std::abs(baked.world.ground.at({x + 1.0, 146}) - baked.world.ground.at({x + 0.0, 146})), 0.1) << x;
    }
}

TEST(PlannedRoad, AnApproachThatKeptGroundCutsShortFailsByName) {
    SolveSettings settings = with_town({{140, 146}, {160, 170}});
    settings.places.roads = {road_across_valley(true)};
    const Baked baked(valley(), {valley_sketch()}, settings);
    EXPECT_EQ(changed_in(baked, {{140, 146}, {160, 170}}), 0);
    const std::vector<Fault> faults = baked.faults_of("roads");
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_THAT(faults[0].what,
                testing::AllOf(HasSubstr("under the approach of road 'lane'"), HasSubstr("protected area 'town'")));
}

TEST(PlannedRoad, AWindowAndALiveEditGiveTheWholeBakesBits) {
    SolveSettings settings = with_town({{60, 140}, {90, 170}});
    settings.places.roads = {road_across_valley(true)};
    const Heightmap ground = valley();
    SolveMemory solving;
    CarveMemory carving;
    for (int round = 0; round < 2; ++round, settings.places.areas[0].parts[0].outline[0].y -= 4) {
        const Solution solution = solve(ground, std::array{valley_sketch()}, settings, &solving, {});
        ASSERT_TRUE(solution == solve(ground, std::array{valley_sketch()}, settings));
        const SparseHeights whole = carve(ground, solution);
        const SparseHeights live = carve(ground, solution, &carving, {});
        const Window part{140, 100, 20, 60};
        const Neighbourhood around = neighbourhood_of(solution, ground.grid(), part);
        const SparseHeights windowed = carve(ground.copy(around.ground), around);
        for_each_sample(ground.window(), [&](int column, int row) {
            const auto same = testing::NanSensitiveFloatNear(whole.at(column, row), 0);
            ASSERT_THAT(live.at(column, row), same);
            ASSERT_THAT((part.contains(column, row) ? windowed : whole).at(column, row), same);
        });
    }
}

/// All that lies south of y = 500.
struct SouthernBasin {
    explicit SouthernBasin(const Baked& baked) {
        const auto south = [](auto point) { return point.y < 500; };
        const Water water = baked.water();
        std::ranges::copy_if(baked.world.solution.rivers, std::back_inserter(rivers),
                             [&](const River& river) { return south(river.stations.back().at); });
        std::ranges::copy_if(water.patches, std::back_inserter(patches), south, &Patch::at);
        for (const Triangle& triangle : water.surface.triangles) {
            for (const std::uint32_t corner : triangle) {
                if (south(water.surface.vertices[corner].at)) {
                    corners.push_back(water.surface.vertices[corner]);
                }
            }
        }
        ground = hash_of(baked.world.ground.copy(baked.uncarved.grid().samples_in({{0, 0}, {1000, 500}})));
    }

    std::vector<River> rivers;
    std::vector<Patch> patches;
    std::vector<Vertex> corners;
    std::uint64_t ground = 0;
};

TEST(TwoBasins, ARiverAddedToOneLeavesTheOthersNamesSprayAndBytes) {
    const auto basins = [](Vec2 p) {
        return 100 - 0.06 * p.x + 0.15 * std::abs(std::abs(p.y - 500) - 250) + 4 * noise(1, p, 130);
    };
    const SolveSettings settings{.seed = 5, .network = NetworkSettings{.min_catchment = 0.006, .exaggeration = 300}};
    const Sketch southern = sketch_of({{50, 250}, {1000, 250}}, 6);
    Sketch added = sketch_of({{30, 760}, {1000, 740}}, 14);
    added.name = "added";
    const Baked before(terrain_of(Grid::plain(501, 501, 2), basins), {southern}, settings);
    const Baked after(terrain_of(Grid::plain(501, 501, 2), basins), {added, southern}, settings);
    ASSERT_NE(hash_of(before.world.ground), hash_of(after.world.ground));
    const SouthernBasin was(before);
    const SouthernBasin is(after);
    ASSERT_GT(was.rivers.size(), 2U);
    ASSERT_GT(was.patches.size(), 100U);
    EXPECT_TRUE(is.rivers == was.rivers);
    EXPECT_TRUE(is.patches == was.patches);
    EXPECT_TRUE(is.corners == was.corners);
    EXPECT_EQ(is.ground, was.ground);
}

} // namespace
} // namespace headwater::test
