#include "cli/program.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

using testing::ElementsAre;
using testing::IsNan;

struct DrainageCommand : Program {
    [[nodiscard]] Heightmap read(const std::string& name) const {
        const auto file = open_terrain({.file = scratch / name});
        return file->read(file->grid().whole(), {});
    }
};

TEST_F(DrainageCommand, WritesAreasAndEsriCodesOnTheTerrainsGrid) {
    const Raster funnel{.value = [](int c, int r, int) { return c == 3 ? -9999 : 10 * std::hypot(c - 1, r - 1); },
                        .transform = {{500000, 2, 0, 4000000, 0, -3}},
                        .crs = "EPSG:32633",
                        .nodata = -9999};
    funnel.save(scratch / "funnel.tif");
    const std::string input = bytes_of(scratch / "funnel.tif");
    ASSERT_THAT(run("drainage funnel.tif --out maps"), exits(0));

    // The funnel fills, and spills over the first of its lowest edges.
    const Heightmap directions = read("maps/direction.tif");
    EXPECT_THAT(directions.samples(), ElementsAre(2, 0, 8, IsNan(), 1, 64, 16, IsNan(), 128, 64, 32, IsNan()));
    const Heightmap areas = read("maps/catchment.tif");
    EXPECT_THAT(areas.samples(), ElementsAre(6, 54, 6, IsNan(), 6, 48, 6, IsNan(), 6, 6, 6, IsNan()));
    for (const Grid& grid : {directions.grid(), areas.grid()}) {
        EXPECT_THAT(grid, testing::FieldsAre(4, 3, 500000, 4000000, 2, 3, testing::HasSubstr("32633")));
    }
    EXPECT_EQ(bytes_of(scratch / "funnel.tif"), input);
}

TEST_F(DrainageCommand, ReadsAHeaderlessFileAndGivesTheSameBytesOnOneThread) {
    write_valley();
    const std::string command = "drainage valley.r32 --cell-size 3 --samples 129 129 --height-range 0 1 --out ";
    ASSERT_THAT(run(command + "a"), exits(0));
    ASSERT_THAT(run(command + "b --threads 1"), exits(0));
    EXPECT_EQ(read("a/catchment.tif").at(128, 64), 129 * 129 * 9);
    EXPECT_EQ(contents_of(scratch / "a"), contents_of(scratch / "b"));
}

TEST_F(DrainageCommand, LeavesABakeInItsFolderWhole) {
    write_valley();
    ASSERT_THAT(run("bake valley.toml --only height --out baked"), exits(0));
    ASSERT_THAT(run("drainage baked/height.tif --out baked"), exits(0));
    EXPECT_TRUE(std::filesystem::exists(scratch / "baked/catchment.tif"));
    EXPECT_THAT(run("verify baked"), exits(0));
}

TEST_F(DrainageCommand, RefusesBadInputAndWritesNothing) {
    Raster{}.save(scratch / "catchment.tif");
    Raster{.value = [](int, int, int) { return no_data; }}.save(scratch / "empty.tif");
    const Contents before = contents_of(scratch.path());
    EXPECT_THAT(run("drainage empty.tif"), exits(2, "--out is required"));
    EXPECT_THAT(run("drainage none.tif --out maps"), exits(2, "none.tif"));
    EXPECT_THAT(run("drainage empty.tif --out maps"), exits(2, "no valid cell"));
    EXPECT_THAT(run("drainage catchment.tif --out ."), exits(2, "is an input"));
    EXPECT_EQ(contents_of(scratch.path()), before);
}

} // namespace
} // namespace headwater::test
