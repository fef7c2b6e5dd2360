#include "cli/program.hpp"

#include <fmt/core.h>

#include "headwater/bake.hpp"
#include "headwater/identity.hpp"
#include "io/geotiff.hpp"
#include "io/solution_file.hpp"
#include "io/water/samples.hpp"
#include "support/baked.hpp"

namespace headwater::test {
namespace {

struct WindowCommand : Program {
    void SetUp() override {
        write_heights_of(valley());
        scratch.write("v.toml", "[terrain]\nfile = 'v.tif'\n[[river]]\nname = 'brook'\n"
                                "sketch = [[10, 128], [256, 128]]\nwidth = 8\n");
    }
    void write_heights_of(const Heightmap& map) const { headwater::write_heights(scratch / "v.tif", map); }

    void expect_same_samples(const std::string& file, const std::string& folder, Window window, int band = 1) const {
        const Heightmap own = band_of(scratch / folder / file, band);
        ASSERT_EQ(own.window(), (Window{0, 0, window.columns, window.rows}));
        EXPECT_EQ(hash_of(own), hash_of(band_of(scratch / "whole" / file, band).copy(window))) << folder << "/" << file;
    }
};

TEST_F(WindowCommand, FourWindowsInAnyOrderHaveTheWholeBitsWithTheRiverOnASeam) {
    ASSERT_THAT(run("bake v.toml --out whole"), exits(0));
    const World whole = open_world(scratch / "whole");
    // Half solve for themselves, and half take the saved solution.
    bool saved = false;
    for (const Window window : {Window{128, 128, 129, 129}, {0, 0, 128, 128}, {0, 128, 128, 129}, {128, 0, 129, 128}}) {
        const std::string typed = fmt::format("{},{},{},{}", window.column, window.row, window.columns, window.rows);
        saved = !saved;
        ASSERT_THAT(run(fmt::format("bake v.toml --window {0} --out {0} {1}", typed,
                                    saved ? "--rivers whole/rivers.json" : "")),
                    exits(0));
        for (const char* file : {"height.tif", "before.tif", "water_level.tif", "flow.png", "mask_water.png",
                                 "mask_bed.png", "mask_bank.png", "mask_foam.png", "mask_corridor.png"}) {
            expect_same_samples(file, typed, window);
        }
        expect_same_samples("flow.png", typed, window, 2);
        EXPECT_EQ(open_world(scratch / typed).ground.grid().origin(),
                  whole.ground.grid().local(window.column, window.end_row() - 1));
        const PartRecord part = read_saved_solution(scratch / typed / "rivers.json").part.value_or(PartRecord());
        EXPECT_EQ(part.window, window);
        EXPECT_EQ(part.map_world, whole.solution.world);
    }
    ASSERT_THAT(run("bake v.toml --window 128,128,129,129 --threads 1 --out again"), exits(0));
    EXPECT_TRUE(contents_of(scratch / "again") == contents_of(scratch / "128,128,129,129"));

    EXPECT_THAT(run("verify again"), exits(0));
    EXPECT_THAT(run("diff again 128,128,129,129 --strict"), exits(0));
    EXPECT_THAT(run("flood again --rise 1 --pixels 32 --out wet"), exits(0));
    EXPECT_EQ(run("query again --at 200,126").out, run("query whole --at 200,126").out);
    std::filesystem::copy_file(scratch / "0,0,128,128/rim.glb", scratch / "again/rim.glb",
                               std::filesystem::copy_options::overwrite_existing);
    EXPECT_THAT(run("verify again"), exits(2, "rim.glb: it belongs to world"));
    std::filesystem::remove(scratch / "again/rim.glb");
    EXPECT_THAT(run("verify again"), exits(2, "has no rim.glb"));
}

TEST_F(WindowCommand, TakesOneSampleOrNoWaterAndEachGoal) {
    ASSERT_THAT(run("bake v.toml --only height --out whole"), exits(0));
    ASSERT_THAT(run("bake v.toml --window 100,128,1,1 --out one"), exits(0));
    expect_same_samples("height.tif", "one", {100, 128, 1, 1});
    ASSERT_THAT(run("bake v.toml --window 0,0,9,5 --out dry"), exits(0));
    EXPECT_TRUE(open_world(scratch / "dry").solution.rivers.empty());

    const Outcome rehearsal = run("bake v.toml --window 90,100,50,40 --dry-run --out height");
    EXPECT_FALSE(std::filesystem::exists(scratch / "height"));
    ASSERT_THAT(run("bake v.toml --window 90,100,50,40 --only height --out height"), exits(0));
    expect_same_samples("height.tif", "height", {90, 100, 50, 40});
    EXPECT_FALSE(std::filesystem::exists(scratch / "height/water.glb"));
    EXPECT_THAT(rehearsal.out, testing::HasSubstr(id_text(open_world(scratch / "height").solution.world)));

    ASSERT_THAT(run("bake v.toml --window 90,100,50,40 --only ground --out ground"), exits(0));
    EXPECT_EQ(hash_of(band_of(scratch / "ground/height.tif", 1)), hash_of(valley().copy({90, 100, 50, 40})));
}

TEST_F(WindowCommand, RefusesWhatIsNoWindowOfThisWorld) {
    for (const char* empty : {"0,0,0,5", "0,0,5,-5"}) {
        EXPECT_THAT(run(fmt::format("bake v.toml --out o --window {}", empty)), exits(2, "it has no sample"));
    }
    for (const char* off : {"=-1,0,5,5", " 250,0,8,5", " 0,257,1,1", " 2147483647,0,2147483647,1"}) {
        EXPECT_THAT(run(fmt::format("bake v.toml --out o --window{}", off)), exits(2, "257 columns and 257 rows"));
    }
    EXPECT_THAT(run("bake '" HEADWATER_SOURCE "/examples/planet.toml' --out o --window 0,0,5,5"), exits(2, "--patch"));

    ASSERT_THAT(run("bake v.toml --window 0,0,200,200 --only height --out part"), exits(0));
    EXPECT_THAT(run("bake v.toml --rivers part/rivers.json --out o"), exits(2, "the window 0,0,200,200"));
    ASSERT_THAT(run("solve v.toml --out solved"), exits(0));
    const std::string from_saved = "bake v.toml --rivers solved/rivers.json --window 90,100,50,40 --out o";
    write_heights_of(valley([](Vec2 p) { return p == Vec2{100, 140} ? 0.01 : 0; }));
    EXPECT_THAT(run(from_saved), exits(2, "the heights differ within columns 0 to 255"));
    write_heights_of(terrain_of(Grid::plain(258, 257, 1), valley_height));
    EXPECT_THAT(run(from_saved), exits(2, "the map's size or its cell size differs"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "o"));
}

} // namespace
} // namespace headwater::test
