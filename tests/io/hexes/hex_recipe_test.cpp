#include <cmath>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "headwater/hex_recipe.hpp"
#include "io/hexes/heights_file.hpp"
#include "io/recipe_file.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater {
namespace {

struct HexRecipes : testing::Test {
    [[nodiscard]] Recipe parsed(const std::string& text) const { return parse_recipe(text, scratch / "hexes.toml"); }
    void refuses(const std::string& text, std::initializer_list<std::string_view> parts) const {
        test::expect_refusal([&] { return parsed(text); }, parts);
    }
    HexHeights table(std::string_view text, std::optional<HexOffset> offset = {}) {
        return read_hex_heights({scratch.write("realm.csv", text), offset}, {});
    }
    void refuses_table(std::string_view text, std::initializer_list<std::string_view> parts) {
        test::expect_refusal([&] { return table(text); }, parts);
    }

    test::Scratch scratch;
};

TEST_F(HexRecipes, GatherTheirSettingsFromEveryTable) {
    const Recipe recipe = parsed(R"(seed = 9
        network = {min_catchment = 2, rainfall = 300, runoff = 0.25, exaggeration = 4}
        lakes = {min_depth = 7}
        carve = {bank_slope = 5}
        [hexes]
        rings = 3
        relief = 90
        landform = "island"
        width = 900
        top = "flat"
        cell_size = 3
        exponent = 2
        roughness = 0.5
        subhexes = 5
        river = [{name = "Don", hexes = [[0, -1], [-1, 0]], discharge = 6}, {hexes = [[1, 1], [1, 2]]}])");
    EXPECT_EQ(hex_settings(recipe),
              (HexSettings{9, {900, true}, 3, 2, 0.5, 0.0, 2, 300, 0.25, 4, 7, {.bank_slope = 5}}));
    EXPECT_EQ(std::get<HexRelief>(recipe.hexes->heights), (HexRelief{3, 90, Landform::island}));
    EXPECT_EQ(recipe.hexes->fixed,
              (std::vector<FixedRiver>{{"Don", {{0, -1}, {-1, 0}}, 6}, {"river-2", {{1, 1}, {1, 2}}}}));
    EXPECT_EQ(recipe.hexes->subhexes, 5);
    EXPECT_EQ(hex_settings(parsed("[hexes]")), HexSettings());
    EXPECT_EQ(hex_settings(parsed("hexes = {width = 20000}")).cell_size, 10);
}

TEST_F(HexRecipes, RefuseWhatWouldDoNothingByName) {
    const std::string hexes = "[hexes]\n";
    for (const char* name : {"terrain", "solve", "planet", "patch", "spring", "lake", "protect", "road", "place"}) {
        refuses(fmt::format("{}[{}]", hexes, name), {fmt::format(":2: {}: ", name), "nothing in a hex world"});
    }
    refuses(hexes + "[network]\ndeltas = true", {"network.deltas", "nothing in a hex world"});
    refuses(hexes + "[network]\nrainfall = 'rain.png'", {"network.rainfall", "one number"});
    refuses(hexes + "[lakes]\nevaporation = 5", {"lakes.evaporation", "only min_depth"});
    refuses(hexes + "[[river]]\nsketch = [[0, 0], [9, 9]]", {"river", "Write [[hexes.river]]"});
    refuses(hexes + "[water]\nsea = false", {"water.sea", "without a sea"});
    refuses(hexes + "offset = 'odd'", {"hexes.offset", "no file"});
    refuses(hexes + "cell_size = 16", {"hexes.cell_size", "125 cells wide"});
    refuses(hexes + "width = 9000\ncell_size = 50", {"hexes.cell_size", "16"});
    refuses(hexes + "[[hexes.river]]\nhexes = [[0, 0], [1, 1]]", {"hex 1,1 is not a neighbour of hex 0,0"});
    refuses("[[river]]\nhexes = [[0, 0], [1, 0]]", {"hexes", "[[hexes.river]]"});
    scratch.write("realm.csv", "0,0,5");
    refuses(hexes + "file = 'realm.csv'\nrings = 2", {"hexes.rings", "have a file"});
}

TEST_F(HexRecipes, RefuseATableThatCouldBeMisread) {
    const auto refuses_table = [&](const char* text, const char* row, const char* why) {
        scratch.write("realm.csv", text);
        test::expect_refusal([&] { return open_hex_map(parsed("hexes.file = 'realm.csv'")); }, {row, why});
    };
    refuses_table("q,r,height,note\n0,0,10,a 6\" gun\n1,0,20,x\n0,1,30,a 4\" gun\n", "row 2", "quotation mark");
    refuses_table("q\tr\theight\n0\t0\t950\n1\t0\t1,200\n", "row 3", "thousands or decimals");
    refuses_table("q,r,height\n0,0,-9999\n", "row 2", "Write none");
    scratch.write("realm.csv", "q;r;height;note\n0;0;1,125;\"two\nlines\"\n1;0;2,5\n");
    EXPECT_EQ(open_hex_map(parsed("hexes.file = 'realm.csv'")).heights.heights, (std::vector{1.125F, 2.5F}));
}

TEST_F(HexRecipes, ReadATableHoweverItWasSaved) {
    const HexHeights clean{{-1, 0, 2, 1}, {12.5, 1524}};
    for (const char* text :
         {"q,r,height\n-1,0,12.5\n0,0,1524\n", "-1,0,12.5\n0,0,1524", "0 0  1524\n-1 0 12.5\n",
          "\xEF\xBB\xBFMy realm\r\n\r\nName;Elevation (m);R;Q\r\nBog;12,5;0;-1\r\n\"A; B\";1524;0;0\r\n;;;\r\n"}) {
        EXPECT_EQ(table(text), clean) << text;
    }
    EXPECT_EQ(table("q,r,Height (ft)\n0,0,5000").at({}), 1524);
}

TEST_F(HexRecipes, NameTheRowThatIsWrong) {
    const std::string header = "q,r,height\n";
    refuses_table(header + "0,0,1\n1,0,2\n0,0,3", {"row 4", "hex 0,0 is also in row 2"});
    refuses_table(header + "0,0,1\n1,0,", {"row 3", "no height"});
    refuses_table(header + "0,0,high", {"row 2, column 3", "\"high\""});
    refuses_table(header + "0,0,12,5", {"row 2", "semicolons"});
    refuses_table(header + "0.5,0,1", {"row 2, column 1", "whole number"});
    refuses_table(header + "0,0,1e9", {"row 2", "20000"});
    refuses_table(header + "0,0,1\n20000,20000,1", {"16 million", "rows 2, 3"});
    refuses_table(header, {"no hex with a height"});
    refuses_table("a,b,c\n0,0,1", {"header row q,r,height"});
    refuses_table("column,row,height\n0,0,1", {"row 1", "offset = "});

    const std::string ring = header + "1,0,5\n1,-1,5\n0,-1,5\n-1,0,5\n-1,1,5\n0,1,5\n";
    refuses_table(ring, {"hex 0,0", "row 5", "missing"});
    EXPECT_FALSE(table(ring + "0,0,None").has({}));
}

TEST_F(HexRecipes, OffsetsPutEachHexWhereAnEditorDrawsIt) {
    for (const auto& [offset, flat_top] : {std::pair{HexOffset::odd, false},
                                           {HexOffset::odd, true},
                                           {HexOffset::even, false},
                                           {HexOffset::even, true}}) {
        const HexLayout layout{1, flat_top};
        for_each_sample(Window{-3, -3, 7, 7}, [&, offset = offset](int column, int row) {
            const Hex hex = hex_in(column, row, offset, layout);
            const double odd_shift = offset == HexOffset::odd ? 0.5 : -0.5;
            const double along = layout.flat_top ? -layout.centre(hex).y - row : layout.centre(hex).x - column;
            EXPECT_NEAR(along, (layout.flat_top ? column : row) % 2 == 0 ? 0 : odd_shift, 1e-9);
            EXPECT_EQ(column_and_row(hex, offset, layout), (std::array{column, row}));
        });
    }
    EXPECT_EQ(table("Col,Row,Height\n3,5,8", HexOffset::odd).at({1, 5}), 8);
}

} // namespace
} // namespace headwater
