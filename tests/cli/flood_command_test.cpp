#include <nlohmann/json.hpp>
#include <ogr_api.h>

#include "cli/program.hpp"
#include "io/water/glb_file.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

struct FloodCommand : Program {
    /// The valley, in a projected system with its bottom-left sample at (500000, 4000000).
    void bake_valley(const std::string& options = "") {
        const Raster valley{.columns = 129,
                            .rows = 129,
                            .value = [](int c, int r, int) { return 50 - 0.01 * c + 0.05 * std::abs(r - 64); },
                            .transform = {{499999.5, 1, 0, 4000128.5, 0, -1}},
                            .crs = "EPSG:32633"};
        valley.save(scratch / "valley.tif");
        scratch.write("valley.toml", "[terrain]\nfile = 'valley.tif'\n[[river]]\nname = 'brook'\nwidth = 6\n"
                                     "sketch = [[500010, 4000064], [500128, 4000064]]\n"
                                     "[[place]]\nname = '<inn>'\nat = [500064, 4000084]\n");
        ASSERT_THAT(run("bake valley.toml --out baked " + options), exits(0));
    }

    [[nodiscard]] std::vector<float> band(const std::string& name, int number = 1) const {
        const GdalScope gdal;
        const Dataset file = open_raster(scratch / name);
        std::vector<float> values(129 * 129);
        EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file.get(), number), GF_Read, 0, 0, 129, 129, values.data(), 129, 129,
                               GDT_Float32, 0, 0),
                  CE_None);
        return values;
    }

    [[nodiscard]] nlohmann::json json(const std::string& name) const {
        return nlohmann::json::parse(bytes_of(scratch / name));
    }
};

TEST_F(FloodCommand, ItsFilesAgreeWithOneAnotherOnAnyNumberOfThreads) {
    bake_valley();
    ASSERT_THAT(run("flood baked --rise 1.5 --max-rise 2 --pixels 64 --out wet"), exits(0));
    const auto ground = band("baked/height.tif");
    const auto depth = band("wet/depth.tif");
    const auto rise = band("wet/first_flood.tif", 1);
    const auto reference = band("wet/first_flood.tif", 2);
    const auto share = band("wet/first_flood.tif", 3);
    const auto steps = band("wet/first_flood.png");
    const nlohmann::json figures = json("wet/flood.json");
    const double step = figures["first_flood"]["png"]["metres_a_step"];
    for (std::size_t i = 0; i < depth.size(); ++i) {
        ASSERT_EQ(depth[i] > 0, rise[i] <= 1.5);
        ASSERT_NEAR(depth[i], rise[i] <= 1.5 ? reference[i] + share[i] * 1.5 - ground[i] : 0, 1e-5);
        ASSERT_NEAR(steps[i] * step, std::isnan(rise[i]) ? 65535 * step : rise[i], 1.01 * step);
    }
    const auto wet = static_cast<double>(std::ranges::count_if(depth, [](float metres) { return metres > 0; }));
    EXPECT_EQ(figures["area"], wet);
    EXPECT_EQ(figures["first_flood"]["banks"], json("baked/report.json")["figures"]["floods"]["banks"]);
    EXPECT_EQ(figures["first_flood"]["places"], json("baked/report.json")["figures"]["floods"]["places"]);
    EXPECT_EQ(figures["first_flood"]["places"][0]["rise"], rise[44 * 129 + 64]);
    EXPECT_THAT(bytes_of(scratch / "baked/report.html"), HasSubstr("<td>&#60;inn&#62;</td><td>point</td>"));
    EXPECT_THAT(open_terrain({.file = scratch / "wet/depth.tif"})->grid(),
                testing::FieldsAre(129, 129, 499999.5, 4000128.5, 1, 1, HasSubstr("32633")));
    EXPECT_EQ(read_water_glb(scratch / "wet/flood.glb").chunks.at(0).triangles.size(), figures["triangles"]);

    const GdalScope gdal;
    const Dataset outlines(
        GDALOpenEx(gdal_path(scratch / "wet/flood.geojson").c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
    OGRLayerH layer = GDALDatasetGetLayer(outlines.get(), 0);
    EXPECT_THAT(wkt_of(OGR_L_GetSpatialRef(layer)), HasSubstr("32633"));
    OGRFeatureH feature = OGR_L_GetNextFeature(layer);
    EXPECT_TRUE(OGR_G_IsValid(OGR_F_GetGeometryRef(feature)));
    EXPECT_NEAR(OGR_G_Area(OGR_F_GetGeometryRef(feature)), wet, 0.02 * wet);
    OGR_F_Destroy(feature);

    ASSERT_THAT(run("flood baked --rise 1.5 --max-rise 2 --pixels 64 --threads 1 --out again"), exits(0));
    EXPECT_TRUE(contents_of(scratch / "wet") == contents_of(scratch / "again"));
}

TEST_F(FloodCommand, LeavesTheBakeWholeInItsOwnFolderAndRefusesBadInput) {
    bake_valley("--only height");
    EXPECT_TRUE(json("baked/report.json")["figures"]["floods"].is_null());
    Contents bake = contents_of(scratch / "baked");
    bake.erase(".headwater-files");
    ASSERT_THAT(run("flood baked --rise 1 --pixels 64 --out baked"), exits(0));
    ASSERT_THAT(run("flood baked --level 50 --at 500100,4000064 --pixels 64 --out baked"), exits(0));
    const Contents flooded = contents_of(scratch / "baked");
    EXPECT_TRUE(std::ranges::includes(flooded, bake));
    EXPECT_FALSE(flooded.contains("first_flood.tif"));
    EXPECT_EQ(json("baked/flood.json")["level"], 50);

    EXPECT_THAT(run("flood baked --out baked"), exits(2, "Give --rise"));
    EXPECT_THAT(run("flood baked --rise -1 --out baked"), exits(2, "from 0 to 1000"));
    EXPECT_THAT(run("flood baked --rise 3 --max-rise 2 --out baked"), exits(2, "over the greatest"));
    EXPECT_THAT(run("flood baked --level 50 --out baked"), exits(2, "--at"));
    EXPECT_THAT(run("flood baked --rise 1 --level 50 --at 1,1 --out baked"), exits(2, "excludes"));
    EXPECT_THAT(run("flood baked --level 50 --at 100,64 --out baked"), exits(2, "off the map"));
    EXPECT_THAT(run("flood . --rise 1 --out baked"), exits(2, "no rivers.json"));
    EXPECT_TRUE(contents_of(scratch / "baked") == flooded);
}

} // namespace
} // namespace headwater::test
