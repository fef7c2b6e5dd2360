#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace headwater::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

constexpr std::array water_files{"water.glb",     "spray.csv",         "water.json",     "water_level.tif",
                                 "flow.png",      "flow.png.aux.xml",  "mask_water.png", "mask_bed.png",
                                 "mask_bank.png", "mask_corridor.png", "mask_foam.png",  "mask_hole.png"};

nlohmann::json water_figures(const std::filesystem::path& folder) {
    return nlohmann::json::parse(bytes_of(folder / "report.json")).at("figures").at("water");
}

TEST_F(Program, WritesTheSameWaterOnAnyThreadsAndReportsIt) {
    write_valley("[water]\nchunk_size = 32\nlods = 1");
    const Outcome outcome = run("bake valley.toml --out o --threads 1");
    ASSERT_THAT(outcome, exits(0));
    ASSERT_THAT(run("bake valley.toml --out again --threads 3"), exits(0));
    for (const char* name : water_files) {
        EXPECT_FALSE(bytes_of(scratch / "o" / name).empty()) << name;
        EXPECT_TRUE(bytes_of(scratch / "o" / name) == bytes_of(scratch / "again" / name)) << name;
    }
    EXPECT_THAT(bytes_of(scratch / "o/water.glb"), AllOf(HasSubstr("\"water_3_"), HasSubstr("\"lod1_3_")));
    const nlohmann::json figures = water_figures(scratch / "o");
    EXPECT_GE(figures["chunks"], 4);
    const std::string line = "surface: vertices " + figures["surface_vertices"].dump();
    EXPECT_THAT(outcome.out, HasSubstr(line));
    EXPECT_THAT(run("verify o"), testing::FieldsAre(0, HasSubstr(line), ""));
    EXPECT_THAT(bytes_of(scratch / "o/report.html"), HasSubstr("surface vertices"));
}

TEST_F(Program, LeavesNoStaleWaterWithOnlyHeight) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out o"), exits(0));
    ASSERT_THAT(run("bake valley.toml --out o --only height"), exits(0));
    EXPECT_THAT(contents_of(scratch / "o"),
                testing::ElementsAre(Key(".headwater-files"), Key("before.tif"), Key("corridors.geojson"),
                                     Key("ground.json"), Key("height.tif"), Key("report.json"), Key("rivers.json"),
                                     Key("site.json")));
    EXPECT_TRUE(water_figures(scratch / "o").is_null());
    EXPECT_THAT(run("verify o"), exits(0, "no water to check"));
}

TEST_F(Program, WritesTheWatersFilesForADryMap) {
    write_valley();
    scratch.write("dry.toml", "[terrain]\nfile = 'valley.r32'\ncell_size = 1\nheight_range = [0, 1]");
    ASSERT_THAT(run("bake dry.toml --out o"), exits(0));
    for (const char* name : water_files) {
        EXPECT_THAT(contents_of(scratch / "o"), Contains(Key(name)));
    }
    EXPECT_EQ(water_figures(scratch / "o")["surface_triangles"], 0);
    EXPECT_THAT(run("verify o"), exits(0));
}

TEST_F(Program, VerifiesTheWaterThatIsInTheFiles) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --out o"), exits(0));
    const std::string spray = bytes_of(scratch / "o/spray.csv");
    scratch.write("o/spray.csv", spray + "60,100,50,1\n");
    EXPECT_THAT(run("verify o"), exits(1, "(60.0, 100.0)"));
    scratch.write("o/spray.csv", spray);

    scratch.write("dry.toml", "[terrain]\nfile = 'valley.r32'\ncell_size = 1\nheight_range = [0, 1]");
    ASSERT_THAT(run("bake dry.toml --out dry"), exits(0));
    std::string no_water = bytes_of(scratch / "dry/water.glb");
    scratch.write("o/water.glb", no_water.replace(no_water.find("world"), 5, "other")); // As if edited: it has no id.
    EXPECT_THAT(run("verify o"), exits(1, "river 'brook'"));
    scratch.write("o/water.glb", "glTF");
    EXPECT_THAT(run("verify o"), exits(2, "water.glb"));
    std::filesystem::remove(scratch / "o/water.glb");
    EXPECT_THAT(run("verify o"), exits(2, "but no water.glb"));
}

TEST_F(Program, TellsOfCoarseHeightsAndMakesNoWaterfallOfThem) {
    // A 2 km ramp of 1 %, in 8 bits over 512 m.
    std::string ramp;
    for (int i = 0; i < 1001 * 41; ++i) {
        ramp += static_cast<char>(std::lround((100 - 0.02 * (i % 1001)) / 512 * 255));
    }
    scratch.write("ramp.r8", ramp);
    const auto bake_over = [&](const std::string& top) {
        scratch.write("ramp.toml",
                      "[terrain]\nfile = 'ramp.r8'\nsamples = [1001, 41]\ncell_size = 2\nheight_range = [0, " + top +
                          "]\n[[river]]\nsketch = [[10, 40], [2000, 40]]\nwidth = 6\ncorridor = 10");
        return run("bake ramp.toml --out o");
    };
    EXPECT_THAT(bake_over("512"),
                AllOf(exits(0, "steps of 2.01 m"), exits(0, "not taken as ledges"), exits(0, "16 bits")));
    EXPECT_EQ(water_figures(scratch / "o")["waterfalls"], 0);
    EXPECT_THAT(bake_over("20").err, Not(HasSubstr("steps of")));
}

} // namespace
} // namespace headwater::test
