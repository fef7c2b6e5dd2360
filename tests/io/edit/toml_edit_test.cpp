#include "io/edit/toml_edit.hpp"

#include "support/refusal.hpp"

namespace headwater {
namespace {

const TomlPath sketch{"river", 0U, "sketch"};
TomlPath point(std::size_t index) { return {"river", 0U, "sketch", index}; }

TEST(TomlEdit, MovingAPointChangesOnlyTheNumbersThatDiffer) {
    const std::string start = "\xEF\xBB\xBF[[River]] # größer\r\nname = 'é'\r\nsketch = [ [1e1,2.0], # a\r\n  [ 3 , ";
    EXPECT_EQ(toml_set(start + "4_0 ]]", sketch, {{10, 2}, {3, 41.5}}), start + "41.5 ]]");
    EXPECT_EQ(toml_set(start + "4_0 ]]", point(1), {3, 40}), start + "4_0 ]]");
}

TEST(TomlEdit, NewPointsFollowTheLayout) {
    const std::string row = "[[river]]\nsketch = [[0, 0], [1, 1]] # end\n";
    EXPECT_EQ(toml_append(row, sketch, {2, 2}), "[[river]]\nsketch = [[0, 0], [1, 1], [2, 2]] # end\n");
    EXPECT_EQ(toml_insert(row, point(1), {2, 2}), "[[river]]\nsketch = [[0, 0], [2, 2], [1, 1]] # end\n");
    EXPECT_EQ(toml_remove(row, point(1)), "[[river]]\nsketch = [[0, 0]] # end\n");

    const std::string column = "[[river]]\nsketch = [\n\t[0, 0], # source\n\t[1, 1] # mouth\n]\n";
    EXPECT_EQ(toml_append(column, sketch, {2, 2}),
              "[[river]]\nsketch = [\n\t[0, 0], # source\n\t[1, 1], # mouth\n\t[2, 2]\n]\n");
    EXPECT_EQ(toml_remove(column, point(0)), "[[river]]\nsketch = [\n\t# source\n\t[1, 1] # mouth\n]\n");
}

TEST(TomlEdit, ASketchThatGrowsIsWrapped) {
    std::string text = "[[river]]\nsketch = [[0, 0]]\n";
    for (int i = 0; i < 40; ++i) {
        text = toml_append(text, sketch, {1000 + i, 2000});
    }
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        EXPECT_LE(line.size(), 104U) << text;
    }
}

TEST(TomlEdit, NewTablesGoWithTheirOwnAndRemovingThemRestoresTheText) {
    const std::string river = "[[river]]\nsketch = []\n# width = 4\n";
    const std::string rest = "\n# About the network\n[network]\n";
    const std::string pinned = toml_append(river + rest, {"river", 0U, "pin"}, {{"at", {1, 2}}});
    EXPECT_EQ(pinned, river + "\n[[river.pin]]\nat = [1, 2]\n" + rest);
    EXPECT_EQ(toml_remove(pinned, {"river", 0U, "pin", 0U}), river + rest);

    const std::string two = toml_append(river + rest, {"river"}, {{"name", "a \"b\"\n[c]"}});
    EXPECT_EQ(two, river + "\n[[river]]\n" + R"(name = "a \"b\"\n[c]")" + '\n' + rest);
    EXPECT_EQ(toml_remove(two, {"river", 1U}), river + rest);
}

TEST(TomlEdit, KeysAreAddedInTheTablesOwnForm) {
    const TomlPath path{"carve", "berm"};
    EXPECT_EQ(toml_set("[carve]\n  style = 'x' # c", path, 2), "[carve]\n  style = 'x' # c\n  berm = 2\n");
    EXPECT_EQ(toml_set("carve = { style = 'x' }\n", path, 2), "carve = { style = 'x', berm = 2 }\n");
    EXPECT_EQ(toml_set("Carve.style = 'x'\n", path, 2), "Carve.style = 'x'\nCarve.berm = 2\n");
    EXPECT_EQ(toml_set("seed = 1\n", path, 2), "seed = 1\n\n[carve]\nberm = 2\n");
    EXPECT_EQ(toml_set("# Title\n\n# Ground\n[terrain]\n", {"seed"}, 2),
              "# Title\n\nseed = 2\n\n# Ground\n[terrain]\n");
}

TEST(TomlEdit, ADottedTableOutlivesItsLastKey) {
    EXPECT_EQ(toml_remove("seed = 1\nnetwork.runoff = 1\n", {"network", "runoff"}), "seed = 1\n\n[network]\n");
}

TEST(TomlEdit, CommentsInAReplacedValueMoveAboveIt) {
    EXPECT_EQ(toml_set("width = [4, # source\n  '#', 9] # mouth\n", {"width"}, 6), "# source\nwidth = 6 # mouth\n");
}

TEST(TomlEdit, RefusesWhatIsNotThereOrCannotBeWritten) {
    const std::string text = "[[river]]\nwidth = 4\n";
    test::expect_refusal([&] { return toml_set(text, {"river", 1U, "width"}, 5); }, {"no such item"});
    test::expect_refusal([&] { return toml_remove(text, {"lake", 0U}); }, {"no such item"});
    test::expect_refusal([&] { return toml_append(text, {"river", 0U, "width"}, 5); }, {"no such item"});
    test::expect_refusal([&] { return toml_remove(text, {}); }, {"no such item"});
    test::expect_refusal([&] { return toml_set(text, {"seed"}, nullptr); }, {"missing"});
    test::expect_refusal([&] { return toml_set(text, {"a = 1\nb"}, 1); }, {"not a key"});
}

} // namespace
} // namespace headwater
