#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/baked.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

void sculpt(Heightmap& ground, const Box& box, const std::function<double(double)>& change) {
    for_each_sample(ground.grid().samples_in(box), [&](int column, int row) {
        ground(column, row) = static_cast<float>(change(ground(column, row)));
    });
}

class PlantedFault : public testing::Test {
  protected:
    Station& station(std::size_t i) { return baked.world.solution.rivers[0].stations.at(i); }
    Fault only_fault(const std::string& check) {
        const auto faults = baked.faults_of(check);
        EXPECT_EQ(faults.size(), 1U) << baked.faults();
        return faults.at(0);
    }

    Baked baked{valley(), {valley_sketch()}}; // NOLINT(*-non-private-member-variables-in-classes)
};

TEST_F(PlantedFault, AWallAcrossTheRiverIsFoundWithItsPlaceAndSize) {
    sculpt(baked.world.ground, {{149, 118}, {151, 138}}, [](double z) { return z + 3; });
    const Fault fault = only_fault("bed");
    EXPECT_EQ(fault.river, "brook");
    EXPECT_NEAR(fault.distance, 140, 3);
    EXPECT_LT(distance(fault.at, {150, 128}), 3);
    EXPECT_NEAR(fault.size, 3, 0.3);
}

TEST_F(PlantedFault, ADeepenedPoolPasses) {
    sculpt(baked.world.ground, Box::around({150, 128}, 2), [](double z) { return z - 3; });
    EXPECT_EQ(baked.faults(), "");
}

TEST_F(PlantedFault, ABreachInOneBank) {
    const double floor = baked.station_near({150, 128}).surface - 0.5;
    sculpt(baked.world.ground, {{148, 130}, {152, 138}}, [&](double) { return floor; });
    const Fault fault = only_fault("banks");
    EXPECT_THAT(fault.what, HasSubstr("left bank"));
    EXPECT_NEAR(fault.size, 0.5, 0.1);
}

TEST_F(PlantedFault, ABreachBehindTheSpring) {
    sculpt(baked.world.ground, {{4, 127}, {9, 129}}, [](double) { return 49; });
    EXPECT_THAT(only_fault("banks").what, HasSubstr("at its end"));
}

TEST_F(PlantedFault, ARisingSurface) {
    station(20).surface = station(19).surface + 0.25;
    EXPECT_NEAR(only_fault("downhill").size, 0.25, 1e-9);
}

TEST_F(PlantedFault, ALevelSurface) {
    station(20).surface = station(19).surface;
    EXPECT_EQ(only_fault("downhill").size, 0);
}

TEST_F(PlantedFault, AKink) {
    station(20).at.y += 4;
    EXPECT_LT(only_fault("bends").size, 8);
}

TEST_F(PlantedFault, ALoop) {
    std::swap(station(20).at, station(23).at);
    station(20).at.y += 3;
    station(23).at.y += 3;
    EXPECT_THAT(baked.faults(), HasSubstr("crosses itself"));
}

TEST_F(PlantedFault, InsaneFigures) {
    station(5).width = 1.5;
    station(10).depth = 0;
    station(15).velocity = 40;
    station(20).corridor = 1;
    station(25).at = station(24).at;
    const std::string faults = baked.faults();
    for (const char* words :
         {"width is 1.50", "depth is 0.00", "velocity is 40.00", "corridor is 1.00", "0.00 m apart"}) {
        EXPECT_THAT(faults, HasSubstr(words));
    }
}

TEST_F(PlantedFault, ASplineOffTheLine) {
    for (SplinePoint& point : baked.world.solution.rivers[0].spline) {
        point.at.y += 0.5;
    }
    EXPECT_NEAR(only_fault("spline").size, 0.55, 0.06);
}

TEST_F(PlantedFault, ASplineOffTheSurface) {
    for (SplinePoint& point : baked.world.solution.rivers[0].spline) {
        point.surface -= 0.5;
    }
    EXPECT_NEAR(only_fault("spline").size, 0.5, 0.11);
}

TEST_F(PlantedFault, AMouthThatIsNotWhereItSays) {
    River& river = baked.world.solution.rivers[0];
    river.stations.resize(30);
    EXPECT_THAT(only_fault("mouths").what, HasSubstr("past an edge"));
    river.mouth = {Mouth::Into::river, "nile"};
    EXPECT_THAT(only_fault("mouths").what, HasSubstr("nile"));
}

TEST_F(PlantedFault, GroundChangedOutsideTheCorridor) {
    sculpt(baked.world.ground, Box::around({40, 220}, 2), [](double z) { return z + 2; });
    const Fault fault = only_fault("untouched");
    EXPECT_LT(distance(fault.at, {40, 220}), 0.01);
    EXPECT_NEAR(fault.size, 50, 0.01);
}

TEST_F(PlantedFault, OneBitChangedOutsideTheCorridor) {
    float& sample = baked.world.ground(200, 20);
    sample = std::nextafter(sample, 100.0F);
    EXPECT_LT(distance(only_fault("untouched").at, {200, 236}), 1);
}

TEST_F(PlantedFault, AnEditorsRoundingPassesButItsBrushDoesNot) {
    EditedGround edited{baked.world.ground.copy(), 0.01};
    sculpt(edited.heights, edited.heights.grid().local_bounds(), [](double z) { return std::round(z * 100) / 100; });
    EXPECT_TRUE((Report{verify(baked.world, baked.fingerprints, &edited)}.passed()));
    edited.heights(40, 30) += 1;
    const auto faults = verify(baked.world, baked.fingerprints, &edited).back().faults;
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_EQ(faults[0].at, (Vec2{40, 226}));
    EXPECT_NEAR(faults[0].size, 1, 0.01);
}

TEST_F(PlantedFault, AHolePunchedThroughTheRiver) {
    sculpt(baked.world.ground, {{140, 126}, {149, 130}}, [](double) { return no_data; });
    EXPECT_THAT(baked.faults(), HasSubstr("have become NoData"));
}

TEST_F(PlantedFault, KindsThatExcuseAReachButAreFalse) {
    station(10).kind = Kind::fall;
    station(20).kind = Kind::overrun;
    station(30).kind = Kind::lake;
    for (const char* words : {"marked as a fall", "marked as an overrun", "marked as in a lake"}) {
        EXPECT_THAT(baked.faults(), HasSubstr(words));
    }
}

TEST(PlantedFaults, AWallAcrossAFall) {
    Baked baked(valley([](Vec2 p) { return p.x < 130 ? 15 : 0; }), {valley_sketch()});
    ASSERT_EQ(baked.faults(), "");
    sculpt(baked.world.ground, {{129, 122}, {130, 134}}, [](double) { return 80; });
    EXPECT_EQ(baked.faults_of("bed").size(), 1U);
}

TEST(PlantedFaults, ATunnelWithNoRoof) {
    Baked baked(valley([](Vec2 p) { return std::abs(p.x - 130) < 25 ? 8 : 0; }), {valley_sketch()});
    ASSERT_EQ(baked.faults(), "");
    sculpt(baked.world.ground, Box::around({130, 128}, 2), [](double) { return 47; });
    ASSERT_EQ(baked.faults_of("tunnels").size(), 1U);
    EXPECT_NEAR(baked.faults_of("tunnels")[0].size, baked.station_near({130, 128}).surface - 47, 0.05);
}

TEST(PlantedFaults, ABroadThatDrains) {
    Sketch sketch = valley_sketch();
    sketch.broads = {{.from = {90, 128}, .to = {210, 128}}};
    Baked baked(valley(), {sketch});
    ASSERT_EQ(baked.faults(), "");
    sculpt(baked.world.ground, {{149, 128}, {151, 250}}, [](double) { return 46; });
    EXPECT_THAT(baked.faults(), HasSubstr("broad runs out"));
}

} // namespace
} // namespace headwater::test
