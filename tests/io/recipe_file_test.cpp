#include "io/recipe_file.hpp"

#include <map>

#include <fmt/core.h>

#include "headwater/recipe.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::Pair;

/// Two lines.
const std::string river = "[[river]]\nsketch = [[0, 0], [100, 0]]\n";

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

struct RecipeFile : testing::Test {
    RecipeFile() {
        scratch.write("map.r16", "");
        scratch.write("lines.gpkg", "");
    }
    Recipe read(const std::string& text) { return read_recipe(scratch.write("world.toml", text)); }
    void refuses(const std::string& text, std::initializer_list<std::string_view> parts) {
        test::expect_refusal([&] { read(text); }, parts);
    }

    test::Scratch scratch;
};

TEST_F(RecipeFile, ReadsATerrainFileBesideTheRecipe) {
    const Recipe recipe = read(R"([terrain]
        file = "map.r16"
        cell_size = 2
        height_range = [-10, 200.5]
        height_unit = "us-ft"
        resample = 2.5
        nodata = -9999
        samples = [300, 200]
        byte_order = "big")");
    EXPECT_THAT(std::get<TerrainFile>(recipe.terrain),
                FieldsAre(scratch / "map.r16", 2, Optional(ElementsAre(-10, 200.5)), HeightUnit::us_survey_foot, 2.5,
                          -9999, Optional(ElementsAre(300, 200)), ByteOrder::big, false, std::nullopt));
    EXPECT_TRUE(recipe.rivers.empty());
}

TEST_F(RecipeFile, ATargetSetsTheCellSize) {
    const auto cell = [&](const std::string& keys) {
        return std::get<ReliefSettings>(read("[terrain]\nsize = [300, 1020]\n" + keys).terrain).cell_size;
    };
    EXPECT_EQ(cell("target = 'BeamNG'"), 1020.0 / 511);
    EXPECT_EQ(cell("target = 'unreal'"), 2);
    EXPECT_EQ(cell("target = 'unity'\ntarget_size = 257"), 1020.0 / 256);
    refuses("terrain = {target = 'unity', target_size = 512}", {"target_size", "257 or 513"});
    refuses("terrain = {target = 'unity', target_size = 513, cell_size = 2}", {"cell_size", "target_size"});
    refuses("terrain = {target_size = 513}", {"target_size", "needs an engine"});
    refuses("terrain = {target = 'gis'}", {"target", "beamng"});
}

TEST_F(RecipeFile, ReadsGeneratedTerrain) {
    EXPECT_THAT(std::get<ReliefSettings>(read("[terrain]\nsize = [800, 600]\ncell_size = 4\nrelief = 0").terrain),
                FieldsAre(Vec2{800, 600}, 4, 0, Landform::hills));
    EXPECT_EQ(std::get<ReliefSettings>(read("terrain.size = 500").terrain).size, (Vec2{500, 500}));
}

TEST_F(RecipeFile, ReadsTheSolversSettings) {
    const Recipe recipe = read(R"(seed = 9007199254740993
        [solve]
        min_fall = 1.5
        station_spacing = 3
        shift_price = 7
        tunnel_cover = 6
        texel_size = 0.5
        [terrain])");
    const SolveSettings& solve = recipe.solve;
    EXPECT_THAT(std::tie(solve.seed, solve.min_fall, solve.station_spacing, solve.shift_price, solve.tunnel_cover,
                         solve.texel_size),
                FieldsAre(9007199254740993U, 1.5, 3, 7, 6, 0.5));
    EXPECT_FALSE(solve.network || solve.sea_level);
    EXPECT_EQ(read("solve.tunnels = false\n" + river).solve.tunnel_cover, std::nullopt);
    EXPECT_EQ(read("solve.tunnels = true\n" + river).solve.tunnel_cover, 2.5);
}

TEST_F(RecipeFile, ReadsLedgesAndTheWatersSettings) {
    const Recipe recipe = read(R"(
        water = {sea = false, spray_per_km = 0, chunk_size = 100, lods = 4}
        solve.ledge_height = 0.3
        terrain.sea_level = 2)");
    EXPECT_THAT(recipe.water, FieldsAre(false, 0, 100, 4));
    EXPECT_THAT(std::tie(recipe.solve.ledges, recipe.solve.ledge_height), FieldsAre(true, 0.3));
    EXPECT_FALSE(read("solve.ledges = false\n" + river).solve.ledges);
    refuses("solve = {ledges = false, ledge_height = 1}\n" + river, {"ledge_height", "ledges = false"});
    refuses("solve.ledge_height = 6\n" + river, {"ledge_height", "0.1"});
    refuses("water.sea = false\n" + river, {"water.sea", "sea_level"});
    refuses("water.lods = 5\n" + river, {"water.lods"});
    refuses("water.chunk_size = 8\n" + river, {"water.chunk_size", "16"});
    refuses("water.spray_per_km = -1\n" + river, {"water.spray_per_km"});
}

TEST_F(RecipeFile, ReadsARiver) {
    const Recipe recipe = read(R"(
        [[river]]
        name = "Björk"
        sketch = [[1, 2], [3.5, -4]]
        keep_direction = true
        corridor = 50
        width = [5, 9]
        depth = 1.5
        meander = 0.25
        variation = 2
        broad = [{from = [1, 1], to = [2, 2], width = 30}]
        [[river.pin]]
        at = [7, 8]
        position = false
        level = -3
        width = 6)");
    EXPECT_EQ(recipe.rivers.at(0).line, 2);
    EXPECT_THAT(recipe.rivers.at(0).sketch,
                FieldsAre("Björk", ElementsAre(Vec2{1, 2}, Vec2{3.5, -4}), true, 50, FieldsAre(5, 9), false,
                          std::nullopt, Optional(FieldsAre(1.5, 1.5)), 0.25, 2,
                          ElementsAre(FieldsAre(Vec2{7, 8}, false, -3, 6)),
                          ElementsAre(FieldsAre(Vec2{1, 1}, Vec2{2, 2}, 30)), CarveSettings{}));
}

TEST_F(RecipeFile, ReadsANetworkWithItsLakesAndSea) {
    const SolveSettings solve = read(R"(
        terrain.sea_level = -2.5
        solve.mouth_flare = 3
        carve.bank_slope = 5
        lakes = {min_area = 0.5, min_depth = 4, max_cut = 70, evaporation = 900}
        spring = [{name = "well", at = [1, 2], discharge = 7}, {at = [3, 4]}, {at = [5, 6]}]
        lake = [{name = "well", at = [7, 8], level = 106}]
        [network]
        min_catchment = 2
        rainfall = 1200
        runoff = 0.25
        exaggeration = 50
        delta_width = 30
        meander = 0.5
        variation = 1.5)")
                                    .solve;
    EXPECT_THAT(std::tie(solve.sea_level, solve.mouth_flare, solve.carve.bank_slope), FieldsAre(-2.5, 3, 5));
    EXPECT_THAT(solve.network, Optional(FieldsAre(2, 1200, nullptr, 0.25, 50, 30, 0.5, 1.5)));
    EXPECT_THAT(solve.lakes, FieldsAre(0.5, 4, 70, 900));
    EXPECT_THAT(solve.springs, ElementsAre(FieldsAre("well", Vec2{1, 2}, 7), FieldsAre("", Vec2{3, 4}, 0.1),
                                           FieldsAre("", Vec2{5, 6}, 0.1)));
    EXPECT_THAT(solve.declared_lakes, ElementsAre(FieldsAre("well", Vec2{7, 8}, 106)));
    EXPECT_EQ(read("[terrain]\nfile = 'map.r16'\nheight_unit = 'ft'\nsea_level = 3").solve.sea_level, 3);
    EXPECT_THAT(read("[terrain]\n[network]").solve.network,
                Optional(testing::Field(&NetworkSettings::delta_width, 20)));
    EXPECT_THAT(read("[terrain]\n[network]\ndeltas = false").solve.network,
                Optional(testing::Field(&NetworkSettings::delta_width, std::nullopt)));
    EXPECT_THAT(read("[terrain]\n[network]\nrainfall = 'map.r16'\nrainfall_range = [0, 900]").rainfall,
                Optional(FieldsAre(scratch / "map.r16", Optional(ElementsAre(0, 900)))));
}

TEST_F(RecipeFile, WidthFollowsFlowOnlyWhereThereIsAFlowAndNoWidth) {
    const auto follows = [&](const std::string& more) {
        return read(river + more).rivers.at(0).sketch.width_from_flow;
    };
    EXPECT_FALSE(follows(""));
    EXPECT_TRUE(follows("discharge = 3"));
    EXPECT_TRUE(follows("[network]"));
    EXPECT_FALSE(follows("width = 5\ndischarge = 3\n[network]"));
    EXPECT_EQ(read(river + "discharge = 3").rivers.at(0).sketch.discharge, 3);
}

TEST_F(RecipeFile, RefusesSlipsInTheWaterTables) {
    refuses(river + "[network]\nrainfall_range = [0, 9]", {"world.toml:4: network.rainfall_range", "names no file"});
    refuses(river + "[network]\nrainfall = 'lost.tif'", {"network.rainfall", "cannot find"});
    refuses(river + "[network]\ndeltas = false\ndelta_width = 9", {"network.delta_width", "deltas = false"});
    refuses(river + "[network]\ndelta_width = 9", {"network.delta_width", "sea_level"});
    refuses(river + "[solve]\nmouth_flare = 2", {"solve.mouth_flare", "sea_level"});
    refuses(river + "[network]\nsea_level = 0", {"It belongs under [terrain] or under [hexes]."});
    refuses(river + "[[lake]]\nat = [1, 1]", {"world.toml:3: lake", "'level' is missing"});
    refuses(river + "[[spring]]\nat = [1, 1]\nname = 'river-1'", {"world.toml:5: spring.name", "also called"});
    refuses(river + repeated("[[lake]]\nat = [1, 1]\nlevel = 2\nname = 'a'\n", 2),
            {"world.toml:10: lake.name", "also called 'a'"});
}

TEST_F(RecipeFile, ReadsASketchFileAndNamesRiversByTheirOrder) {
    const Recipe recipe = read(R"(river = [{sketch = "lines.gpkg", sketch_layer = "water", sketch_feature = "Avon"},
                                           {sketch = "lines.gpkg"}])");
    EXPECT_THAT(recipe.rivers.at(0).sketch_file, Optional(FieldsAre(scratch / "lines.gpkg", "water", "Avon", false)));
    EXPECT_EQ(recipe.rivers.at(0).sketch.name, "river-1");
    EXPECT_EQ(recipe.rivers.at(1).sketch.name, "river-2");
}

TEST_F(RecipeFile, ARiverOverridesOnlyTheCarveKeysThatItNames) {
    const Recipe recipe = read(river + "[river.carve]\nberm = 0\nblend_slope = 20\n" + river +
                               "[carve]\nstyle = 'embanked'\nbank_slope = 4\nfreeboard = 1\nberm = 5");
    EXPECT_THAT(recipe.rivers.at(0).sketch.carve, FieldsAre(BankStyle::embanked, 4, 20, 1, 0));
    EXPECT_THAT(recipe.rivers.at(1).sketch.carve, FieldsAre(BankStyle::embanked, 4, 12, 1, 5));
}

TEST_F(RecipeFile, TakesAByteOrderMarkCrlfOtherLetterCaseAndSingleBrackets) {
    const Recipe recipe = read("\xEF\xBB\xBFSeed = 3.0\r\n\r\n[CARVE]\r\nStyle = \"Embanked\"\r\n"
                               "[River]\r\nSketch = [[0, 0],\r\n[9, 9]]\r\n");
    EXPECT_EQ(recipe.solve.seed, 3);
    EXPECT_EQ(recipe.rivers.at(0).sketch.carve.style, BankStyle::embanked);
    refuses(river + "width = 4\nWidth = 5", {"river.width", "twice"});
}

TEST_F(RecipeFile, SuggestsTheNearestKey) {
    refuses(river + "widht = 4", {"world.toml:3: river.widht: unknown key", "Did you mean 'width'?"});
    refuses("[terrian]", {"world.toml:1:", "Did you mean 'terrain'?"});
    refuses("[terrain]\nflie = 'map.r16'\nresample = 2", {"world.toml:2:", "Did you mean 'file'?"});
    refuses("[solve]\nspacing = 4", {"Did you mean 'station_spacing'?"});
    refuses("[carve]\nstyle = 'embankd'", {"world.toml:2: carve.style", "Did you mean 'embanked'?"});
    refuses("[solve]\ncolour = 1", {"The keys here are min_fall, station_spacing"});
}

TEST_F(RecipeFile, SaysWhereAKeyBelongs) {
    refuses("[terrain]\nseed = 4", {"terrain.seed", "It belongs at the top level."});
    refuses(river + "freebord = 2", {"Did you mean 'freeboard'?", "under [carve] or under [river.carve]"});
}

TEST_F(RecipeFile, RefusesAKeyThatWouldDoNothing) {
    refuses("[terrain]\nfile = 'map.r16'\nrelief = 9", {"world.toml:3: terrain.relief", "has a file"});
    refuses("[terrain]\nresample = 2", {"world.toml:2: terrain.resample", "has no file"});
    refuses("[solve]\ntunnel_cover = 4\ntunnels = false", {"world.toml:2: solve.tunnel_cover", "tunnels = false"});
    refuses(river + "sketch_layer = 'a'", {"river.sketch_layer", "typed as points"});
    refuses(river + "[[river.pin]]\nat = [1, 1]\nposition = false", {"world.toml:3: river.pin", "holds nothing"});
    refuses(river + "broad = [{from = [1, 1], to = [1, 1]}]", {"river.broad", "same point"});
}

TEST_F(RecipeFile, RefusesWrongValues) {
    for (const char* value : {"nan", "inf", "-inf", "0", "2001", "'4 m'", "true", "2020-01-01", "{a = 1}"}) {
        refuses(river + "width = " + value, {"world.toml:3: river.width", "a number from 0.1 to 2000 (metres)"});
    }
    refuses(river + "width = [1, 2, 3]", {"[source, mouth]", "a list of 3"});
    refuses(river + "keep_direction = 'yes'", {"true or false"});
    refuses(river + "name = ''", {"river.name", "empty"});
    refuses("seed = -1", {"seed", "whole number"});
    refuses("seed = 1.5", {"seed", "whole number"});
    refuses("terrain = 'map.r16'", {"terrain", "expected a table"});
    refuses("[terrain]\nfile = 'map.r16'\nnodata = inf", {"terrain.nodata", "found inf"});
    refuses("[terrain]\nfile = 'map.r16'\nheight_range = [5, 5]", {"terrain.height_range", "below the second"});
}

TEST_F(RecipeFile, RefusesASketchThatIsNoLine) {
    for (const char* points : {"[]", "[[1, 2]]", "[[1, 2], [1, 2]]"}) {
        refuses(fmt::format("[[river]]\nsketch = {}", points), {"world.toml:2: river.sketch", "two different points"});
    }
    refuses("[[river]]\nsketch = [[1, 2],\n[3, 4, 5]]", {"world.toml:3: river.sketch[1]", "[x, y]"});
    refuses("[[river]]\nsketch = [[1, 2], [3, 2e9]]", {"river.sketch[1][1]", "1000000000"});
    refuses("\n[[river]]\nwidth = 3", {"world.toml:2: river", "'sketch' is missing"});
}

TEST_F(RecipeFile, RefusesARepeatedName) {
    refuses(river + "name = 'a'\n" + river + "name = 'a'", {"world.toml:6: river.name", "also called 'a'"});
    refuses(river + "name = 'river-2'\n" + river, {"world.toml:4:", "also called 'river-2'"});
}

TEST_F(RecipeFile, ExplainsAPathThatLeadsNowhere) {
    for (const char* path : {R"("C:\Users\me\map.r16")", R"("maps\valley.r16")", R"("a\new.r16")", R"('a\map.r16')"}) {
        refuses(fmt::format("[terrain]\nfile = {}", path), {"world.toml:2:", "forward slashes"});
    }
    refuses("[terrain]\nfile = 'lost.png'", {"world.toml:2: terrain.file", "lost.png", "relative to the recipe"});
}

TEST_F(RecipeFile, ExplainsAFileThatIsNoRecipe) {
    refuses("", {"world.toml", "headwater init"});
    refuses(river + "width = 4,5", {"world.toml:3:", "0.5"});
    refuses(river + "name = \"Bj\xF6rk\"", {"UTF-8"});
    refuses(std::string("\xFF\xFEs\0e\0", 6), {"UTF-8"});
    test::expect_refusal([&] { std::ignore = read_recipe(scratch / "none.toml"); }, {"none.toml", "cannot be read"});
    test::expect_refusal([&] { std::ignore = read_recipe(scratch.path()); }, {"cannot be read"});
}

TEST_F(RecipeFile, KeepsToItsLimits) {
    const auto sketch = [](int pairs) { return "[[river]]\nsketch = [" + repeated("[0, 0], [1, 1],", pairs) + "]"; };
    EXPECT_EQ(read(sketch(50'000)).rivers.at(0).sketch.points.size(), 100'000);
    refuses(sketch(50'001), {"river.sketch", "limit of 100000"});
    EXPECT_EQ(read(repeated(river, 1000)).rivers.size(), 1000);
    refuses(repeated(river, 1001), {"limit of 1000"});
    refuses(river + std::string(8'000'000, ' '), {"limit of 8 MB"});
    refuses(sketch(170'000), {"limit of 1000000 values"});
}

TEST_F(RecipeFile, RefusesDeepNestingButNotItsSignsInText) {
    const std::string parts = repeated("a.", 200'000) + "a";
    for (const std::string& text : {parts + " = 1", "[" + parts + "]", repeated("'a' . ", 40) + "a = 1",
                                    R"(a = ["""b"""", "", {)" + parts + " = 1}]", "a = " + repeated("[", 40)}) {
        refuses("# It's\n" + text, {"world.toml:2", "nested more than 32 deep"});
    }
    const std::string signs = repeated(".[", 40);
    EXPECT_EQ(read(river + R"(name = "\")" + signs + "\" # " + signs).rivers.at(0).sketch.name, '"' + signs);
}

TEST(RecipeManual, HasARowForEveryKey) {
    std::map<std::string, std::string> sections;
    std::ifstream lines(HEADWATER_SOURCE "/docs/recipe.md");
    for (std::string line, title; std::getline(lines, line);) {
        title = line.starts_with("## ") ? line : title;
        sections[title] += line + '\n';
    }
    for (const KnownKey& key : recipe_keys()) {
        const std::string heading = key.heading.empty() ? "Top level" : fmt::format("`{}`", key.heading);
        EXPECT_THAT(sections, Contains(Pair(HasSubstr(heading), HasSubstr(fmt::format("\n| `{}` |", key.name)))));
    }
}

} // namespace
} // namespace headwater
