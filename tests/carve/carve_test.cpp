#include "headwater/carve.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/centreline.hpp"
#include "core/maths.hpp"
#include "core/random.hpp"
#include "headwater/neighbourhood.hpp"
#include "support/baked.hpp"

namespace headwater::test {
namespace {

constexpr double meander_width = 16;

const Baked& meander() {
    static const Baked baked(terrain_of(Grid::plain(2401, 301, 1), [](Vec2 p) { return 20 - 0.0005 * p.x; }),
                             {sketch_of({{30, 150}, {2370, 150}}, meander_width)});
    return baked;
}

/// The stations past the source's taper.
std::vector<std::size_t> mature(const Baked& baked) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 30; i + 10 < baked.stations().size(); ++i) {
        indices.push_back(i);
    }
    return indices;
}

/// A straight embanked river, with its water 2 m under a level plain unless `level` says otherwise.
Baked canal(const CarveSettings& settings, double level = 10) {
    Sketch sketch = sketch_of({{-10, 150}, {410, 150}}, 20);
    sketch.carve = settings;
    sketch.carve.style = BankStyle::embanked;
    sketch.depth = {2, 2};
    sketch.pins = {{.at = {150, 150}, .level = level}};
    return {terrain_of(Grid::plain(401, 301, 1), [](Vec2) { return 10; }), {sketch}, {.tunnel_cover = std::nullopt}};
}

TEST(NaturalCarve, OuterBanksAreSteeperThanInnerOnes) {
    const Baked& baked = meander();
    std::vector<double> ratios;
    for (const std::size_t i : mature(baked)) {
        const Station& station = baked.stations()[i];
        const double bend = curvature(baked.stations()[i - 3].at, station.at, baked.stations()[i + 3].at);
        if (std::abs(bend) * station.width > 0.15) {
            const auto slope = [&](double side) {
                const auto height = [&](double out) {
                    return baked.world.ground.at(station.at + baked.left(i) * (side * (station.width / 2 + out)));
                };
                return (height(1) - height(-1)) / 2;
            };
            ratios.push_back(slope(bend > 0 ? -1 : 1) / slope(bend > 0 ? 1 : -1));
        }
    }
    ASSERT_GT(ratios.size(), 100U);
    EXPECT_GE(std::ranges::min(ratios), 1.5);
    RecordProperty("median_ratio", std::to_string(median(ratios)));
}

TEST(NaturalCarve, PoolsLieFiveToSevenWidthsApart) {
    const Baked& baked = meander();
    const auto along = distances_along(baked.river());
    std::vector<double> deepest(along.size());
    for (const std::size_t i : mature(baked)) {
        const Station& station = baked.stations()[i];
        for (int step = -16; step <= 16; ++step) {
            const double bed = baked.world.ground.at(station.at + baked.left(i) * (step * station.width / 32));
            deepest[i] = std::max(deepest[i], station.surface - bed);
        }
    }
    std::vector<double> pools;
    for (std::size_t i = 40; i + 20 < along.size(); ++i) {
        const auto near = std::span(deepest).subspan(i - 8, 17);
        if (deepest[i] == std::ranges::max(near)) {
            pools.push_back(along[i]);
            EXPECT_GT(deepest[i], 1.4 * std::ranges::min(near));
        }
    }
    ASSERT_GT(pools.size(), 20U);
    for (std::size_t i = 1; i < pools.size(); ++i) {
        EXPECT_GE(pools[i] - pools[i - 1], 5 * meander_width);
        EXPECT_LE(pools[i] - pools[i - 1], 7 * meander_width);
    }
}

TEST(NaturalCarve, TheWetWidthVaries) {
    const Baked& baked = meander();
    std::vector<double> widths;
    for (const std::size_t i : mature(baked)) {
        const Station& station = baked.stations()[i];
        double wet = 0;
        for (int step = -150; step <= 150; ++step) {
            const bool under = baked.world.ground.at(station.at + baked.left(i) * (step * 0.1)) < station.surface;
            wet += under && std::abs(step * 0.1) < station.width / 2 + 2 ? 0.1 : 0;
        }
        EXPECT_NEAR(wet, station.width, 1);
        widths.push_back(wet);
    }
    std::ranges::sort(widths);
    EXPECT_NEAR(median(widths), meander_width, 0.05 * meander_width);
    EXPECT_GE(widths[widths.size() * 9 / 10] / widths[widths.size() / 10], 1.1);
    RecordProperty("decile_ratio", std::to_string(widths[widths.size() * 9 / 10] / widths[widths.size() / 10]));
}

TEST(EmbankedCarve, FollowsTheStatedProfile) {
    const Baked baked = canal({.bank_slope = 4, .blend_slope = 10, .freeboard = 1.5, .berm = 8});
    EXPECT_EQ(baked.faults(), "");
    const auto height = [&](double offset) { return baked.world.ground.at(Vec2{150, 150 + offset}); };
    EXPECT_NEAR(height(0), 8, 0.01);
    EXPECT_NEAR(height(10), 10, 0.01);
    EXPECT_NEAR(height(-14), 11, 0.01);
    EXPECT_NEAR(height(17), 11.5, 0.01);
    EXPECT_NEAR(height(-24), 11.5, 0.01);
    EXPECT_NEAR(height(24 + 7.5), 10.75, 0.02);
    EXPECT_EQ(height(24 + 16), 10);
}

TEST(EmbankedCarve, CutsATerraceAndBlendsIntoHigherLand) {
    const Baked baked = canal({.berm = 8}, 5);
    const auto height = [&](double offset) { return baked.world.ground.at(Vec2{300, 150 + offset}); };
    EXPECT_NEAR(height(20), baked.station_near({300, 150}).surface + 2, 0.01);
    EXPECT_NEAR(height(24 + 18), 8.5, 0.3);
    for (int offset = 10; offset < 80; ++offset) {
        EXPECT_GE(height(offset + 1), height(offset) - 1e-3);
    }
}

TEST(EmbankedCarve, HoldsItsFreeboardOnRoughGround) {
    Sketch sketch = sketch_of({{20, 100}, {300, 200}, {600, 120}}, 20);
    sketch.carve.style = BankStyle::embanked;
    const auto rough = [](Vec2 p) { return 40 - 0.01 * p.x + 2 * noise(3, p, 60) + 0.3 * noise(4, p, 7); };
    const Baked baked(terrain_of(Grid::plain(601, 301, 1), rough), {sketch});
    EXPECT_EQ(baked.faults(), "");
    std::vector<double> freeboards;
    for (const std::size_t i : mature(baked)) {
        const Station& station = baked.stations()[i];
        for (const double side : {-1, 1}) {
            freeboards.push_back(baked.world.ground.at(station.at + baked.left(i) * (side * 20)) - station.surface);
        }
    }
    EXPECT_NEAR(median(freeboards), 2, 0.02);
    EXPECT_NEAR(measure(baked.world).rivers[0].median_freeboard.value_or(0), 2, 0.02);
}

TEST(Carve, LeavesNoTerracesDownASteepValley) {
    Sketch sketch = valley_sketch();
    sketch.carve.style = BankStyle::embanked;
    for (const bool ledges : {false, true}) {
        const Baked baked(valley([](Vec2 p) { return -0.2 * p.x; }), {sketch}, {.ledges = ledges});
        const Heightmap& ground = baked.world.ground;
        // Ledges step the bed and the foot of the bank, and nothing beyond.
        for (const int row : ledges ? std::vector{116, 108, 100} : std::vector{128, 122, 116, 108, 100}) {
            for (int column = 110; column < 190; ++column) {
                ASSERT_NEAR(ground.at(column, row) - ground.at(column + 1, row), 0.21, ledges ? 0.03 : 0.015) << row;
            }
        }
    }
}

TEST(Carve, NoBankFillsAnotherRiversBed) {
    Sketch dyked = sketch_of({{10, 150}, {246, 150}}, 8);
    dyked.name = "leat";
    dyked.corridor = 0;
    dyked.carve = {.style = BankStyle::embanked, .freeboard = 4, .berm = 12};
    const Baked both(valley(), {valley_sketch(), dyked});
    const Baked alone(valley(), {valley_sketch()});
    EXPECT_EQ(both.faults(), "");
    for (int column = 70; column < 240; ++column) {
        for (const int row : {126, 128, 130}) {
            EXPECT_EQ(both.world.ground.at(column, row), alone.world.ground.at(column, row));
        }
    }
}

TEST(Carve, KeepsEveryOldHeightAndStaysInItsCorridor) {
    const Baked& baked = meander();
    const Centreline river(baked.river(), {});
    Heightmap restored = baked.world.ground.copy();
    SparseHeights before = baked.world.before;
    exchange(restored, before);
    EXPECT_EQ(hash_of(restored), baked.world.solution.ground_hash);
    for (const Window tile : before.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (!std::isnan(before.at(column, row))) {
                ASSERT_LE(river.line().nearest(restored.grid().local(column, row)).distance, river.widest_corridor());
            }
        });
    }
}

TEST(Carve, AWindowGivesTheBitsOfTheWholeMap) {
    const Baked& baked = meander();
    const Window part{1003, 130, 90, 45};
    const Neighbourhood around = neighbourhood_of(baked.world.solution, baked.uncarved.grid(), part);
    Heightmap window = baked.uncarved.copy(around.ground);
    SparseHeights changes = carve(window, around.solution);
    exchange(window, changes);
    EXPECT_LT(window.window().columns, baked.uncarved.grid().columns / 2);
    EXPECT_EQ(hash_of(window.copy(part)), hash_of(baked.world.ground.copy(part)));
    EXPECT_NE(hash_of(window.copy(part)), hash_of(baked.uncarved.copy(part)));
}

} // namespace
} // namespace headwater::test
