#include <nlohmann/json.hpp>

#include "io/water/spray_file.hpp"
#include "io/water/water_record.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater::test {
namespace {

using Json = nlohmann::json;
using testing::EndsWith;

TEST(SprayCsv, HasAHeaderAndARowForEachPatch) {
    const std::vector<Patch> patches{{"brook", {500'000.125, 4'200'000.5, -3}, 0.75, 0.5, {1, -2}, 0.25, 13}};
    EXPECT_EQ(spray_csv(patches), "x,y,z,radius,height,flow_east,flow_north,opacity,picture,river\n"
                                  "500000.1250,4200000.5000,-3.0000,0.7500,0.500,1.000,-2.000,0.250,13,\"brook\"\n");
    Scratch scratch;
    EXPECT_THAT(read_spray(scratch.write("spray.csv", spray_csv(patches))), testing::ElementsAre(patches[0]));
    EXPECT_TRUE(read_spray(scratch.write("spray.csv", spray_csv({}))).empty());
}

TEST(SprayCsv, KeepsANameAsText) {
    Scratch scratch;
    for (const auto& [name, cell] :
         std::initializer_list<std::pair<std::string, std::string>>{{"Å, \"old\"\nmill", R"("Å, ""old"" mill")"},
                                                                    {"=1+1", R"("'=1+1")"},
                                                                    {"\t@home", R"("' @home")"},
                                                                    {"river-1", R"("river-1")"},
                                                                    {"a\\", R"("a\")"}}) {
        const std::string text = spray_csv(std::vector<Patch>(2, {.river = name}));
        EXPECT_THAT(text, EndsWith("," + cell + "\n"));
        EXPECT_EQ(read_spray(scratch.write("spray.csv", text)).size(), 2U) << name;
    }
}

TEST(SprayCsv, IsReadByItsHeaderAndRefusedWithThePlace) {
    Scratch scratch;
    const auto read = [&](const char* text) { return read_spray(scratch.write("spray.csv", text)); };
    EXPECT_THAT(read("river,radius,z,y,x\r\n\"a,b\",4,3,2,1\r\n"),
                testing::ElementsAre(Patch{.river = "a,b", .at = {1, 2, 3}, .radius = 4}));
    expect_refusal([&] { read("x,y,z\n"); }, {"spray.csv", "\"radius\""});
    expect_refusal([&] { read("x,y,z,radius\n1,2,3,4\n1,nan,3,4\n"); }, {"row 3", "\"y\""});
    expect_refusal([&] { read("x,y,z,radius\n1,2"); }, {"row 2", "\"z\""});
    expect_refusal([&] { read(""); }, {"is empty"});
}

TEST(WaterJson, HoldsTheRecordsAndConventions) {
    const std::string name = "the \"mill\" race\n";
    const Water water{
        .falls = {{name, {1, 2, 9}, {3, 2, 5}, 6, 1.5}, {"brook"}},
        .culverts = {{name, false, {4, 5, 6}, {0, -1}, 2, 3.5, 5.5, 7, 8, 4, {2.5, 3}, {{7, 8}, {8, 8}}}}};
    const std::string text = water_json(water, {100, 50, 1000, 2000, 2, 2, {}}, {.lods = 3}, 4);
    const Json json = Json::parse(text);
    EXPECT_EQ(json["origin"], Json({1001, 1901}));
    EXPECT_EQ(json["mesh"]["chunk_size"], 512);
    EXPECT_EQ(json["mesh"]["lods"], 3);
    EXPECT_EQ(json["flow_map"]["scale"], 4);
    EXPECT_EQ(json["waterfalls"][0], Json::parse(R"({"river": "the \"mill\" race\n", "lip": [1, 2, 9],
        "landing": [3, 2, 5], "drop": 4, "width": 6, "discharge": 1.5})"));
    EXPECT_EQ(json["culverts"][0], Json::parse(R"({"river": "the \"mill\" race\n", "inlet": false, "at": [4, 5, 6],
        "inward": [0, -1], "arches": 2, "span": 3.5, "floor": 5.5, "soffit": 7, "deck": 8, "length": 4,
        "wings": [2.5, 3], "hole": [[7, 8], [8, 8]]})"));

    Scratch scratch;
    const WaterRecords read = read_water_records(scratch.write("water.json", text));
    EXPECT_EQ(read.falls, water.falls);
    EXPECT_EQ(read.culverts, water.culverts);
    EXPECT_EQ(read.settings.lods, 3);
    expect_refusal([&] { return read_water_records(scratch.write("water.json", R"({"format": "other"})")); },
                   {"water.json", "Bake again"});
}

} // namespace
} // namespace headwater::test
