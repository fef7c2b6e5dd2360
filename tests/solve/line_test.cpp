#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/polyline.hpp"
#include "support/baked.hpp"

namespace headwater::test {
namespace {

Heightmap plain() {
    return terrain_of(Grid::plain(1201, 201, 2), [](Vec2 p) { return 20 - 0.0005 * p.x; });
}

double farthest_from(const Baked& baked, const Polyline& line) {
    double farthest = 0;
    for (const Station& station : baked.stations()) {
        farthest = std::max(farthest, station.kind == Kind::overrun ? 0 : line.nearest(station.at).distance);
    }
    return farthest;
}

/// Level land with a gorge 6 m deep along a line that falls 0.5 %.
Heightmap gorge_along(const Polyline& line) {
    return terrain_of(Grid::plain(401, 251, 2), [&](Vec2 p) {
        const auto nearest = line.nearest(p);
        return std::min(36.0, 30 - 0.005 * line.along(nearest.place) + 0.6 * std::max(0.0, nearest.distance - 4));
    });
}

/// A sine-generated curve whose heading swings 106 degrees each way, so it doubles back.
Polyline looping_line() {
    std::vector<Vec2> points{{60, 250}};
    for (int i = 0; i < 900; ++i) {
        const double heading = 1.85 * std::cos(2 * std::numbers::pi * i / 300);
        points.push_back(points.back() + Vec2{std::cos(heading), std::sin(heading)} * 2);
    }
    return Polyline(points);
}

TEST(Line, FollowsAChannelThatDoublesBack) {
    const Polyline channel = looping_line();
    const Baked baked(gorge_along(channel), {sketch_of({channel.points().front(), channel.points().back()}, 8)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_LT(farthest_from(baked, channel), 3);
    EXPECT_NEAR(distances_along(baked.river()).back(), channel.length(), 0.03 * channel.length());
    EXPECT_LT(measure(baked.world).rivers[0].misfit, 0.02);
}

TEST(Line, StaysInsideItsCorridor) {
    for (const double corridor : {0.0, 30.0}) {
        Sketch sketch = sketch_of({{10, 165}, {256, 165}}, 8);
        sketch.corridor = corridor;
        EXPECT_NEAR(farthest_from(Baked(valley(), {sketch}), Polyline(sketch.points)), corridor, 2);
    }
}

TEST(Line, APriceOnShiftKeepsItNearerTheSketch) {
    const Sketch sketch = sketch_of({{10, 128}, {130, 180}, {246, 128}}, 8);
    EXPECT_NEAR(Baked(valley(), {sketch}).station_near({130, 128}).at.y, 128, 2);
    EXPECT_GT(Baked(valley(), {sketch}, {.shift_price = 100}).station_near({130, 160}).at.y, 160);
}

TEST(Line, DoesNotDiveIntoAHollowBesideIt) {
    const auto pit = [](Vec2 p) { return -std::max(0.0, 30 - distance(p, {128, 185})); };
    const Baked baked(valley(pit), {valley_sketch()});
    EXPECT_LT(farthest_from(baked, Polyline(valley_sketch().points)), 3);
}

TEST(Line, KeepsTheSketchsShapeWhereTheGroundDoesNotCare) {
    Sketch sketch = sketch_of({{100, 60}, {500, 340}, {900, 60}, {1300, 340}}, 10);
    sketch.meander = 0;
    EXPECT_LT(farthest_from(Baked(plain(), {sketch}), Polyline(sketch.points)), 15);
}

TEST(Line, MeandersOnLevelGroundAtANaturalWavelength) {
    const double width = 12;
    const Baked baked(plain(), {sketch_of({{50, 200}, {2350, 200}}, width)});
    EXPECT_EQ(baked.faults(), "");
    int turns = 0;
    double side = 1;
    for (std::size_t i = 1; i + 1 < baked.stations().size(); ++i) {
        const double bend = curvature(baked.stations()[i - 1].at, baked.stations()[i].at, baked.stations()[i + 1].at);
        if (bend * side * width < -0.05) {
            side = -side;
            ++turns;
        }
    }
    const double wavelength = 2 * 2300.0 / turns;
    EXPECT_GT(wavelength, 10 * width);
    EXPECT_LT(wavelength, 14 * width);
}

TEST(Line, TheAmountOfMeanderIsASetting) {
    std::vector<double> sinuosity;
    for (const double amount : {0.0, 0.5, 1.0, 2.0}) {
        Sketch sketch = sketch_of({{50, 200}, {2350, 200}}, 12);
        sketch.meander = amount;
        const Baked baked(plain(), {sketch});
        EXPECT_EQ(baked.faults(), "");
        sinuosity.push_back(distances_along(baked.river()).back() / 2300);
    }
    EXPECT_NEAR(sinuosity[0], 1, 1e-3);
    EXPECT_TRUE(std::ranges::is_sorted(sinuosity));
    EXPECT_GT(sinuosity[2], 1.15);
    EXPECT_GT(sinuosity[3], 1.5);
}

TEST(Line, HonoursPins) {
    Sketch sketch = valley_sketch();
    sketch.pins = {
        {.at = {90, 150}}, {.at = {160, 100}, .position = false, .level = 47.5}, {.at = {210, 128}, .width = 14}};
    const Baked baked(valley(), {sketch});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_LT(distance(baked.station_near({90, 150}).at, {90, 150}), 1e-3);
    EXPECT_NEAR(baked.station_near({160, 100}).surface, 47.5, 1e-6);
    EXPECT_NEAR(baked.station_near({160, 100}).at.y, 128, 6);
    EXPECT_NEAR(baked.station_near({210, 128}).width, 14, 1e-3);
}

TEST(Line, AWidthPinIsLocal) {
    Sketch sketch = sketch_of({{50, 200}, {2350, 200}}, 8);
    sketch.variation = 0;
    sketch.pins = {{.at = {1200, 200}, .width = 30}};
    const Baked baked(plain(), {sketch});
    EXPECT_EQ(baked.station_near({1200, 200}).width, 30);
    EXPECT_EQ(baked.station_near({900, 200}).width, 8);
    EXPECT_EQ(baked.station_near({1500, 200}).width, 8);
}

TEST(Line, LeavesOutALoopInTheSketch) {
    const Baked baked(valley(), {sketch_of({{10, 128}, {150, 128}, {130, 170}, {110, 110}, {240, 128}}, 6)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_THAT(baked.notices, testing::Contains(testing::HasSubstr("crosses itself")));
}

TEST(Line, AnEditChangesNothingFarAway) {
    Sketch sketch = sketch_of({{50, 200}, {300, 220}, {600, 190}, {1400, 210}, {2350, 200}}, 8);
    const Baked before(plain(), {sketch});
    sketch.points[1].y = 150;
    const Baked after(plain(), {sketch});
    EXPECT_GT(distance(before.station_near({300, 220}).at, after.station_near({300, 220}).at), 20);
    for (const Station& station : before.stations()) {
        if (station.at.x > 1400) {
            EXPECT_LT(distance(after.station_near(station.at).at, station.at), 0.01);
        }
    }
}

TEST(Line, MovingTheMapMovesTheRiverWithIt) {
    const Vec2 shift{500123.25, 4100456.75};
    Grid grid = Grid::plain(257, 257, 1);
    grid.west += shift.x;
    grid.north += shift.y;
    Sketch sketch = valley_sketch();
    for (Vec2& point : sketch.points) {
        point += shift;
    }
    const Baked moved(terrain_of(grid, valley_height), {sketch});
    const Baked home(valley(), {valley_sketch()});
    ASSERT_EQ(moved.stations().size(), home.stations().size());
    for (std::size_t i = 0; i < home.stations().size(); ++i) {
        EXPECT_LT(distance(moved.stations()[i].at - shift, home.stations()[i].at), 1e-6);
        EXPECT_EQ(moved.stations()[i].surface, home.stations()[i].surface);
    }
}

TEST(Line, ATributaryEndsInItsTrunkAtItsLevel) {
    Sketch tributary = sketch_of({{60, 240}, {140, 120}}, 4);
    tributary.name = "beck";
    const Baked baked(valley(), {tributary, valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.river(0).mouth, (Mouth{Mouth::Into::river, "brook"}));
    const Baked alone(valley(), {valley_sketch()});
    EXPECT_TRUE(std::ranges::equal(baked.stations(1), alone.stations(), {}, &Station::at, &Station::at));
    EXPECT_NEAR(baked.stations(1).back().discharge,
                alone.stations().back().discharge + baked.stations(0).back().discharge, 1e-5);
}

} // namespace
} // namespace headwater::test
