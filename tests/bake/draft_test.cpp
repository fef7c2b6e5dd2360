#include <gtest/gtest.h>

#include "core/centreline.hpp"
#include "headwater/bake.hpp"
#include "headwater/live.hpp"
#include "support/scratch.hpp"

namespace headwater::test {
namespace {

/// A river with tributaries, on land that keeps still while its points move.
struct Drafts : testing::Test {
    void SetUp() override {
        const std::string points = "[[100, 300], [500, 330], [900, 280], [1300, 320], [1700, 300], [2200, 310]]";
        recipe = read_recipe(scratch.write(
            "world.toml", "seed = 2\n[terrain]\nsize = [2200, 600]\nrelief = 25\n[network]\nmin_catchment = 0.03\n"
                          "[[river]]\nwidth = [5, 9]\ncorridor = 15\nsketch = " +
                              points + "\nvalley = " + points));
        live.update(recipe);
        first = solution();
    }

    [[nodiscard]] Solution solution() const {
        Solution found;
        live.read([&](const LiveState& state) { found = state.world.solution; });
        return found;
    }
    [[nodiscard]] std::uint64_t ground() const {
        std::uint64_t hash = 0;
        live.read([&](const LiveState& state) { hash = hash_of(state.world.ground); });
        return hash;
    }
    std::vector<Vec2>& points() { return recipe.rivers[0].sketch.points; }

    Scratch scratch;
    Recipe recipe;
    LiveBake live;
    Solution first;
};

TEST_F(Drafts, MoveOneStretchOfOneRiverAndKeepItFalling) {
    for (std::size_t i = 0; i < points().size(); ++i) {
        points()[i].y += 40;
        ASSERT_TRUE(live.draft(recipe)) << i;
        const Solution draft = solution();
        const River& river = draft.rivers[0];
        const Centreline line(river, {});
        EXPECT_LT(line.line().nearest(points()[i]).distance, 20) << i;
        EXPECT_TRUE(std::ranges::is_sorted(river.stations, std::greater{}, &Station::surface)) << i;
        for (const Station& old : first.rivers[0].stations) {
            EXPECT_TRUE(std::abs(old.at.x - points()[i].x) < 600 || std::ranges::count(river.stations, old) == 1) << i;
        }
        ASSERT_GT(draft.rivers.size(), 2U);
        EXPECT_TRUE(std::equal(draft.rivers.begin() + 1, draft.rivers.end(), first.rivers.begin() + 1)) << i;
        live.read([&](const LiveState& state) {
            const Station& station = river.stations[line.line().nearest(points()[i]).place.segment];
            EXPECT_TRUE(state.draft);
            EXPECT_FALSE(station.kind == Kind::open && state.world.ground.at(station.at) >= station.surface) << i;
        });
        points()[i].y -= 40;
    }
}

TEST_F(Drafts, LeaveNoTraceInTheUpdateThatFollows) {
    for (const std::size_t i : {1U, 4U}) {
        points()[i].y -= 30;
        ASSERT_TRUE(live.draft(recipe));
        live.update(recipe);
    }
    bake(recipe, {.out = scratch / "baked"});
    const World baked = open_world(scratch / "baked");
    EXPECT_TRUE(solution() == baked.solution);
    EXPECT_EQ(ground(), hash_of(baked.ground));
    live.read([&](const LiveState& state) {
        EXPECT_FALSE(state.draft);
        EXPECT_TRUE(state.water == build_water(baked.ground, baked.solution));
    });
}

TEST_F(Drafts, CanBeDropped) {
    const std::uint64_t before = ground();
    EXPECT_FALSE(live.drop_draft());
    points().insert(points().begin() + 2, {700, 370});
    ASSERT_TRUE(live.draft(recipe));
    EXPECT_NE(ground(), before);
    EXPECT_TRUE(live.drop_draft());
    EXPECT_EQ(ground(), before);
    EXPECT_TRUE(solution() == first);
}

TEST_F(Drafts, AreNotMadeOfOtherEdits) {
    EXPECT_FALSE(live.draft(recipe));
    points()[2].y += 40;
    recipe.rivers[0].sketch.carve.blend_slope += 1;
    EXPECT_FALSE(live.draft(recipe));
    recipe.rivers[0].sketch.carve.blend_slope -= 1;
    ++recipe.solve.seed;
    EXPECT_FALSE(live.draft(recipe));
    EXPECT_TRUE(solution() == first);
}

} // namespace
} // namespace headwater::test
