#include "studio/open_recipe.hpp"

#include "studio/refusal.hpp"
#include "support/folder_contents.hpp"
#include "support/refusal.hpp"

namespace headwater::studio {
namespace {

namespace fs = std::filesystem;

std::string seeded(int seed) { return "seed = " + std::to_string(seed) + " # mine\n[terrain]\n"; }

struct OpenRecipes : testing::Test {
    void set_seed(int seed, const std::string& gesture = {}) {
        recipe.edit(JsonValue::array({{{"op", "set"}, {"path", {"seed"}}, {"value", seed}}}), gesture);
    }
    void change_outside(const std::string& text) {
        scratch.write("world.toml", text);
        recipe.look_at_file();
        recipe.look_at_file();
    }
    [[nodiscard]] std::string on_disk() const { return test::bytes_of(scratch / "world.toml"); }

    test::Scratch scratch;
    OpenRecipe recipe{scratch.write("world.toml", seeded(0))};
};

TEST_F(OpenRecipes, ADragIsOneStepOfUndo) {
    set_seed(1, "a");
    set_seed(2, "a");
    set_seed(3, "b");
    recipe.undo();
    EXPECT_EQ(recipe.text(), seeded(2));
    recipe.undo();
    EXPECT_EQ(recipe.text(), seeded(0));
    EXPECT_FALSE(recipe.can_undo() || recipe.unsaved());
    recipe.redo();
    EXPECT_EQ(recipe.text(), seeded(2));
    set_seed(4, "a");
    EXPECT_FALSE(recipe.can_redo());
    recipe.undo();
    EXPECT_EQ(recipe.text(), seeded(2));
}

TEST_F(OpenRecipes, AnEditIsAllOrNothing) {
    const auto operations = JsonValue::parse(R"([{"op": "set", "path": ["seed"], "value": 1},
                                                 {"op": "set", "path": ["sed"], "value": 1}])");
    test::expect_refusal([&] { recipe.edit(operations); }, {"sed"});
    set_seed(0);
    EXPECT_EQ(recipe.text(), seeded(0));
    EXPECT_FALSE(recipe.can_undo());
}

TEST_F(OpenRecipes, SaveKeepsLinksAndPermissions) {
    fs::create_directory(scratch / "real");
    fs::rename(scratch / "world.toml", scratch / "real/a.toml");
    fs::create_symlink("real/a.toml", scratch / "world.toml");
    fs::permissions(scratch / "real/a.toml", fs::perms{0640});
    set_seed(1);
    recipe.save();
    EXPECT_FALSE(recipe.unsaved());
    EXPECT_TRUE(fs::is_symlink(scratch / "world.toml"));
    EXPECT_EQ(fs::status(scratch / "real/a.toml").permissions(), fs::perms{0640});
    EXPECT_EQ(test::contents_of(scratch / "real"), (test::Contents{{"a.toml", seeded(1)}}));
}

TEST_F(OpenRecipes, SaveBringsBackAFileThatWasDeleted) {
    fs::remove(scratch / "world.toml");
    recipe.look_at_file();
    recipe.look_at_file();
    recipe.save();
    EXPECT_EQ(on_disk(), seeded(0));
}

TEST_F(OpenRecipes, ReloadsAFileOnceItIsWhole) {
    scratch.write("world.toml", "see");
    recipe.look_at_file();
    EXPECT_EQ(recipe.text(), seeded(0));
    change_outside(seeded(5));
    EXPECT_EQ(recipe.text(), seeded(5));
    EXPECT_FALSE(recipe.unsaved() || recipe.outside());
}

TEST_F(OpenRecipes, AnErrorFromOutsideIsToldAndBarsEdits) {
    change_outside("seed = \n");
    EXPECT_FALSE(recipe.parsed());
    EXPECT_THAT(recipe.problem(), testing::HasSubstr("world.toml:1"));
    EXPECT_THROW(set_seed(1), Refusal);
    change_outside(seeded(2));
    EXPECT_TRUE(recipe.parsed());
}

TEST_F(OpenRecipes, SaveNeverOverwritesAnUnseenChange) {
    set_seed(1);
    scratch.write("world.toml", seeded(5));
    EXPECT_THROW(recipe.save(), Refusal);
    EXPECT_THROW(recipe.save(), Refusal);
    EXPECT_EQ(recipe.outside(), seeded(5));
    EXPECT_EQ(on_disk(), seeded(5));
}

TEST_F(OpenRecipes, KeepingMineKeepsTheLatestOutsideTextBesideIt) {
    scratch.write("world.outside-1.toml", "earlier");
    set_seed(1);
    change_outside(seeded(5));
    scratch.write("world.toml", seeded(6));
    EXPECT_EQ(recipe.keep_mine(), scratch / "world.outside-2.toml");
    EXPECT_EQ(test::contents_of(scratch.path()), (test::Contents{{"world.toml", seeded(1)},
                                                                 {"world.outside-1.toml", "earlier"},
                                                                 {"world.outside-2.toml", seeded(6)}}));
    EXPECT_FALSE(recipe.unsaved() || recipe.outside());
}

TEST_F(OpenRecipes, KeepingTheirsLeavesMineToUndo) {
    EXPECT_THROW(recipe.keep_theirs(), Refusal);
    set_seed(1);
    change_outside(seeded(5));
    EXPECT_EQ(recipe.text(), seeded(1));
    EXPECT_EQ(test::bytes_of(recipe.keep_theirs().value_or("")), seeded(1));
    EXPECT_EQ(recipe.text(), seeded(5));
    EXPECT_FALSE(recipe.unsaved() || recipe.outside());
    recipe.undo();
    EXPECT_EQ(recipe.text(), seeded(1));
    EXPECT_TRUE(recipe.unsaved());
}

TEST_F(OpenRecipes, ADeletedFileLeavesItUnsaved) {
    fs::remove(scratch / "world.toml");
    recipe.look_at_file();
    recipe.look_at_file();
    ASSERT_TRUE(recipe.unsaved());
    recipe.save();
    EXPECT_EQ(on_disk(), seeded(0));
}

TEST_F(OpenRecipes, MovingAPointHoldsGeneratedLandStill) {
    change_outside(seeded(0) + "[[river]]\nsketch = [[0, 0], [500, 80]]\n");
    for (const int y : {90, 100}) {
        recipe.edit(JsonValue::array({{{"op", "set"}, {"path", {"river", 0, "sketch", 1}}, {"value", {500, y}}}}), "");
    }
    recipe.save();
    const RiverRecipe river = read_recipe(scratch / "world.toml").rivers.at(0);
    EXPECT_EQ(river.sketch.points.back(), (Vec2{500, 100}));
    EXPECT_EQ(river.valley, (std::vector<Vec2>{{0, 0}, {500, 80}}));
}

TEST_F(OpenRecipes, AConflictOutlastsUndoAndEndsIfTheFileIsPutBack) {
    set_seed(1);
    change_outside(seeded(5));
    recipe.undo();
    recipe.look_at_file();
    EXPECT_TRUE(recipe.outside() && recipe.can_redo());
    change_outside(seeded(0));
    EXPECT_FALSE(recipe.outside());
}

} // namespace
} // namespace headwater::studio
