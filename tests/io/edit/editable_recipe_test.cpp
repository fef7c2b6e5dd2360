#include "io/edit/editable_recipe.hpp"

#include "bake/inputs.hpp"
#include "support/rasters.hpp"

namespace headwater {
namespace {

using testing::HasSubstr;
using testing::Not;

struct MapEdits : testing::Test {
    [[nodiscard]] EditableRecipe open(const std::string& text) const { return {text, scratch / "world.toml"}; }

    [[nodiscard]] EditableRecipe on_raster(const char* crs, std::array<double, 6> transform,
                                           const std::string& sketch) const {
        test::Raster{.columns = 40, .rows = 40, .transform = transform, .crs = crs}.save(scratch / "map.tif");
        return open("[terrain]\nfile = 'map.tif'\n[[river]]\nsketch = " + sketch + '\n');
    }

    /// Moves a point and adds a spring, and asks the bake's own reader where they are.
    static EditableRecipe expect_edits_land(const EditableRecipe& recipe) {
        const std::vector<Vec2> drawn = open_inputs(recipe.recipe(), {}).sketches[0].points;
        EXPECT_EQ(recipe.description()["values"]["river"][0]["sketch"][1], JsonValue({drawn[1].x, drawn[1].y}));
        const Vec2 target = drawn[1] + Vec2{31.337, -17};
        const JsonValue at{target.x, target.y};
        EditableRecipe edited = recipe.edited({{"op", "set"}, {"path", {"river", 0, "sketch", 1}}, {"value", at}})
                                    .edited({{"op", "append"}, {"path", {"spring"}}, {"value", {{"at", at}}}});
        const Inputs inputs = open_inputs(edited.recipe(), {});
        EXPECT_LT(distance(inputs.sketches[0].points[0], drawn[0]), 0.01);
        EXPECT_LT(distance(inputs.sketches[0].points[1], target), 0.01);
        EXPECT_LT(distance(inputs.settings.springs[0].at, target), 0.01);
        return edited;
    }

    test::Scratch scratch;
};

TEST_F(MapEdits, AreWrittenInDegreesOnATerrainInDegrees) {
    const auto recipe = on_raster("EPSG:4326", {8, 0.001, 0, 47, 0, -0.001}, "[[8.0123456789, 46.99], [8.02, 46.98]]");
    EXPECT_THAT(expect_edits_land(recipe).text(), HasSubstr("[[8.0123456789, 46.99], [8.020"));
}

TEST_F(MapEdits, AreWrittenInFeetOnATerrainInFeet) {
    const auto recipe = on_raster("EPSG:2227", {6e6, 30, 0, 2e6, 0, -30}, "[[6000100, 1999900], [6000500, 1999500]]");
    EXPECT_THAT(expect_edits_land(recipe).text(), HasSubstr("[[6000100, 1999900], [6000602.81, 1999444.23]]"));
}

TEST_F(MapEdits, NeverMixDegreesWithMetresInOneSketch) {
    const auto recipe = on_raster("EPSG:32632", {499'000, 100, 0, 5'207'000, 0, -100}, "[[9, 47], [9.01, 46.99]]");
    EXPECT_THAT(expect_edits_land(recipe).text(), HasSubstr("[[500000, "));
}

TEST_F(MapEdits, InlineASketchFileOnlyWhenItsPointsChange) {
    const std::string line = R"({"type": "Feature", "properties": {"name": "beck"},
                                 "geometry": {"type": "LineString", "coordinates": [[10, 20], [300, 400]]}})";
    scratch.write("line.geojson", line);
    const auto recipe = open("[[river]]\nsketch = 'line.geojson' # surveyed\nsketch_feature = 'beck'\n")
                            .edited({{"op", "set"}, {"path", {"river", 0, "width"}}, {"value", 5}});
    EXPECT_EQ(recipe.description()["rivers"][0]["sketch_file"], "line.geojson");
    const std::string text = expect_edits_land(recipe).text();
    EXPECT_THAT(text, HasSubstr("sketch = [[10, 20], [331.34, 383]] # surveyed\n"));
    EXPECT_THAT(text, Not(HasSubstr("sketch_feature")));
    EXPECT_EQ(test::bytes_of(scratch / "line.geojson"), line);
}

TEST_F(MapEdits, CannotNameAFile) {
    scratch.write("other.csv", "x,y\n0,0\n9,9\n");
    const auto recipe = open("[[river]]\nsketch = [[0, 0], [100, 0]]\n");
    for (const char* operation : {
             R"({"op": "set", "path": ["terrain", "file"], "value": "other.csv"})",
             R"({"op": "set", "path": ["terrain"], "value": {"file": "other.csv"}})",
             R"({"op": "set", "path": ["network", "rainfall"], "value": "other.csv"})",
             R"({"op": "set", "path": ["river", 0, "sketch"], "value": "other.csv"})",
             R"({"op": "set", "path": ["river"], "value": [{"sketch": "other.csv"}]})",
             R"({"op": "append", "path": ["river"], "value": {"sketch": "other.csv"}})",
         }) {
        test::expect_refusal([&] { return recipe.edited(JsonValue::parse(operation)); }, {"cannot name a file"});
    }
    for (const char* operation : {R"({"op": "set", "path": ["terrain", "FILE"], "value": "other.csv"})",
                                  R"({"op": "set", "path": ["river", 0], "value": {"Sketch": "other.csv"}})"}) {
        test::expect_refusal([&] { return recipe.edited(JsonValue::parse(operation)); }, {"not a key"});
    }
}

TEST_F(MapEdits, AreRefusedInTheRecipeReadersWords) {
    const auto recipe = open("[[river]]\nsketch = [[0, 0], [100, 0]]\n");
    const auto refuses = [&](const char* operation, std::string_view words) {
        test::expect_refusal([&] { return recipe.edited(JsonValue::parse(operation)); }, {words});
    };
    refuses(R"({"op": "set", "path": ["river", 0, "width"], "value": -1})", "world.toml:3: river.width");
    refuses(R"({"op": "remove", "path": ["river", 0, "sketch", 0]})", "at least two different points");
    refuses(R"({"op": "remove", "path": ["river", 0, "sketch", 2]})", "no such point");
    refuses(R"({"op": "set", "path": ["river", 1, "sketch", 0], "value": [1, 1]})", "no such river");
    refuses(R"({"op": "set", "path": ["river", 0, "sketch", 0], "value": [1e300, 1]})", "A point must be");
    refuses(R"({"op": "set", "path": ["river", -1], "value": 1})", "A path is");
    refuses(R"({"op": "move"})", "not an operation");
}

TEST_F(MapEdits, CanRemoveTheOnlyRiverOfGeneratedGround) {
    const auto recipe =
        open("[[river]]\nsketch = [[0, 0], [100, 0]]\n").edited({{"op", "remove"}, {"path", {"river", 0}}});
    EXPECT_TRUE(recipe.recipe().rivers.empty());
}

} // namespace
} // namespace headwater
