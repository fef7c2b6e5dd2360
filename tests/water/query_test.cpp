#include "headwater/query.hpp"

#include <gtest/gtest.h>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "support/water.hpp"
#include "water/hollows.hpp"
#include "water/maps.hpp"

namespace headwater::test {
namespace {

/// Nothing is solved or carved, so every answer is known exactly. The grid is far from the map's zero.
constexpr Vec2 far_origin{500'000, 4'000'000};

World laid_out(const std::function<double(Vec2)>& height) {
    const Grid grid{129, 129, far_origin.x - 0.5, far_origin.y + 128.5, 1, 1, {}};
    return {terrain_of(grid, height), SparseHeights(), {.origin = far_origin}};
}

/// A V-shaped canal 8 m wide along y = 64, with a lower field behind its north bank and a hill from x = 80 to 100.
World canal() {
    World world = laid_out([](Vec2 p) {
        const double section = p.y >= 70 ? -3 : std::min(0.25 * std::abs(p.y - 64) - 1, 0.5);
        return 20 - 0.01 * p.x + (p.x > 80 && p.x < 100 ? 6 : section);
    });
    River& river = world.solution.rivers.emplace_back(River{.name = "canal"});
    for (int x = 0; x <= 128; x += 4) {
        const Kind kind = x > 80 && x < 100 ? Kind::underground : Kind::open;
        river.stations.push_back({far_origin + Vec2{1.0 * x, 64}, 20 - 0.01 * x, 8, 1, 2, 10, 20, kind});
    }
    return world;
}

TEST(WorldQuery, ReadsACanalExactly) {
    const World world = canal();
    const WorldQuery query(world);
    for (const double aside : {0.0, 1.3, -2.5, 3.9}) {
        const Reading reading = query.at(far_origin + Vec2{30.5, 64 + aside});
        EXPECT_NEAR(reading.level.value_or(0), 19.695, 1e-9);
        EXPECT_NEAR(reading.depth, 1 - 0.25 * std::abs(aside), 1e-5);
        EXPECT_NEAR(reading.height + reading.depth, 19.695, 1e-9);
        EXPECT_NEAR(reading.flow.x, 1.15 * 2 * (1 - std::pow(aside / (4 * 7.0 / 6), 4)), 1e-9);
        EXPECT_NEAR(reading.flow.y, 0, 1e-9);
    }
}

TEST(WorldQuery, IsDryOnTheBankBehindItOverATunnelAndOffTheMap) {
    const World world = canal();
    const WorldQuery query(world);
    for (const auto& [at, height] : {std::pair{Vec2{30, 59.5}, 19.825}, {{30, 70.5}, 16.7}, {{90, 64}, 25.1}}) {
        const Reading reading = query.at(far_origin + at);
        EXPECT_NEAR(reading.height, height, 1e-5);
        EXPECT_TRUE(!reading.level && reading.depth == 0 && reading.flow == Vec2{}) << at.x << ", " << at.y;
    }
    for (const Vec2 at : {Vec2{-0.5, 64}, {1e300, 0}, {std::nan(""), 64}}) {
        const Reading reading = query.at(far_origin + at);
        EXPECT_TRUE(std::isnan(reading.height) && !reading.level);
    }
}

TEST(WorldQuery, FindsTheShoresOfLakesAndTheSeaBetweenSamples) {
    // A beach that crosses 0 at x = 20.5, a square funnel of a lake, and a pit under the sea's level that is dry.
    const auto funnel = [](Vec2 p, Vec2 middle) {
        return std::max(std::abs(p.x - middle.x), std::abs(p.y - middle.y));
    };
    World world = laid_out(
        [&](Vec2 p) { return std::min({0.5 * (p.x - 20.5), 10 + funnel(p, {90, 90}), -2 + 3 * funnel(p, {90, 20})}); });
    world.solution.sea_level = 0;
    Lake& lake = world.solution.lakes.emplace_back(Lake{.name = "tarn", .level = 15.5});
    for (const Vec2 corner : {Vec2{84.5, 84.5}, {95.5, 84.5}, {95.5, 95.5}, {84.5, 95.5}}) {
        lake.outline.push_back(far_origin + corner);
    }
    world.solution.hollows = hollows_of(world.ground, world.solution, {});
    const WorldQuery query(world);
    for (const auto& [at, depth] : {std::pair{Vec2{3, 50}, 8.75},
                                    {{20.4, 50.3}, 0.05},
                                    {{20.6, 50.3}, 0},
                                    {{90, 90}, 5.5},
                                    {{95.4, 90}, 0.1},
                                    {{95.6, 90}, 0},
                                    {{90, 20}, 0}}) {
        const Reading reading = query.at(far_origin + at);
        EXPECT_NEAR(reading.depth, depth, 1e-5) << at.x << ", " << at.y;
        EXPECT_EQ(reading.level.has_value(), depth > 0);
        EXPECT_EQ(reading.flow, Vec2{});
    }
}

TEST(WorldQuery, AgreesWithTheMeshAndTheFlowMapFromManyThreads) {
    Sketch beck = sketch_of({{170, 240}, {200, 130}}, 4);
    beck.name = "beck";
    const Baked baked(stepped_valley(6, 40), {valley_sketch(), beck});
    const Water water = baked.water();
    const WorldQuery query(baked.world);
    std::vector<Vec2> points;
    std::vector<Station> stepped;
    for (const River& river : baked.world.solution.rivers) {
        std::ranges::copy_if(river.stations, std::back_inserter(stepped), [](const Station& station) {
            return station.kind == Kind::rapids || station.kind == Kind::fall;
        });
        for (std::int64_t i = 0; i < 400; ++i) {
            const Station& station = river.stations[static_cast<std::size_t>(i) % river.stations.size()];
            points.push_back(station.at + Vec2{random_at(1, i, 0), random_at(1, i, 1)} * station.width);
        }
    }
    std::vector<Reading> readings(points.size());
    parallel_for(points.size(), [&](std::size_t i) { readings[i] = query.at(points[i]); });
    std::vector<double> on_ledges;
    std::vector<double> elsewhere;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::vector<double> surface = heights_over(water.surface, points[i]);
        const double shown = surface.empty() ? 0 : std::fmax(0, surface.front() - readings[i].height);
        if (shown > 0 || readings[i].level) {
            const auto near = [&](const Station& station) { return distance(station.at, points[i]) < station.width; };
            (std::ranges::any_of(stepped, near) ? on_ledges : elsewhere).push_back(std::abs(shown - readings[i].depth));
        }
    }
    ASSERT_GT(std::min(on_ledges.size(), elsewhere.size()), 100U);
    const auto close = [](const std::vector<double>& gaps) {
        return static_cast<double>(std::ranges::count_if(gaps, [](double gap) { return gap < 0.03; })) /
               static_cast<double>(gaps.size());
    };
    // The mesh is flat between its points, so it cuts the corners of faces and of rims.
    EXPECT_GT(close(on_ledges), 0.9);
    EXPECT_GT(close(elsewhere), 0.98);

    const WaterMaps maps = water_maps(baked.world.ground, baked.world.solution, water);
    const Grid& grid = baked.world.ground.grid();
    for_each_sample(grid.whole(), [&](int column, int row) {
        if (const Reading reading = query.at(grid.local(column, row)); reading.level) {
            const auto [east, north] = maps.flow.at(column, row);
            ASSERT_LT(distance(reading.flow, {east, north}), 1e-6);
        }
    });
}

} // namespace
} // namespace headwater::test
