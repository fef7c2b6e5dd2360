#include "headwater/relief.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "ground/refine.hpp"
#include "ground/runoff_paths.hpp"
#include "support/refusal.hpp"

#include "headwater/drainage.hpp"

namespace headwater::test {
namespace {

Heightmap generate(const ReliefSettings& settings, std::uint64_t seed, const std::vector<Sketch>& sketches = {}) {
    const auto ground = generate_relief(settings, seed, sketches);
    return ground->read(ground->grid().whole(), {});
}

/// A 7.7 km valley that runs south along x = 400.
Heightmap long_valley(std::uint64_t seed) {
    return generate({.size = {800, 8000}, .cell_size = 8}, seed, {{.points = {{400, 7700}, {400, 0}}, .corridor = 0}});
}

/// Metres across the valley that stand within 2 m of its middle.
int floor_width(const Heightmap& map, double y) {
    int width = 0;
    for (int x = 0; x < 800; x += 4) {
        width += map.at(Vec2{1.0 * x, y}) < map.at(Vec2{400, y}) + 2 ? 4 : 0;
    }
    return width;
}

/// The slope of log(longest stream) on log(catchment), over the land samples that drain 5 hectares or more.
double hack_exponent(const Heightmap& map) {
    std::vector<std::uint8_t> sea(map.samples().size());
    std::ranges::transform(map.samples(), sea.begin(), [](float height) { return height < 0 ? 1 : 0; });
    const FlowTree streams = paths_through_pits(map, sea);
    std::vector<float> longest(sea.size());
    std::vector<Vec2> logs;
    for (const Node node : streams.downstream) {
        if (const Node next = streams.receivers[node]; next != node) {
            longest[next] = std::max(longest[next], longest[node] + Strides(map.grid()).between(node, next));
            if (streams.gathered[node] >= 5e4) {
                logs.push_back({std::log(streams.gathered[node]), std::log(longest[node])});
            }
        }
    }
    const Vec2 mean = std::accumulate(logs.begin(), logs.end(), Vec2()) / static_cast<double>(logs.size());
    Vec2 moments;
    for (const Vec2 point : logs) {
        moments += (point - mean) * (point.x - mean.x);
    }
    return moments.y / moments.x;
}

TEST(Relief, AWindowHoldsTheBitsOfTheWholeOnAnyThreadCount) {
    const ReliefSettings settings{.size = {1200, 1100}};
    const std::vector<Sketch> sketches{{.points = {{100, 1000}, {700, 500}, {600, 0}}}};
    const Heightmap whole = generate(settings, 5, sketches);
    EXPECT_EQ(whole.grid().local_bounds().high, settings.size);
    with_threads(1, [&] {
        const auto ground = generate_relief(settings, 5, sketches);
        for (const Window window : {Window{301, 257, 270, 290}, Window{-3, 549, 9, 9}}) {
            EXPECT_EQ(hash_of(ground->read(window, {})), hash_of(whole.copy(window)));
        }
    });
    EXPECT_NE(hash_of(generate(settings, 6, sketches)), hash_of(whole));
}

TEST(Relief, HillsAreAboutAsHighAsAsked) {
    for (const double relief : {0.0, 40.0, 400.0}) {
        const Heightmap map = generate({.size = {6000, 6000}, .cell_size = 40, .relief = relief}, 1);
        const auto [low, high] = std::ranges::minmax(map.samples());
        EXPECT_NEAR(high - low, relief, 0.35 * relief);
    }
}

TEST(Relief, AnIslandHasSeaAllRoundAndFollowsHacksLaw) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        Heightmap map =
            generate({.size = {8000, 8000}, .cell_size = 16, .relief = 350, .landform = Landform::island}, seed);
        for_each_sample(map.window(), [&](int column, int row) {
            if (!map.window().grown(-2).contains(column, row)) {
                ASSERT_LT(map.at(column, row), 0);
            }
        });
        EXPECT_NEAR(std::ranges::max(map.samples()), 350, 70);
        EXPECT_NEAR(hack_exponent(map), 0.575, 0.075) << seed;
    }
}

TEST(Relief, PlainsAreGentlerThanHills) {
    const auto median_slope = [](Landform form) {
        const Heightmap map = generate({.size = {6000, 6000}, .cell_size = 32, .relief = 300, .landform = form}, 2);
        std::vector<double> slopes;
        for_each_sample(map.window(), [&](int column, int row) { slopes.push_back(slope_at(map, column, row)); });
        return median(slopes);
    };
    EXPECT_LT(median_slope(Landform::plains), 0.6 * median_slope(Landform::hills));
}

TEST(Relief, TheLieOfTheLandDoesNotDependOnTheCells) {
    const Heightmap coarse = generate({.size = {3000, 3000}, .cell_size = 40}, 4);
    const Heightmap fine = generate({.size = {3000, 3000}, .cell_size = 10}, 4);
    double gaps = 0;
    for_each_sample(coarse.window(), [&](int column, int row) {
        gaps += std::abs(coarse.at(column, row) - fine.at(4 * column, 4 * row));
    });
    EXPECT_LT(gaps / static_cast<double>(coarse.window().size()), 0.06 * ReliefSettings().relief);
}

TEST(Relief, AValleyFallsSteeplyThenGentlyAndOneRidgeCrossesIt) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        const Heightmap map = long_valley(seed);
        const auto level = [&](int y) { return map.at(Vec2{400, 1.0 * y}); };
        EXPECT_GT(level(7700) - level(6700), 3 * (level(1000) - level(0)));
        double lowest = level(7700);
        double highest_sill = 0;
        int blocked = 0;
        for (int y = 7700; y >= 0; y -= 10) {
            lowest = std::min(lowest, level(y));
            highest_sill = std::max(highest_sill, level(y) - lowest);
            blocked += level(y) > lowest + 0.1 ? 10 : 0;
        }
        EXPECT_NEAR(highest_sill, 17, 8);
        EXPECT_NEAR(blocked, 220, 130);
    }
}

TEST(Relief, AValleyHasNarrowsAndPlainsAndLiesBelowItsSides) {
    const Heightmap map = long_valley(4);
    std::vector<int> widths;
    for (int y = 0; y < 7700; y += 100) {
        widths.push_back(floor_width(map, y));
        for (const double x : {340.0, 460.0}) {
            EXPECT_GT(map.at(Vec2{x, 1.0 * y}), map.at(Vec2{400, 1.0 * y}) - (y > 2000 && y < 6000 ? 15 : 0)) << y;
        }
    }
    EXPECT_LT(std::ranges::min(widths), 90);
    EXPECT_GT(std::ranges::max(widths), 200);
}

TEST(Relief, ASketchIsOnNoRidgeInAnyLandformAndAnIslandKeepsItsSea) {
    const Sketch sketch{.points = {{2000, 2800}, {2000, 0}}, .corridor = 0};
    for (std::size_t form = 0; form < landform_names.size(); ++form) {
        const ReliefSettings settings{.size = {4000, 4000}, .cell_size = 20, .landform = static_cast<Landform>(form)};
        const Heightmap map = generate(settings, form, {sketch});
        for (const double side : {-1.0, 1.0}) {
            std::vector<double> over_floor;
            for (int y = 1600; y <= 2800; y += 50) {
                for (int out = 300; out <= 700; out += 50) {
                    over_floor.push_back(map.at(Vec2{2000 + side * out, 1.0 * y}) - map.at(Vec2{2000, 1.0 * y}));
                }
            }
            EXPECT_GT(median(over_floor), 0) << landform_names[form];
        }
        EXPECT_EQ(map.at(Vec2{2000, 40}) < 0, has_coast(settings.landform)) << landform_names[form];
    }
}

TEST(Relief, ASourceNearACornerLeavesSeaRoundAnIsland) {
    const Heightmap map = generate({.cell_size = 32, .landform = Landform::island}, 2,
                                   {{.points = {{500, 500}, {2000, 2200}, {3600, 3500}}}});
    EXPECT_GT(map.at(Vec2{500, 500}), 0);
    for (int along = 0; along < 4000; along += 32) {
        ASSERT_LT(std::max(map.at(Vec2{0, 1.0 * along}), map.at(Vec2{1.0 * along, 0})), 0) << along;
    }
}

TEST(Relief, ATributaryMeetsItsTrunkAtItsLevel) {
    const ReliefSettings settings{.size = {2000, 2000}, .cell_size = 8};
    const Sketch trunk{.points = {{1500, 1900}, {1500, 0}}};
    const Heightmap map = generate(settings, 1, {{.points = {{100, 1600}, {1500, 1400}}}, trunk});
    const double junction = generate(settings, 1, {trunk}).at(Vec2{1500, 1400});
    EXPECT_NEAR(map.at(Vec2{1500, 1400}), junction, 1);
    EXPECT_GT(map.at(Vec2{800, 1500}), junction);
}

TEST(Relief, AValleyThatStopsInlandRunsOnToTheEdge) {
    const Heightmap map =
        generate({.size = {1500, 1500}, .cell_size = 6}, 3, {{.points = {{700, 200}, {800, 700}, {700, 1100}}}});
    const Vec2 mouth = map.grid().index({700, 1100});
    const auto column = static_cast<int>(mouth.x);
    const auto row = static_cast<int>(mouth.y);
    EXPECT_LT(spill_levels(drain(map), map).at(column, row) - map.at(column, row), 1);
}

TEST(Relief, AValleyWindsInsideItsCorridor) {
    const Heightmap map =
        generate({.size = {800, 2000}, .cell_size = 8}, 2, {{.points = {{400, 1900}, {400, 0}}, .corridor = 150}});
    double farthest = 0;
    for (int row = 40; row < 120; ++row) {
        const auto across = map.samples().subspan(map.window().slot(25, row), 51);
        farthest = std::max(farthest,
                            8 * std::abs(static_cast<double>(std::ranges::min_element(across) - across.begin()) - 25));
    }
    EXPECT_GT(farthest, 25);
    EXPECT_LT(farthest, 150);
}

TEST(Relief, OddSettingsAndSketchesGiveUnbrokenGround) {
    const std::vector<Sketch> sketches{{.points = {{5, 5}}},
                                       {.points = {{0, 0}, {0, 0}, {1e12, 40}}},
                                       {.points = {{10, 10}, {200, 10}, {10, 12}, {10, 10}}},
                                       {.points = {{3, 3}, {3, 3.01}}}};
    for (const ReliefSettings& settings :
         {ReliefSettings{{16, 16}, 0.05, 250}, ReliefSettings{{16, 900}, 1000, 1}, ReliefSettings{{600, 600}, 3, 5000},
          ReliefSettings{{1e6, 2e4}, 1000, 2000}, ReliefSettings{{16, 16}, 1, 5000, Landform::island},
          ReliefSettings{{3000, 40}, 10, 0.001, Landform::islands}}) {
        const Heightmap map = generate(settings, 9, sketches);
        for (const float height : map.samples()) {
            ASSERT_LT(std::abs(height), 2 * settings.relief);
        }
    }
}

TEST(Relief, RefusesAMapPastTheLimit) {
    EXPECT_THAT(refusal([] { return generate({.size = {1e6, 1e6}}, 0); }), testing::HasSubstr("`cell_size`"));
}

} // namespace
} // namespace headwater::test
