#include "headwater/weathering.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/maths.hpp"

namespace headwater::test {
namespace {

/// A smooth cone on a shelf in the sea, with a hole of NoData in its side.
class Cone final : public Ground {
  public:
    [[nodiscard]] const Grid& grid() const override { return grid_; }
    [[nodiscard]] Heightmap read(Window window, const Context& /*context*/) const override {
        Heightmap map(grid_, window);
        for_each_sample(window, [&](int column, int row) {
            const Vec2 at = grid_.local(column, row);
            map(column, row) = distance(at, {600, 400}) < 20
                                   ? no_data
                                   : static_cast<float>(std::max(-8.0, 130 - 0.35 * distance(at, {400, 400})));
        });
        return map;
    }

  private:
    Grid grid_ = Grid::plain(401, 401, 2);
};

TEST(Weathering, CutsGulliesNoDeeperThanAskedAndKeepsTheSeaAndNoData) {
    const Cone cone;
    const Heightmap old = cone.read(cone.grid().whole(), {});
    const auto weathered = weather(cone, {.depth = 12, .seed = 1, .sea_level = 0});
    const Heightmap worn = weathered->read(old.window(), {});
    for_each_sample(old.window(), [&](int column, int row) {
        const float before = old.at(column, row);
        const float after = worn.at(column, row);
        ASSERT_EQ(std::isnan(after), std::isnan(before));
        ASSERT_EQ(after > 0, before > 0);
        ASSERT_FALSE(after > before || after < before - 12.001 || (before <= 0 && after != before));
    });
    std::vector<double> ring(360);
    for (std::size_t degree = 0; degree < ring.size(); ++degree) {
        const double turns = static_cast<double>(degree) / 360;
        const Vec2 at = Vec2{400, 400} + Vec2{sine_of_turns(turns), sine_of_turns(turns + 0.25)} * 260;
        ring[degree] = old.at(at) - worn.at(at);
    }
    EXPECT_GT(std::ranges::max(ring), 6);
    EXPECT_LT(std::ranges::min(ring), 2);
    const Window part{133, 271, 90, 70};
    EXPECT_EQ(hash_of(weathered->read(part, {})), hash_of(worn.copy(part)));
}

TEST(Weathering, LeavesATownAndARoadAloneToTheBit) {
    const Cone cone;
    const Heightmap old = cone.read(cone.grid().whole(), {});
    const Places places{.areas = {{.parts = {{.outline = {{150, 350}, {250, 350}, {250, 450}, {150, 450}}}}}},
                        .roads = {{.points = {{300, 150}, {500, 150}}}}};
    const Heightmap spared = weather(cone, {.depth = 12}, places)->read(old.window(), {});
    const Heightmap worn = weather(cone, {.depth = 12})->read(old.window(), {});
    for (const Box& box : {Box{{150, 350}, {250, 450}}, Box{{300, 146}, {500, 154}}}) {
        const Window kept = old.grid().samples_in(box);
        EXPECT_EQ(hash_of(spared.copy(kept)), hash_of(old.copy(kept)));
        EXPECT_NE(hash_of(worn.copy(kept)), hash_of(old.copy(kept)));
    }
    EXPECT_NE(hash_of(spared), hash_of(old));
}

} // namespace
} // namespace headwater::test
