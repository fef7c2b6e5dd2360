#include "headwater/flood.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numbers>

#include "core/maths.hpp"
#include "headwater/flood_query.hpp"
#include "support/random_world.hpp"
#include "support/refusal.hpp"
#include "support/water.hpp"
#include "water/clearance.hpp"
#include "water/lake_shape.hpp"

namespace headwater::test {
namespace {

using Relief = std::function<double(Vec2)>;

/// A river 4 m wide and 1 m deep along y = `y`, from the west edge to `end`.
River eastward_river(const std::string& name, double y, const std::function<double(double)>& surface, int end = 128) {
    River river{.name = name, .mouth = {Mouth::Into::edge, {}}};
    for (int x = 0; x <= end; ++x) {
        river.stations.push_back({.at = {1.0 * x, y}, .surface = surface(x), .width = 4, .depth = 1, .corridor = 8});
    }
    return river;
}

/// 129 × 129 samples with such rivers in trenches, which start no bank: the land is exactly `relief`.
World trenched(const Relief& relief, std::vector<River> rivers) {
    Heightmap ground = terrain_of(Grid::plain(129, 129, 1), [&](Vec2 p) {
        for (const River& river : rivers) {
            if (std::abs(p.y - river.stations[0].at.y) < 2 && p.x <= river.stations.back().at.x) {
                return river.stations[static_cast<std::size_t>(p.x)].surface - 1;
            }
        }
        return relief(p);
    });
    return {std::move(ground), SparseHeights(), {.rivers = std::move(rivers)}};
}

World level_river_in(const Relief& relief) {
    return trenched(relief, {eastward_river("brook", 20, [](double) { return 10; })});
}

float value_at(const SparseGrid<float>& map, int x, int y) { return map.at(x, map.extent().rows - 1 - y); }

FloodDepths risen(const World& world, double rise) { return flood_by_rise(world, first_flood(world, rise), rise); }

/// The most that the water stands over a neighbouring sample's water, or over its ground if it is dry.
double highest_face(const World& world, const FloodDepths& depths) {
    double highest = 0;
    const auto top = [&](int c, int r) { return world.ground.at(c, r) + depths.at(c, r); };
    for_each_sample(depths.extent(), [&](int c, int r) {
        for (const float beside : {top(c + 1, r), top(c - 1, r), top(c, r + 1), top(c, r - 1)}) {
            highest = depths.at(c, r) > 0 ? std::fmax(highest, top(c, r) - beside) : highest;
        }
    });
    return highest;
}

double area_within(const std::vector<Polygon>& outlines) {
    double area = 0;
    for (const Polygon& outline : outlines) {
        area += signed_area(outline.outline);
        for (const Ring& hole : outline.holes) {
            area += signed_area(hole);
        }
    }
    return area;
}

TEST(FloodRise, BesideAnEvenRiverTheRiseIsTheHeightOverItOutToItsEnds) {
    for (const double fall : {0.01, 0.04}) {
        const auto surface = [fall](double x) { return 50 - fall * x; };
        const World world = trenched([&](Vec2 p) { return surface(p.x) + 0.05 * std::abs(p.y - 64); },
                                     {eastward_river("brook", 64, surface)});
        const FirstFlood first = first_flood(world);
        for_each_sample({0, 66, 129, 63}, [&](int x, int y) {
            ASSERT_NEAR(value_at(first.rise, x, y), 0.05 * (y - 64), 0.001) << fall << " at " << x << ", " << y;
        });
    }
}

TEST(FloodQuery, BetweenSamplesTheLevelAndTheShoreFollowTheClosedForm) {
    const World world = level_river_in([](Vec2 p) { return 10 + 0.05 * std::abs(p.y - 20); });
    const FloodQuery query(world, 4);
    for (const double rise : {0.31, 1.0, 4.0}) {
        for (int step = 0; step < 1000; ++step) {
            const Vec2 point{20 + 0.083 * step, 23 + 0.103 * step};
            const Reading reading = query.at(point, rise);
            ASSERT_NEAR(reading.depth, std::max(0.0, rise - 0.05 * (point.y - 20)), 1e-5) << rise << ", " << point.y;
            ASSERT_EQ(reading.level.has_value(), reading.depth > 0);
            ASSERT_NEAR(reading.level.value_or(10 + rise), 10 + rise, 1e-5);
        }
    }
    EXPECT_THAT(query.at({-50, 20}, 1), testing::FieldsAre(testing::IsNan(), std::nullopt, 0, testing::_));
    expect_refusal([&] { return query.at({5, 5}, 4.1); }, {"0 to 4 m"});
    expect_refusal([&] { return FloodQuery(world, 0).at({5, 5}, 0.1); }, {"0 to 0 m"});
}

TEST(FloodQuery, LowGroundBehindADiagonalWallIsDryUntilItIsTopped) {
    const World world = level_river_in([](Vec2 p) { return p.y - p.x == 30 ? 12.0 : 10.2; });
    const FloodQuery query(world, 3);
    EXPECT_NEAR(query.at({41, 70}, 1).depth, 0.8, 1e-5);
    for (const Vec2 behind : {Vec2{40, 71}, Vec2{40.1, 70.9}, Vec2{40.3, 70.7}, Vec2{30.5, 90.5}}) {
        EXPECT_EQ(query.at(behind, 1).depth, 0) << behind.x;
        EXPECT_NEAR(query.at(behind, 2.5).level.value_or(0), 12.5, 1e-5) << behind.x;
    }
}

TEST(FloodQuery, StartsFromTheBakesOwnWaterAndNeverGetsShallower) {
    const Baked baked(valley(), {valley_sketch()});
    const WorldQuery own(baked.world);
    const FloodQuery query(baked.world, 2);
    for (int step = 0; step < 5000; ++step) {
        const Vec2 point{0.0512 * step, 108 + 0.41 * (step % 97)};
        Reading before = own.at(point);
        ASSERT_EQ(query.at(point, 0).level, before.level);
        for (const double rise : {0.01, 0.1, 0.5, 2.0}) {
            const Reading risen = query.at(point, rise);
            ASSERT_GE(risen.depth, before.depth) << rise << " at " << point.x << ", " << point.y;
            ASSERT_EQ(risen.flow, before.flow);
            before = risen;
        }
    }
}

// The solved surface wavers by a few centimetres, which the flood evens out.
TEST(FloodRise, OnTheValleyDepthAndWidthFollowTheClosedForm) {
    const Baked baked(valley(), {straight_sketch(8)});
    const FirstFlood first = first_flood(baked.world, 4);
    for (const double rise : {1.0, 3.0}) {
        const FloodDepths depths = flood_by_rise(baked.world, first, rise);
        for (const double x : {40.0, 128.0, 200.0, 256.0}) {
            const Station& station = baked.station_near({x, 128});
            const double level = station.surface - 0.01 * (x - station.at.x) + rise;
            for (int y = 0; y <= 256; ++y) {
                EXPECT_NEAR(value_at(depths, static_cast<int>(x), y),
                            std::max(0.0, level - baked.world.ground.at({x, 1.0 * y})), 0.05)
                    << x << ", " << y;
            }
        }
        const std::vector<Polygon> outlines = flood_outlines(baked.world, depths);
        ASSERT_EQ(outlines.size(), 1);
        for (const Vec2 point : outlines[0].outline) {
            if (point.x > 40 && point.x < 255) {
                const Station& station = baked.station_near(point);
                const double sunk = valley_height(station.at) - station.surface;
                EXPECT_NEAR(std::abs(point.y - 128), (rise - sunk) / 0.05, 1) << point.x;
            }
        }
    }
}

TEST(FloodRise, RunsDownAStreetAndReportsWhenEachPlaceGetsWet) {
    // The street climbs 2 cm a metre between houses that stand 5 m over the river.
    World world = level_river_in([](Vec2 p) { return std::abs(p.x - 60) < 3 && p.y > 20 ? 10 + 0.02 * p.y : 15; });
    world.solution.places = {.areas = {{"market", {{.outline = {{50, 79.5}, {70, 79.5}, {70, 99}, {50, 99}}}}}},
                             .named = {{"inn", {60, 50}}, {"roof", {30, 50}}, {"abroad", {900, 50}}}};
    const FloodDepths depths = risen(world, 1.5);
    EXPECT_NEAR(value_at(depths, 60, 50), 0.5, 1e-4);
    EXPECT_GT(value_at(depths, 60, 74), 0);
    EXPECT_EQ(value_at(depths, 60, 76), 0);
    EXPECT_EQ(value_at(depths, 64, 50), 0);

    const auto wet_at = [](double rise) {
        return testing::Field(&PlaceRise::rise, testing::Optional(testing::DoubleNear(rise, 1e-4)));
    };
    const auto never = testing::Field(&PlaceRise::rise, std::nullopt);
    EXPECT_THAT(flood_rises(world).places, testing::ElementsAre(wet_at(1), wet_at(5), never, wet_at(1.6)));
    const FloodRises up_to_two = flood_rises(world, first_flood(world, 2));
    EXPECT_THAT(up_to_two.places, testing::ElementsAre(wet_at(1), never, never, wet_at(1.6)));
    EXPECT_EQ(up_to_two.places[3].at.y, 80);
    EXPECT_NEAR(measure_flood(world, depths).places[0].depth, 0.5, 1e-4);
}

TEST(FloodRise, AHollowBehindADiagonalWallOfOneCellIsDryUntilTheWallIsTopped) {
    const World world = level_river_in([](Vec2 p) {
        const double ring = std::abs(p.x - 64) + std::abs(p.y - 70);
        if (ring == 20) {
            return 12.0;
        }
        return ring < 20 ? 6 : 10.5;
    });
    const FirstFlood first = first_flood(world);
    EXPECT_NEAR(value_at(first.rise, 64, 70), 2, 1e-5);
    EXPECT_NEAR(value_at(flood_by_rise(world, first, 2.1), 64, 70), 6.1, 1e-4);
    for (const FloodDepths& depths : {flood_by_rise(world, first, 1.9), flood_to_level(world, 11.9, {5, 20})}) {
        EXPECT_EQ(value_at(depths, 64, 70), 0);
        EXPECT_NEAR(value_at(depths, 64, 100), 1.4, 1e-4);
        const std::vector<Polygon> outlines = flood_outlines(world, depths);
        ASSERT_EQ(outlines.size(), 1);
        EXPECT_EQ(outlines[0].holes.size(), 1);
        EXPECT_THAT(heights_over(flood_mesh(world, depths), {64, 70}), testing::IsEmpty());
    }
}

TEST(FloodRise, NoDataIsNoPath) {
    const World world = level_river_in([](Vec2 p) { return p.y == 60 ? no_data : 10.5; });
    for (const FloodDepths& depths : {risen(world, 3), flood_to_level(world, 13, {5, 20})}) {
        EXPECT_NEAR(value_at(depths, 30, 59), 2.5, 1e-4);
        EXPECT_EQ(measure_flood(world, depths).area, 129 * 60);
    }
}

TEST(FloodRise, TwoRiversAtDifferentLevelsMeetWithNoWall) {
    const World world = trenched(
        [](Vec2 p) { return 10.2 + std::clamp((p.y - 30) / 60, 0.0, 1.0); },
        {eastward_river("low", 30, [](double) { return 10; }), eastward_river("high", 90, [](double) { return 11; })});
    const FloodDepths depths = risen(world, 2);
    EXPECT_EQ(measure_flood(world, depths).area, 129 * 129);
    EXPECT_LT(highest_face(world, depths), 0.08);
    EXPECT_NEAR(world.ground.at({64, 34}) + value_at(depths, 64, 34), 12, 0.001);
    EXPECT_NEAR(world.ground.at({64, 86}) + value_at(depths, 64, 86), 13, 0.001);
}

TEST(FloodRise, TheLandUnderAFallTakesThePoolsLevel) {
    const auto surface = [](double x) { return x < 64 ? 30.0 : 10.0; };
    const World world = trenched([&](Vec2 p) { return surface(p.x) + 0.05 * std::abs(p.y - 64); },
                                 {eastward_river("brook", 64, surface)});
    const FloodDepths depths = risen(world, 1);
    for_each_sample({68, 66, 60, 60}, [&](int x, int y) {
        ASSERT_NEAR(value_at(depths, x, y), std::max(0.0, 1 - 0.05 * (y - 64)), 0.05) << x << ", " << y;
    });
    EXPECT_NEAR(value_at(depths, 30, 74), 0.5, 0.01);
}

TEST(FloodRise, ASpillDownAHillsideThinsOutAndFillsNothingBelow) {
    const World world = level_river_in([](Vec2 p) { return 10.5 - 0.3 * std::max(0.0, p.y - 24); });
    const FloodDepths depths = risen(world, 1);
    EXPECT_GT(value_at(depths, 64, 30), 0);
    EXPECT_EQ(value_at(depths, 64, 100), 0);
    EXPECT_LE(measure_flood(world, depths).max_depth, 2.001);
    EXPECT_LT(highest_face(world, depths), 0.7);
}

TEST(FloodRise, TheGroundOverACulvertIsDryUntilItIsTopped) {
    const Baked baked(valley([](Vec2 p) { return 9 * smoothstep(35, 15, std::abs(p.x - 140)); }), {straight_sketch(8)});
    ASSERT_GT(baked.length_of(Kind::underground), 0);
    const double cover = valley_height({140, 128}) + 9 - baked.station_near({140, 128}).surface;
    EXPECT_NEAR(value_at(first_flood(baked.world, 12).rise, 140, 128), cover, 0.3);
    const FloodDepths depths = flood_to_level(baked.world, 50, {220, 128});
    EXPECT_EQ(value_at(depths, 140, 128), 0);
    EXPECT_NEAR(value_at(depths, 80, 140), 50 - baked.world.ground.at({80, 140}), 1e-4);
}

TEST(FloodRise, TheSeaKeepsItsLevelAndTheRiseFadesTowardsIt) {
    const auto coast = [](Vec2 p) { return 4 - 0.01 * p.x + 0.05 * std::abs(p.y - 64); };
    Sketch sketch = straight_sketch(6);
    sketch.points = {{10, 64}, {450, 64}};
    const Baked baked(terrain_of(Grid::plain(513, 129, 1), coast), {sketch}, {.sea_level = 0});
    const FloodDepths depths = risen(baked.world, 2);
    EXPECT_NEAR(value_at(depths, 500, 64), 1, 1e-4);
    EXPECT_NEAR(baked.world.ground.at({100, 70}) + value_at(depths, 100, 70), baked.station_near({100, 64}).surface + 2,
                0.05);
    EXPECT_LT(highest_face(baked.world, depths), 0.1);
}

TEST(FloodRise, ALakeRisesWithItsRiverOrElseOnceTheFloodReachesIt) {
    const auto pond = [](const char* name, double level, Vec2 at) {
        return Lake{
            name, level, {at + Vec2{-9.5, -9.5}, at + Vec2{9.5, -9.5}, at + Vec2{9.5, 9.5}, at + Vec2{-9.5, 9.5}}};
    };
    World world = level_river_in([](Vec2 p) {
        return std::abs(p.x - 64) < 10 && (std::abs(p.y - 20) < 10 || std::abs(p.y - 90) < 10) ? 8 : 12;
    });
    world.solution.lakes = {pond("on the river", 10, {64, 20}), pond("apart", 11, {64, 90})};
    EXPECT_NEAR(value_at(risen(world, 1.5), 64, 27), 3.5, 1e-4);
    EXPECT_NEAR(value_at(risen(world, 1.5), 64, 90), 3, 1e-4);
    EXPECT_NEAR(value_at(risen(world, 2.5), 64, 90), 4.5, 1e-4);
}

TEST(FloodRise, TheBanksAreToppedAtTheirLowestPlace) {
    const World world = level_river_in([](Vec2 p) {
        if (std::abs(p.y - 20) > 5) {
            return 10.1;
        }
        return std::abs(p.x - 90) < 2 && p.y > 20 ? 10.4 : 11;
    });
    const FloodRises rises = flood_rises(world);
    ASSERT_EQ(rises.banks.size(), 1);
    EXPECT_NEAR(rises.banks[0].lowest, 0.4, 1e-4);
    EXPECT_NEAR(rises.banks[0].median, 1, 1e-4);
    EXPECT_LT(distance(rises.banks[0].at, {90, 23}), 2.5);
    EXPECT_NEAR(value_at(first_flood(world).rise, 10, 100), 0.4, 1e-4);
}

TEST(FloodLevel, FillsACone) {
    const World world{terrain_of(Grid::plain(257, 257, 2), [](Vec2 p) { return 0.1 * distance(p, {256, 256}); }),
                      SparseHeights(),
                      {}};
    const FloodDepths depths = flood_to_level(world, 20, {300, 200});
    const double area = std::numbers::pi * 200 * 200;
    EXPECT_NEAR(measure_flood(world, depths).volume, area * 20 / 3, area * 0.001);
    const std::vector<Polygon> outlines = flood_outlines(world, depths);
    EXPECT_NEAR(area_within(outlines), area, area * 0.002);
    for (const Vec2 point : outlines.at(0).outline) {
        EXPECT_NEAR(distance(point, {256, 256}), 200, 0.21);
    }
    const Mesh mesh = flood_mesh(world, depths);
    EXPECT_LT(mesh.vertices.size(), 800); // The water covers 31,000 samples.
    EXPECT_THAT(heights_over(mesh, {200, 300}), testing::ElementsAre(testing::DoubleNear(20, 1e-4)));

    EXPECT_THAT(refusal([&] { return flood_to_level(world, 5, {256, 356}); }), testing::HasSubstr("is at 10.00 m"));
    EXPECT_THAT(refusal([&] { return flood_to_level(world, 5, {-9, 0}); }), testing::HasSubstr("off the map"));
    EXPECT_THAT(refusal([&] { return first_flood(world, -1); }), testing::HasSubstr("give 0 to"));
    EXPECT_THAT(refusal([&] { return flood_by_rise(world, first_flood(world, 1), 2); }),
                testing::HasSubstr("0 to 1 m"));
}

/// It covers what the outlines do, faces up, and has no open edge over the ground.
void expect_sound_flood_mesh(const World& world, const FloodDepths& depths) {
    const Mesh mesh = flood_mesh(world, depths);
    std::map<std::array<std::uint32_t, 2>, int> sides;
    double area = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        const Vec2 first = mesh.vertices[a].at.plan();
        const double twice = cross(mesh.vertices[b].at.plan() - first, mesh.vertices[c].at.plan() - first);
        ASSERT_GT(twice, 0);
        area += twice / 2;
        ASSERT_EQ((++sides[{a, b}] + ++sides[{b, c}] + ++sides[{c, a}]), 3);
    }
    double rim = 0;
    for (const auto& [side, count] : sides) {
        if (!sides.contains({side[1], side[0]})) {
            const Vec3 from = mesh.vertices[side[0]].at;
            const Vec3 to = mesh.vertices[side[1]].at;
            ASSERT_LT(height_over_ground(world.ground, from, to), -0.049);
            rim += distance(from.plan(), to.plan());
        }
    }
    EXPECT_NEAR(area, area_within(flood_outlines(world, depths)), 0.02 * rim * world.ground.grid().cell());
}

TEST(FloodRise, InRandomWorldsTheMapTheDepthsTheOutlinesAndTheMeshAgree) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        SCOPED_TRACE(seed);
        RandomWorld random = random_world(seed);
        const Baked baked(std::move(random.ground), random.sketches, random.settings);
        const World& world = baked.world;
        const SparseHeights own = water_levels(world.ground, world.solution);
        const FirstFlood first = first_flood(world, 6);
        const FloodDepths none = flood_by_rise(world, first, 0);
        const FloodDepths some = flood_by_rise(world, first, 1.7);
        const FloodDepths alone = risen(world, 1.7);
        int wrong = 0;
        for_each_sample(some.extent(), [&](int c, int r) {
            const bool wet = first.rise.at(c, r) <= 1.7F || !std::isnan(first.standing.at(c, r));
            const bool right = std::abs(none.at(c, r) - std::fmax(0.0F, own.at(c, r) - world.ground.at(c, r))) < 1e-5 &&
                               (some.at(c, r) > 0) == wet && some.at(c, r) == alone.at(c, r) &&
                               some.at(c, r) >= none.at(c, r);
            wrong += right ? 0 : 1;
        });
        EXPECT_EQ(wrong, 0);
        expect_sound_flood_mesh(world, some);
    }
}

} // namespace
} // namespace headwater::test
