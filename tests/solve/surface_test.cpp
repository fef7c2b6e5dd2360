#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/random.hpp"
#include "headwater/solve.hpp"
#include "solve/falling_fit.hpp"
#include "support/baked.hpp"
#include "water/flood.hpp"

namespace headwater::test {
namespace {

double least_fall_per_km(const River& river) {
    const auto along = distances_along(river);
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < along.size(); ++i) {
        least = std::min(least, 1000 * (river.stations[i - 1].surface - river.stations[i].surface) /
                                    (along[i] - along[i - 1]));
    }
    return least;
}

Heightmap level_plain(int columns, double cell) {
    return terrain_of(Grid::plain(columns, 61, cell), [](Vec2) { return 10; });
}

Sketch straight_sketch() {
    Sketch sketch = valley_sketch();
    sketch.corridor = 0;
    return sketch;
}

std::function<double(Vec2)> ridge(double x, double half_width, double height) {
    return [=](Vec2 p) { return std::clamp(half_width - std::abs(p.x - x), 0.0, 4.0) / 4 * height; };
}

TEST(FallingFit, MatchesABruteForceSearch) {
    constexpr int levels = 6;
    for (std::int64_t trial = 0; trial < 50; ++trial) {
        FallingFit fit;
        std::vector<double> targets;
        std::vector<double> best(levels, 0);
        const auto price = [](double value, double target) {
            return value < target ? target - value : 2.5 * (value - target);
        };
        for (std::int64_t i = 0; i < 12; ++i) {
            targets.push_back(std::floor((random_at(1, trial, i) + 1) / 2 * levels));
            fit.charge_under(targets.back(), 1);
            fit.charge_over(targets.back(), 2.5);
            fit.next();
            double from_above = std::numeric_limits<double>::infinity();
            for (std::size_t level = levels; level-- > 0;) {
                from_above = std::min(from_above, best[level]);
                best[level] = from_above + price(static_cast<double>(level), targets.back());
            }
        }
        const std::vector<double> values = fit.values();
        double total = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            total += price(values[i], targets[i]);
        }
        EXPECT_TRUE(std::ranges::is_sorted(values, std::greater{}));
        EXPECT_DOUBLE_EQ(total, std::ranges::min(best));
    }
}

TEST(Surface, HugsTheValleyFloor) {
    const Baked baked(valley(), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    for (const Station& station : baked.stations()) {
        if (station.kind != Kind::overrun) {
            EXPECT_GE(station.surface, valley_height(station.at) - 0.02);
            EXPECT_LE(station.surface, valley_height(station.at + Vec2{0, station.width}));
        }
    }
}

TEST(Surface, FallsByTheMinimumOnLevelGroundWithoutPerching) {
    for (const double min_fall : {0.4, 0.9}) {
        const Baked baked(level_plain(801, 2), {sketch_of({{50, 60}, {1550, 60}}, 8)}, {.min_fall = min_fall});
        EXPECT_NEAR(least_fall_per_km(baked.river()), min_fall, 1e-6);
        EXPECT_LT(baked.stations().front().surface, 10.3);
    }
}

TEST(Surface, TheMinimumYieldsRatherThanBuryALongLevelRiver) {
    const Baked baked(level_plain(1501, 10), {sketch_of({{100, 300}, {14900, 300}}, 30)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_GT(least_fall_per_km(baked.river()), 0);
    EXPECT_LT(least_fall_per_km(baked.river()), 0.2);
    EXPECT_EQ(baked.length_of(Kind::underground), 0);
}

TEST(Surface, TheMinimumYieldsBetweenPinnedLevels) {
    Sketch sketch = sketch_of({{50, 60}, {1550, 60}}, 8);
    sketch.pins = {{.at = {50, 60}, .level = 10}, {.at = {1550, 60}, .level = 9.9}};
    const Baked baked(level_plain(801, 2), {sketch});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_NEAR(baked.stations().front().surface, 10, 1e-9);
    EXPECT_NEAR(baked.stations().back().surface, 9.9, 1e-9);
}

TEST(Surface, PinnedLevelsThatRiseAreRefused) {
    Sketch sketch = valley_sketch();
    sketch.keep_direction = true;
    sketch.pins = {{.at = {60, 128}, .level = 48}, {.at = {200, 128}, .level = 49}};
    EXPECT_THAT([&] { Baked(valley(), {sketch}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("must fall")));
}

TEST(Surface, APitStaysAPoolAndDragsNothingDown) {
    const Vec2 pit{100, 128};
    const Baked baked(valley([&](Vec2 p) { return -std::max(0.0, 4 - distance(p, pit)); }), {straight_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.world.ground.at(pit), baked.uncarved.at(pit));
    EXPECT_GT(baked.station_near({130, 128}).surface, valley_height({130, 128}) - 0.05);
}

TEST(Surface, DropsIntoADeepGullyAndTunnelsOnRatherThanCrossOnADyke) {
    const Baked baked(valley([](Vec2 p) { return -std::max(0.0, 15 - std::abs(p.x - 90)); }), {straight_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_LT(baked.station_near({90, 128}).surface - baked.uncarved.at(Vec2{90, 128}), 5);
    EXPECT_GT(baked.length_of(Kind::underground), 100);
}

TEST(Tunnels, ARidgeMakesOneAndItsTopIsLeftAlone) {
    const Baked baked(valley(ridge(130, 25, 8)), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(reaches_of(baked.river(), Kind::underground).size(), 1U);
    EXPECT_NEAR(baked.length_of(Kind::underground), 45, 8);
    for_each_sample(baked.uncarved.grid().samples_in({{113, 0}, {147, 256}}), [&](int column, int row) {
        ASSERT_EQ(baked.world.ground.at(column, row), baked.uncarved.at(column, row));
    });
}

TEST(Tunnels, TheThresholdIsASettingAndCanBeTurnedOff) {
    for (const auto cover : {std::optional(9.0), std::optional<double>()}) {
        const Baked baked(valley(ridge(130, 25, 8)), {valley_sketch()}, {.tunnel_cover = cover});
        EXPECT_EQ(baked.faults(), "");
        EXPECT_EQ(baked.length_of(Kind::underground), 0);
    }
}

TEST(Tunnels, DoNotFlickerUnderGroundThatHoversAtTheThreshold) {
    const auto corrugated = [](Vec2 p) { return ridge(140, 70, 4.2 + 1.2 * std::sin(p.x / 2.5))(p); };
    const Baked baked(valley(corrugated), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(reaches_of(baked.river(), Kind::underground).size(), 1U);
    EXPECT_EQ(Baked(valley(ridge(130, 6, 5)), {valley_sketch()}).length_of(Kind::underground), 0);
}

TEST(Broads, AClosedHollowFillsToItsShoresWithNoDyke) {
    const Vec2 centre{110, 128};
    const auto bowl = [&](Vec2 p) { return -3 * smoothstep(35, 0, distance(p, centre)); };
    const Baked baked(valley(bowl), {straight_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.station_near(centre).kind, Kind::broad);
    const SparseHeights levels = water_levels(baked.world.ground, baked.world.solution);
    for (const int row : {128 - 14, 128 - 7, 128 + 7, 128 + 14}) {
        EXPECT_EQ(baked.world.ground.at(110, row), baked.uncarved.at(110, row));
        EXPECT_GT(levels.at(110, row), baked.world.ground.at(110, row));
    }
}

TEST(Broads, ADeclaredOneIsWideAndHasNoEmbankment) {
    Sketch sketch = valley_sketch();
    sketch.broads = {{.from = {90, 128}, .to = {210, 128}, .width = 24}};
    const Baked baked(valley(), {sketch});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_NEAR(baked.length_of(Kind::broad), 120, 12);
    EXPECT_NEAR(baked.station_near({150, 128}).width, 24, 5);
    for (int row = 0; row < 257; ++row) {
        EXPECT_LE(baked.world.ground.at(150, row), baked.uncarved.at(150, row));
    }
}

TEST(Channel, TapersFromTheFloorAndRunsPastTheEdgeToIt) {
    const Baked baked(valley(), {valley_sketch()}, {.texel_size = 2});
    EXPECT_EQ(baked.river().mouth.into, Mouth::Into::edge);
    EXPECT_DOUBLE_EQ(baked.stations().front().width, 3);
    EXPECT_DOUBLE_EQ(baked.stations().back().width, 3);
    EXPECT_GT(baked.stations().back().at.x, 256 + 8);
    EXPECT_NEAR(baked.station_near({255, 128}).width, 8, 1.7);
    for (const Station& station : baked.stations()) {
        EXPECT_GE(station.width, 3);
        EXPECT_GT(station.depth, 0.1);
        if (station.kind != Kind::overrun) {
            EXPECT_NEAR(station.velocity * 2 / 3 * station.width * station.depth, station.discharge, 0.01);
        }
    }
}

TEST(Channel, ARiverThatComesInOverTheEdgeArrivesAtFullWidth) {
    const Baked baked(valley(), {sketch_of({{-300, 128}, {200, 128}}, 8)});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.stations().front().kind, Kind::overrun);
    EXPECT_GT(baked.stations().front().at.x, -30);
    EXPECT_NEAR(baked.station_near({1, 128}).width, 8, 1.7);
    EXPECT_EQ(baked.river().mouth.into, Mouth::Into::end);
}

TEST(Channel, ACliffIsAFall) {
    const Baked baked(valley([](Vec2 p) { return p.x < 130 ? 15 : 0; }), {valley_sketch()});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.station_near({130, 128}).kind, Kind::fall);
    EXPECT_GT(baked.station_near({122, 128}).surface - baked.station_near({138, 128}).surface, 14);
}

TEST(Decimate, KeepsTheFewestPoints) {
    // A chord of a circle strays by r (1 - cos(angle / 2)), which fixes the fewest chords.
    const double radius = 100;
    std::vector<Station> arc;
    for (int i = 0; i <= 600; ++i) {
        arc.push_back({.at = Vec2{std::cos(i / 200.0), std::sin(i / 200.0)} * radius, .surface = -0.001 * i});
    }
    const double stations_per_chord = std::floor(200 * 2 * std::acos(1 - spline_tolerance / radius));
    EXPECT_EQ(decimate(arc).size(), 1 + std::ceil(600 / stations_per_chord));

    std::vector<Station> step;
    for (int i = 0; i <= 100; ++i) {
        step.push_back({.at = {5.0 * i, 0}, .surface = i <= 50 ? 1.0 : 0.0});
    }
    EXPECT_EQ(decimate(step).size(), 4U);
}

} // namespace
} // namespace headwater::test
