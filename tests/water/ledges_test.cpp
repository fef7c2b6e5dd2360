#include "water/ledges.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/maths.hpp"
#include "support/water.hpp"

namespace headwater::test {
namespace {

std::vector<Ledge> ledges_in(const Baked& baked) {
    const Ledges ledges(Centreline(baked.river(), {}), baked.world.solution.seed);
    return {ledges.all().begin(), ledges.all().end()};
}

Baked third_of_a_metre_rapids(std::uint64_t seed = 0) {
    return {stepped_valley(10, 40), {straight_sketch(6)}, {.seed = seed, .ledge_height = 1.0 / 3}};
}

TEST(Ledges, TenMetresInFortyBecomeIrregularStepsWithNoCurtain) {
    const Baked baked = third_of_a_metre_rapids();
    const Water water = baked.water();
    EXPECT_EQ(baked.faults() + baked.faults_in(water), "");
    EXPECT_TRUE(water.curtains.triangles.empty());
    EXPECT_TRUE(water.falls.empty());
    std::vector<double> drops;
    for (const Ledge& ledge : ledges_in(baked)) {
        drops.push_back(ledge.drop);
    }
    ASSERT_GE(drops.size(), 20U);
    EXPECT_NEAR(median(drops), 1.0 / 3, 0.08);
    EXPECT_GT(std::ranges::max(drops), 2.5 * std::ranges::min(drops));
}

TEST(Ledges, TheirSprayHasNoRepeatingPattern) {
    const std::vector<Patch> patches = third_of_a_metre_rapids().water().patches;
    ASSERT_GT(patches.size(), 80U);
    // A pattern would put many pairs of patches the same step apart. By chance, no step has more than a few.
    std::multiset<std::pair<long, long>> steps;
    std::set<long> sizes;
    std::array<int, 3> thirds{};
    for (const Patch& patch : patches) {
        for (const Patch& other : patches) {
            if (other.at.x > patch.at.x) {
                steps.emplace(std::lround(10 * (other.at.x - patch.at.x)), std::lround(10 * (other.at.y - patch.at.y)));
            }
        }
        sizes.insert(std::lround(100 * patch.radius));
        ++thirds.at(static_cast<std::size_t>(std::clamp((patch.at.y - 126) / 4 * 3, 0.0, 2.0)));
    }
    for (const auto& step : steps) {
        ASSERT_LE(steps.count(step), 7U);
    }
    EXPECT_GT(sizes.size(), 40U);
    EXPECT_GT(std::ranges::min(thirds), static_cast<int>(patches.size()) / 5);
    EXPECT_NE(third_of_a_metre_rapids(1).water().patches, patches);
}

TEST(Ledges, ASmallOneKeepsAGlassyPourAndMakesNoBandOfFoam) {
    const Baked baked = third_of_a_metre_rapids();
    const Water water = baked.water();
    EXPECT_GT(std::ranges::max(water.surface.vertices, {}, &Vertex::foam).foam, 0.7);
    for (const Ledge& ledge : ledges_in(baked)) {
        const double top = baked.stations()[ledge.stations.first].surface;
        int on_face = 0;
        double clearest = 1;
        for (const Vertex& vertex : water.surface.vertices) {
            if (std::abs(vertex.at.y - 128) < 2.9) {
                on_face +=
                    vertex.at.z < top - 0.01 && vertex.at.z > top - ledge.drop + 0.01 && vertex.foam == 0 ? 1 : 0;
                clearest = std::abs(vertex.at.z - top + ledge.drop) < 1e-3 ? std::min(clearest, vertex.foam) : clearest;
            }
        }
        EXPECT_GE(on_face, 1);
        EXPECT_LT(clearest, 0.35);
    }
}

TEST(Ledges, TheBedStaysUnderTheMeshWhereTheyAreFinerThanACell) {
    const Baked baked(
        terrain_of(Grid::plain(86, 86, 3), [](Vec2 p) { return valley_height(p) - 10 * smoothstep(100, 160, p.x); }),
        {straight_sketch(8)});
    ASSERT_LT(std::ranges::min(ledges_in(baked), {}, &Ledge::pool).pool, 3);
    const Water water = baked.water();
    for (int step = 0; step < 600; ++step) {
        const Vec2 point{100 + 0.1 * step, 128};
        EXPECT_GT(heights_over(water.surface, point).at(0), baked.world.ground.at(point));
    }
}

TEST(Ledges, TheSettingTurnsThemOff) {
    const Baked baked(stepped_valley(10, 40), {straight_sketch(6)}, {.ledges = false});
    EXPECT_TRUE(ledges_in(baked).empty());
    EXPECT_FALSE(baked.water().patches.empty());
}

TEST(Ledges, ACliffGivesALipABallisticCurtainAndAPlungePool) {
    const Baked baked(stepped_valley(8, 1), {straight_sketch(6)});
    const Water water = baked.water();
    EXPECT_EQ(baked.faults() + baked.faults_in(water), "");
    ASSERT_EQ(water.falls.size(), 1U);
    const Waterfall& fall = water.falls[0];
    const Ledge ledge = std::ranges::max(ledges_in(baked), {}, &Ledge::drop);
    EXPECT_NEAR(fall.lip.z - fall.landing.z, 8, 1.5);
    EXPECT_NEAR(fall.landing.x - fall.lip.x, ledge.speed * std::sqrt(2 * ledge.drop / gravity), 0.05);
    for (const Vertex& vertex : water.curtains.vertices) {
        const double flown = ledge.speed * std::sqrt(2 * (fall.lip.z - vertex.at.z) / gravity);
        EXPECT_NEAR(vertex.at.x - fall.lip.x - ledge.shift_at(vertex.uv.x / 3), flown, 0.45);
    }
    const Station& pool = baked.station_near(fall.landing.plan() + Vec2{1, 0});
    const Station& below = baked.station_near(fall.landing.plan() + Vec2{40, 0});
    EXPECT_GT(pool.width, 1.2 * below.width);
    EXPECT_GT(pool.depth, 2 * below.depth);
}

TEST(Ledges, ATallFallRaisesNoSpikeAndCutsNoSlot) {
    for (const double run : {1, 12}) {
        const Baked baked(stepped_valley(60, run), {straight_sketch(6)});
        EXPECT_EQ(baked.faults() + baked.faults_in(baked.water()), "");
        for_each_sample({80, 100, 60, 57}, [&](int column, int row) {
            float highest = -100;
            float lowest = 100;
            for_each_sample(Window{column, row, 1, 1}.grown(3), [&](int c, int r) {
                highest = std::max(highest, baked.uncarved.at(c, r));
                lowest = std::min(lowest, baked.uncarved.at(c, r));
            });
            ASSERT_LT(baked.world.ground.at(column, row), highest + 4);
            ASSERT_GT(baked.world.ground.at(column, row), lowest - 10);
        });
    }
}

TEST(Ledges, TheTerracesOfAnEightBitRampAreNoWaterfalls) {
    const double step = 512.0 / 255;
    const auto ramp = [&] {
        return terrain_of(Grid::plain(1001, 41, 2),
                          [&](Vec2 p) { return std::round((100 - 0.01 * p.x) / step) * step; });
    };
    const Sketch sketch = sketch_of({{10, 40}, {2000, 40}}, 5);
    const Baked baked(ramp(), {sketch}, {.height_step = step});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.length_of(Kind::fall) + baked.length_of(Kind::rapids), 0);
    EXPECT_TRUE(baked.water().patches.empty());
    EXPECT_FALSE(ledges_in(Baked(ramp(), {sketch})).empty()) << "as real terraces, they are ledges";
}

} // namespace
} // namespace headwater::test
