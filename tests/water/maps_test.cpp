#include "water/maps.hpp"

#include <gmock/gmock.h>

#include "io/show/worlds.hpp"
#include "io/water/samples.hpp"

namespace headwater::test {
namespace {

WaterMaps maps_of(const World& world, const Water& water = {}) {
    return water_maps(world.ground, world.solution, water);
}

Vec2 flow_at(const WaterMaps& maps, int x, int y) {
    const auto [east, north] = maps.flow.at(x, maps.flow.extent().rows - 1 - y);
    return {east, north};
}

TEST(WaterMaps, MaskAChannelFromItsMiddleOutwards) {
    const WaterMaps maps = maps_of(channel_world());
    int banks = 0;
    for (int row = 0; row < 65; ++row) {
        SCOPED_TRACE(row);
        const int out = std::abs(row - 32);
        EXPECT_EQ(maps.water.at(64, row), out < 4.3 ? 255 : 0);
        EXPECT_EQ(maps.bed.at(64, row), out < 4.3 ? 255 : 0);
        EXPECT_EQ(maps.corridor.at(64, row), out < 17.2 ? 255 : 0);
        EXPECT_EQ(maps.level.at(64, row) == 9, out <= 5);
        EXPECT_TRUE(maps.bank.at(64, row) == 0 || (out > 4.3 && out < 15));
        banks += maps.bank.at(64, row) / 255;
    }
    EXPECT_GE(banks, 4);
    EXPECT_TRUE(maps.foam.tiles().empty() && maps.hole.tiles().empty());
}

TEST(WaterMaps, FlowRunsDownstreamAndSlowsToTheBanks) {
    const WaterMaps maps = maps_of(channel_world());
    double sum = 0;
    for (int y = 28; y <= 36; ++y) {
        const Vec2 flow = flow_at(maps, 64, y);
        EXPECT_GT(flow.x, flow_at(maps, 64, y < 32 ? y - 1 : y + 1).x);
        EXPECT_EQ(flow.y, 0);
        sum += flow.x;
    }
    EXPECT_NEAR(sum / 9, 0.5, 0.05) << "the stations' velocity";
    EXPECT_EQ(flow_at(maps, 64, 40), Vec2{});
}

TEST(WaterMaps, FlowHasNoJumpAtAJunction) {
    River brook{.name = "side", .mouth = {Mouth::Into::river, "brook"}};
    for (int i = 7; i >= 0; --i) {
        brook.stations.push_back({{64, 32 + 4.0 * i}, 9, 12, 1, 0.5, 1, 20});
    }
    const WaterMaps maps =
        maps_of(carved_plain(Grid::plain(129, 65, 1), [](Vec2) { return 8; }, {river_along(32, 0, 128, 20), brook}));
    EXPECT_LT(flow_at(maps, 64, 52).y, -0.5);
    EXPECT_GT(flow_at(maps, 64, 31).x, 0.5);
    for (int y = 28; y < 52; ++y) {
        EXPECT_LT(distance(flow_at(maps, 64, y), flow_at(maps, 64, y + 1)), 0.25) << y; // A switch would be 0.8.
    }
}

TEST(WaterMaps, ShowNoWaterUnderground) {
    World world = channel_world();
    for (Station& station : world.solution.rivers[0].stations) {
        station.kind = std::abs(station.at.x - 64) < 20 ? Kind::underground : Kind::open;
    }
    const WaterMaps maps = maps_of(world);
    EXPECT_EQ(maps.water.at(64, 32) + maps.bed.at(64, 32) + maps.bank.at(64, 26), 0);
    EXPECT_EQ(flow_at(maps, 64, 32), Vec2{});
    EXPECT_EQ(maps.bed.at(20, 32), 255);
}

TEST(WaterMaps, StillWaterHasAShoreButNoBed) {
    const WaterMaps maps = maps_of(lake_and_sea_world());
    EXPECT_EQ(maps.water.at(40, 32), 255);
    EXPECT_EQ(maps.bed.at(40, 32), 0);
    EXPECT_EQ(maps.water.at(101, 5), 255);
    EXPECT_THAT((std::array{maps.bank.at(99, 5), maps.bank.at(100, 5), maps.bank.at(101, 5)}),
                testing::ElementsAre(0, 255, 0));
    EXPECT_EQ(flow_at(maps, 120, 5), Vec2{});
}

TEST(WaterMaps, FoamComesFromTheSurfaceAndTheSprayAndStaysOnTheWater) {
    const Water water{
        .surface =
            sheet(1, [](int c, int r) { return Vertex{.at = {10.0 + 10 * c, 22.0 + 20 * r, 9}, .foam = 1.0 * c}; }),
        .patches = {{.at = {80, 32, 9}, .radius = 2, .opacity = 0.8}, {.at = {100.5, 32.5, 9}, .radius = 0.3}}};
    const WaterMaps maps = maps_of(channel_world(), water);
    for (int x = 10; x <= 20; ++x) {
        EXPECT_NEAR(maps.foam.at(x, 32), 25.5 * (x - 10), 0.6);
    }
    EXPECT_EQ(maps.foam.at(21, 32), 0);
    EXPECT_EQ(maps.foam.at(20, 25), 0) << "the surface's rim, under the bank";
    EXPECT_THAT((std::array{maps.foam.at(80, 32), maps.foam.at(81, 32), maps.foam.at(82, 32)}),
                testing::ElementsAre(204, 153, 0));
    EXPECT_GT(maps.foam.at(100, 32), 0) << "a patch between samples";
}

TEST(WaterMaps, MarkEachCulvertsHole) {
    const WaterMaps maps = maps_of(channel_world(), {.culverts = {{.hole = {{70, 3}}}, {.hole = {{5, 6}, {-1, 6}}}}});
    int holes = 0;
    for_each_sample(maps.hole.extent(), [&](int c, int r) { holes += maps.hole.at(c, r) / 255; });
    EXPECT_EQ(holes, 2);
    EXPECT_EQ(maps.hole.at(70, 3) + maps.hole.at(5, 6), 510);
}

} // namespace
} // namespace headwater::test
