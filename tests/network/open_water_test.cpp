#include "network/open_water.hpp"

#include <gtest/gtest.h>

#include "support/terrain.hpp"

namespace headwater::test {
namespace {

TEST(OpenWater, LiesBeyondAPuddleThatOnlyAFilmJoinsToTheLake) {
    // The lake is east of x = 30, and the puddle is 4 m across, at (20, 20).
    const Heightmap ground = terrain_of(Grid::plain(81, 41, 1), [](Vec2 p) {
        const bool lake = p.x >= 30 && p.x < 75 && std::abs(p.y - 20) < 15;
        const double dry = p.y == 20 && p.x > 20 && p.x < 30 ? 9.99 : 11;
        return lake || distance(p, {20, 20}) < 2.5 ? 8 : dry;
    });
    Waters waters(ground);
    waters.add_lake(50, 20, 10);
    const std::optional<Vec2> way = way_out_of_puddle(waters, {20, 20}, 4);
    EXPECT_LT(distance(way.value_or(Vec2{}), {30, 20}), 1.5);
    EXPECT_FALSE(way_out_of_puddle(waters, {31, 20}, 4));
    EXPECT_FALSE(way_out_of_puddle(waters, {5, 5}, 4));
}

} // namespace
} // namespace headwater::test
