#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/baked.hpp"

namespace headwater::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

double greatest_difference(const Heightmap& a, const Heightmap& b, double shift) {
    double greatest = 0;
    for_each_sample(a.window(), [&](int column, int row) {
        greatest = std::max(greatest, std::abs(a.at(column, row) + shift - b.at(column, row)));
    });
    return greatest;
}

TEST(Awkward, ALoweredValleyGivesTheSameRiverLowered) {
    const Baked high(valley(), {valley_sketch()});
    const Baked low(valley([](Vec2) { return -500; }), {valley_sketch()});
    EXPECT_EQ(low.faults(), "");
    ASSERT_EQ(low.stations().size(), high.stations().size());
    for (std::size_t i = 0; i < low.stations().size(); ++i) {
        EXPECT_LT(distance(low.stations()[i].at, high.stations()[i].at), 1.5e-3);
        EXPECT_NEAR(low.stations()[i].surface, high.stations()[i].surface - 500, 1e-3);
    }
    EXPECT_LT(greatest_difference(high.world.ground, low.world.ground, -500), 1e-3);
}

TEST(Awkward, AReversedSketchGivesTheSameRiverWithANotice) {
    Sketch reversed = valley_sketch();
    std::ranges::reverse(reversed.points);
    const Baked baked(valley(), {reversed});
    EXPECT_EQ(baked.stations(), Baked(valley(), {valley_sketch()}).stations());
    EXPECT_THAT(baked.notices, Contains(HasSubstr("reversed")));
}

TEST(Awkward, ADoubledPointChangesNothing) {
    Sketch doubled = valley_sketch();
    doubled.points.insert(doubled.points.begin(), doubled.points.front());
    doubled.points.push_back(doubled.points.back());
    EXPECT_EQ(Baked(valley(), {doubled}).stations(), Baked(valley(), {valley_sketch()}).stations());
}

TEST(Awkward, AOnePointSketchIsRefused) {
    EXPECT_THAT([] { Baked(valley(), {sketch_of({{10, 128}}, 8)}); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("brook"), HasSubstr("two different points"))));
}

TEST(Awkward, ASketchOffTheMapIsRefusedWithBothExtents) {
    EXPECT_THAT([] { Baked(valley(), {sketch_of({{1000, 500}, {1200, 600}}, 8)}); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("x 1000.0 to 1200.0, y 500.0 to 600.0"),
                                                HasSubstr("x 0.0 to 256.0, y 0.0 to 256.0"))));
}

TEST(Awkward, TheRiverGoesRoundAHoleInTheData) {
    const Vec2 hole{130, 128};
    const auto holed = [&](Vec2 p) { return Box::around(hole, 1).contains(p) ? no_data : 0; };
    const Baked baked(valley(holed), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    const Station& beside = baked.station_near(hole);
    EXPECT_GT(distance(beside.at, hole), beside.width / 2 + 2);
    EXPECT_NEAR(beside.surface, valley_height(hole), 0.6);
    EXPECT_EQ(std::ranges::count_if(baked.world.ground.samples(), [](float z) { return std::isnan(z); }), 9);
}

TEST(Awkward, ASketchThatLeavesTheMapAndComesBackIsCarvedOnBothArms) {
    const auto ramp = [](Vec2 p) { return 50 - 0.01 * p.x; };
    const Sketch sketch = sketch_of({{10, 200}, {80, 230}, {110, 290}, {150, 290}, {180, 230}, {240, 200}}, 8);
    for (const auto& height : std::vector<std::function<double(Vec2)>>{ramp, valley_height}) {
        const Baked baked(terrain_of(Grid::plain(257, 257, 1), height), {sketch}, {.tunnel_cover = std::nullopt});
        EXPECT_EQ(baked.faults(), "");
        const auto off_map = [](const Station& s) { return s.kind == Kind::overrun; };
        const auto leaves = std::ranges::find_if(baked.stations(), off_map);
        ASSERT_NE(leaves, baked.stations().end());
        const auto returns = std::find_if_not(leaves, baked.stations().end(), off_map);
        ASSERT_NE(returns, baked.stations().end());
        EXPECT_LT(returns->surface, leaves->surface);
        for (const Station& arm : {*(leaves - 2), *(returns + 1)}) {
            EXPECT_LT(baked.world.ground.at(arm.at), arm.surface - arm.depth / 2);
        }
    }
}

TEST(Awkward, ABumpIsCutThrough) {
    const auto bump = [](Vec2 p) { return std::max(0.0, 2 - std::abs(p.x - 128) / 4); };
    const Baked baked(valley(bump), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.length_of(Kind::underground), 0);
    for (int x = 100; x < 160; ++x) {
        const Station& station = baked.station_near({1.0 * x, 128});
        for (const double across : {-0.4, 0.0, 0.4}) {
            EXPECT_LT(baked.world.ground.at(Vec2{1.0 * x, station.at.y + across * station.width}), station.surface);
        }
    }
}

TEST(Awkward, ATightHairpinIsEasedAndItsArmsStayApart) {
    for (const double gap : {4.0, 8.0}) {
        const Baked baked(valley(), {sketch_of({{20, 128 + gap / 2},
                                                {200, 128 + gap / 2},
                                                {200 + gap / 2, 128},
                                                {200, 128 - gap / 2},
                                                {90, 128 - gap / 2}},
                                               12)});
        EXPECT_EQ(baked.faults(), "");
        const auto along = distances_along(baked.river());
        EXPECT_GT(along.back(), 180);
        for (std::size_t i = 0; i < along.size(); ++i) {
            for (std::size_t j = i; j < along.size(); ++j) {
                const Station& upper = baked.stations()[i];
                const Station& lower = baked.stations()[j];
                if (along[j] - along[i] > 60 && distance(upper.at, lower.at) < 30) {
                    EXPECT_GT(distance(upper.at, lower.at), (upper.width + lower.width) / 2 + 3);
                }
            }
        }
    }
}

TEST(Awkward, TheUpperArmOfAHairpinDoesNotLeakDownTheSlopeIntoTheLower) {
    const auto hillside = [](Vec2 p) { return 50 + 0.05 * p.y; };
    const Baked baked(terrain_of(Grid::plain(257, 257, 1), hillside),
                      {sketch_of({{20, 132}, {200, 132}, {204, 128}, {200, 124}, {20, 124}}, 12)});
    EXPECT_EQ(baked.faults(), "");
    for (int x = 50; x <= 110; x += 5) {
        const Station& upper = baked.station_near({1.0 * x, 256});
        const double across = baked.station_near({1.0 * x, 0}).at.y;
        double crest = 0;
        for (int y = static_cast<int>(across); y < upper.at.y; ++y) {
            crest = std::max(crest, baked.world.ground.at(Vec2{upper.at.x, 1.0 * y}));
        }
        EXPECT_GE(crest, upper.surface - 0.02);
    }
}

TEST(Awkward, AVeryWideRiverStillRunsOutOverTheEdge) {
    EXPECT_EQ(Baked(valley(), {sketch_of({{0, 128}, {256, 128}}, 100)}).river().mouth.into, Mouth::Into::edge);
}

TEST(Awkward, BothBanksHoldOnASideSlope) {
    const auto hillside = [](Vec2 p) { return 100 - 0.01 * p.x + 0.3 * p.y; };
    const Baked baked(terrain_of(Grid::plain(257, 257, 1), hillside), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.length_of(Kind::underground) + baked.length_of(Kind::broad), 0);
    for (int x = 60; x < 240; x += 5) {
        const Station& station = baked.station_near({1.0 * x, 128});
        EXPECT_NEAR(station.at.y, 128, 12);
        for (const double side : {-1, 1}) {
            EXPECT_GT(baked.world.ground.at(station.at + Vec2{0, side * (station.width / 2 + 2)}), station.surface);
        }
    }
}

TEST(Awkward, AThinDiagonalStreamIsWidenedAndStaysConnected) {
    const auto diagonal = [](Vec2 p) { return 50 - 0.01 * (p.x + p.y) + 0.05 * std::abs(p.x - p.y); };
    const Baked baked(terrain_of(Grid::plain(129, 129, 2), diagonal), {sketch_of({{20, 20}, {230, 230}}, 0.6)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_THAT(baked.notices, Contains(AllOf(HasSubstr("widened"), HasSubstr("4 m"))));

    std::set<std::pair<int, int>> wet;
    const SparseHeights levels = water_levels(baked.world.ground, baked.world.solution);
    for_each_sample(baked.uncarved.window(), [&](int column, int row) {
        if (levels.at(column, row) > baked.world.ground.at(column, row)) {
            wet.emplace(column, row);
        }
    });
    ASSERT_GT(wet.size(), 200U);
    std::vector pending{*wet.begin()};
    while (!pending.empty()) {
        const auto [column, row] = pending.back();
        pending.pop_back();
        if (wet.erase({column, row}) > 0) {
            pending.insert(pending.end(), {{column + 1, row}, {column - 1, row}, {column, row + 1}, {column, row - 1}});
        }
    }
    EXPECT_EQ(wet.size(), 0U);
}

} // namespace
} // namespace headwater::test
