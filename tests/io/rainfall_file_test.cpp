#include "io/rainfall_file.hpp"

#include <cmath>

#include "bake/inputs.hpp"
#include "support/rasters.hpp"
#include "support/refusal.hpp"

namespace headwater::test {
namespace {

constexpr const char* utm = "EPSG:32633";

struct RainfallFiles : TerrainFiles {
    /// 2 km by 1 km, with its north-west corner at about 15° E, 45.15° N.
    Raster ground{.columns = 40, .rows = 20, .transform = {{500'000, 50, 0, 5'000'000, 0, -50}}, .crs = utm};

    Heightmap rain_from(const RainfallFile& file) {
        const auto terrain = open_terrain({.file = ground.save(folder / "ground.tif")});
        return read_rainfall(file, *terrain, terrain->own_crs(), context).map;
    }
    Heightmap rain_from(const Raster& rain) { return rain_from(RainfallFile{rain.save(folder / "rain.tif")}); }
    /// A raster on the ground's own cells.
    [[nodiscard]] Raster aligned(double (*value)(int column, int row, int band)) const {
        Raster rain = ground;
        rain.value = value;
        return rain;
    }
};

TEST_F(RainfallFiles, InterpolatesACoarseRasterInAnotherSystem) {
    const Heightmap rain = rain_from(Raster{.columns = 40,
                                            .rows = 40,
                                            .value = [](int column, int row, int) { return 100 * column + 10 * row; },
                                            .transform = {{14.8, 0.01, 0, 45.3, 0, -0.01}},
                                            .crs = "EPSG:4326"});
    const Vec2 point{501'025, 4'999'475};
    const Vec2 degrees = transformed({point}, Raster::wkt_for(utm), lon_lat_crs()).value_or(std::vector<Vec2>{}).at(0);
    EXPECT_NEAR(rain.at(point), 100 * ((degrees.x - 14.8) / 0.01 - 0.5) + 10 * ((45.3 - degrees.y) / 0.01 - 0.5), 0.01);
}

TEST_F(RainfallFiles, AveragesAFineRasterOverExactlyTheMapsArea) {
    ground = {.columns = 2048, .rows = 2, .transform = {{0, 1, 0, 2, 0, -1}}};
    const Heightmap rain = rain_from(Raster{.columns = 8192,
                                            .rows = 2,
                                            .value = [](int column, int, int) { return column % 8 == 0 ? 800 : 0; },
                                            .transform = {{0, 0.25, 0, 2, 0, -1}}});
    EXPECT_THAT(rain.grid(), testing::FieldsAre(1024, 2, 0, 2, 2, 1, ""));
    EXPECT_THAT(std::vector(rain.samples().begin(), rain.samples().end()),
                testing::Each(testing::FloatNear(100, 0.01F)));
}

TEST_F(RainfallFiles, StretchesAnImageAndNeedsItsRange) {
    const Raster image{.columns = 2, .rows = 2, .type = GDT_Byte, .value = [](int column, int row, int) {
                           return column == 1 && row == 0 ? 255 : 0;
                       }};
    const auto file = image.save(folder / "rain.png", "PNG");
    const Heightmap rain = rain_from(RainfallFile{file, {{200, 2000}}});
    EXPECT_FLOAT_EQ(rain.at(39, 0), 2000);
    EXPECT_FLOAT_EQ(rain.at(39, 19), 200);
    expect_refusal([&] { rain_from(RainfallFile{file}); }, {"rain.png", "rainfall_range"});
}

TEST_F(RainfallFiles, KeepsMillimetresAndFillsHolesFromTheNearest) {
    Raster raster = aligned([](int column, int, int) { return column < 5 ? -9999.0 : column; });
    raster.adjust = [](GDALRasterBandH band) {
        GDALSetRasterUnitType(band, "mm");
        GDALSetRasterScale(band, 10);
    };
    const Heightmap rain = rain_from(raster);
    EXPECT_NEAR(rain.at(30, 7), 300, 0.01);
    EXPECT_NEAR(rain.at(0, 7), 50, 0.01);
    EXPECT_THAT(notices, testing::HasSubstr("nearest rainfall"));
}

TEST_F(RainfallFiles, MustCoverTheGroundButNotItsNoData) {
    Raster west = aligned([](int, int, int) { return 500.0; });
    west.columns = 20;
    expect_refusal([&] { rain_from(west); }, {"rain.tif", "does not cover", "(501075, 4999975)"});
    ground.value = [](int column, int, int) { return column < 20 ? 1 : std::nan(""); };
    EXPECT_FLOAT_EQ(rain_from(west).at(39, 0), 500);
}

TEST_F(RainfallFiles, RefusesValuesThatAreNoRainfall) {
    expect_refusal([&] { rain_from(aligned([](int, int, int) { return -1.0; })); }, {"rain.tif", "NoData or negative"});
    expect_refusal([&] { rain_from(aligned([](int, int, int) { return 65535.0; })); }, {"65535", "limit of 20000"});
}

TEST_F(RainfallFiles, ARecipeOnDegreesGivesTheSolverMapPointsAndARainfallMap) {
    ground = {.columns = 40, .rows = 40, .transform = {{15, 0.001, 0, 45, 0, -0.001}}, .crs = "EPSG:4326"};
    ground.save(folder / "ground.tif");
    Raster rain = aligned([](int column, int, int) { return 10.0 * column; });
    rain.crs = nullptr;
    rain.save(folder / "rain.tif");
    const Inputs inputs = open_inputs(read_recipe(folder.write("world.toml", R"(terrain.file = "ground.tif"
        network.rainfall = "rain.tif"
        spring = [{at = [15.0305, 44.98]}]
        lake = [{at = [15.0105, 44.98], level = 3}])")),
                                      context);
    const Heightmap& map = *inputs.settings.network.value_or(NetworkSettings{}).rainfall_map;
    EXPECT_NEAR(map.at(inputs.settings.springs.at(0).at), 300, 0.1);
    EXPECT_NEAR(map.at(inputs.settings.declared_lakes.at(0).at), 100, 0.1);
    EXPECT_THAT(inputs.files, testing::Contains(folder / "rain.tif"));
}

} // namespace
} // namespace headwater::test
