#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/maths.hpp"
#include "support/water.hpp"

namespace headwater::test {
namespace {

/// The stream runs east under a ridge, so x is depth into the hill and y is across.
class Culverts : public testing::TestWithParam<double> {
  protected:
    Baked baked{valley([](Vec2 p) { return 9 * smoothstep(35, 15, std::abs(p.x - 140)); }),
                {straight_sketch(GetParam())}};
    Water water = baked.water();

    void SetUp() override { ASSERT_EQ(water.culverts.size(), 2U); }
};

double top_of(const Mesh& mesh) {
    return std::ranges::max(mesh.vertices, {}, [](const Vertex& vertex) { return vertex.at.z; }).at.z;
}

TEST_P(Culverts, StandAtBothEndsWhereTheStreamNarrowsAndTheBanksRise) {
    EXPECT_EQ(baked.faults() + baked.faults_in(water), "");
    for (const Culvert& culvert : water.culverts) {
        EXPECT_NEAR(culvert.inward.x, culvert.inlet ? 1 : -1, 1e-3);
        EXPECT_EQ(culvert.inlet, culvert.at.x < 140);
        EXPECT_NEAR(culvert.span, 0.6 * GetParam(), 0.05 * GetParam());
        EXPECT_LT(baked.world.ground.at(culvert.at.plan()), culvert.at.z);
        EXPECT_GT(baked.world.ground.at({culvert.at.x, 128 + culvert.span / 2 + 4}), culvert.deck - 0.5);
        EXPECT_EQ(heights_over(water.surface, culvert.at.plan() + culvert.inward * 3).size(), 1U);
    }
}

TEST_P(Culverts, ParapetBarsAndBricksKeepTheirSizeAtAnyScale) {
    for (const Culvert& culvert : water.culverts) {
        EXPECT_NEAR(top_of(culvert.masonry), culvert.deck + 1, 1e-9);
        EXPECT_LT(top_of(culvert.blocker), culvert.soffit);
        std::set<long> sides;
        for (const Vertex& vertex : culvert.bars.vertices) {
            EXPECT_NEAR(std::abs(std::abs(vertex.at.x - culvert.at.x) - 1.5), 0.05, 1e-3);
            sides.insert(std::lround(100 * (vertex.at.y - culvert.at.y)));
        }
        const std::vector<long> centimetres(sides.begin(), sides.end());
        ASSERT_GE(centimetres.size(), 6U);
        EXPECT_NEAR(centimetres[1] - centimetres[0], 10, 1);
        EXPECT_NEAR(centimetres[2] - centimetres[0], 50, 1);
        for (const auto [a, b, c] : culvert.masonry.triangles) {
            const Vertex& from = culvert.masonry.vertices[a];
            const Vertex& to = culvert.masonry.vertices[c];
            EXPECT_NEAR(distance(from.uv, to.uv), length(to.at - from.at), 0.1);
        }
    }
}

TEST_P(Culverts, NothingFloats) {
    for (const Culvert& culvert : water.culverts) {
        for (int part = 1; part < 50; ++part) {
            const double across = mix(culvert.wings[0], -culvert.wings[1], part / 50.0);
            const Vec2 point = culvert.at.plan() + left_of(culvert.inward) * across + culvert.inward * 0.2;
            EXPECT_LT(std::ranges::min(heights_over(culvert.masonry, point)), baked.world.ground.at(point));
        }
    }
}

TEST_P(Culverts, TheHoleClearsTheBarrelAndIsCoveredAgain) {
    for (const Culvert& culvert : water.culverts) {
        ASSERT_FALSE(culvert.hole.empty());
        const Grid& grid = baked.world.ground.grid();
        for (int step = 1; 0.25 * step < culvert.length; ++step) {
            const Vec2 point = culvert.at.plan() + culvert.inward * (0.25 * step) + Vec2{0, 0.4};
            const Vec2 index = grid.index(point);
            const double ground = baked.world.ground.at(point);
            const std::array cell{static_cast<int>(index.x), static_cast<int>(index.y)};
            EXPECT_TRUE(ground < culvert.at.z + 0.1 || ground > culvert.soffit ||
                        std::ranges::count(culvert.hole, cell) == 1);
        }
        for (const auto [column, row] : culvert.hole) {
            const Vec2 point = grid.local(column + 0.3, row + 0.6);
            EXPECT_GT(heights_over(culvert.paving, point).size() + heights_over(culvert.masonry, point).size(), 0U);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Widths, Culverts, testing::Values(4.0, 14.0));

} // namespace
} // namespace headwater::test
