#include <cmath>

#include "core/parallel.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

/// Heights that rise evenly with both of the file's own coordinates.
Raster tilted(std::array<double, 6> t, const char* crs, double gradient) {
    return {.columns = 40,
            .rows = 30,
            .value = [=](int c, int r,
                         int) { return gradient * ((t[1] + 2 * t[4]) * (c + 0.5) + (t[2] + 2 * t[5]) * (r + 0.5)); },
            .transform = t,
            .crs = crs};
}

Vec2 on_map(const Terrain& terrain, Vec2 point, const std::string& crs = "") {
    return terrain.to_map(std::array{point}, crs).front();
}

TEST_F(TerrainFiles, AMetricMapKeepsItsPlaceAndItsOblongCells) {
    const Heightmap map = read({tilted({500'000, 2, 0, 4'000'000, 0, -3}, "EPSG:32611", 1).save(folder / "a.tif")});
    EXPECT_EQ(map.grid().cell_x, 2);
    EXPECT_EQ(map.grid().cell_y, 3);
    EXPECT_NEAR(map.at(Vec2{500'020, 3'999'970}), 20 - 2 * 30, 1e-4);
    EXPECT_THAT(map.grid().crs, HasSubstr("UTM zone 11N"));
    EXPECT_EQ(notices, "");
    EXPECT_THAT(refusal_of({folder / "a.tif", 5.0}), HasSubstr("Remove `cell_size`"));
}

TEST_F(TerrainFiles, SouthUpMirroredAndRotatedMapsShowTheSameGround) {
    const std::vector<std::pair<std::array<double, 6>, Vec2>> cases{{{100, 2, 0, 200, 0, 2}, {30, 20}},
                                                                    {{100, -2, 0, 200, 0, -2}, {-30, -20}},
                                                                    {{100, 1.6, 1.2, 200, 1.2, -1.6}, {50, 0}}};
    for (const auto& [transform, offset] : cases) {
        const Heightmap map = read({tilted(transform, nullptr, 1).save(folder / "a.tif")});
        EXPECT_NEAR(map.at(Vec2{100, 200} + offset), offset.x + 2 * offset.y, 1e-3);
    }
}

TEST_F(TerrainFiles, AMapInFeetBecomesMetresWithoutResampling) {
    const double foot = 1200.0 / 3937;
    const auto file = tilted({6'400'000, 10, 0, 1'800'000, 0, -10}, "EPSG:2229+6360", 1).save(folder / "a.tif");
    const auto terrain = open_terrain({file});
    const Vec2 drawn{6'400'100, 1'799'800};
    EXPECT_EQ(terrain->grid().columns, 40);
    EXPECT_NEAR(terrain->grid().cell_x, 10 * foot, 1e-9);
    EXPECT_NEAR(read({file}).at(on_map(*terrain, drawn)), (100 - 2 * 200) * foot, 1e-3);
    EXPECT_LT(distance(on_map(*terrain, drawn), on_map(*terrain, drawn, Raster::wkt_for("EPSG:2229"))), 1e-3);
    EXPECT_EQ(facts_of(terrain->grid().crs).metres_a_unit, 1);
    EXPECT_FALSE(facts_of(terrain->grid().crs).metres_a_height);
}

TEST_F(TerrainFiles, DegreesBecomeTrueMetres) {
    const auto file = tilted({10, 0.001, 0, 60.015, 0, -0.001}, "EPSG:4326", 1000).save(folder / "a.tif");
    const auto terrain = open_terrain({file});
    // At 60° north, a degree of longitude is 55.80 km.
    EXPECT_NEAR(distance(on_map(*terrain, {10.01, 60}), on_map(*terrain, {10.03, 60})), 1116, 0.5);
    EXPECT_NEAR(read({file}).at(on_map(*terrain, {10.01, 60.005})), 10 - 2 * 10, 0.01);
    EXPECT_THAT(notices, HasSubstr("reprojected"));
    EXPECT_THAT(terrain->grid().crs, HasSubstr("Transverse Mercator"));
}

TEST_F(TerrainFiles, WebMercatorBecomesTrueMetres) {
    const double north = 8'399'738; // 60°, where it doubles lengths.
    const auto terrain = open_terrain({tilted({0, 20, 0, north, 0, -20}, "EPSG:3857", 1).save(folder / "a.tif")});
    EXPECT_NEAR(distance(on_map(*terrain, {0, north}), on_map(*terrain, {800, north})), 401, 0.5);
}

TEST_F(TerrainFiles, RefusesWhatCannotLieOnAFlatMap) {
    EXPECT_THAT(refusal_of({tilted({-180, 9, 0, 90, 0, -6}, "EPSG:4326", 1).save(folder / "a.tif")}),
                HasSubstr("km across"));
    EXPECT_THAT(refusal_of({tilted({10, 0.001, 0, 60, 0, -0.001}, nullptr, 1).save(folder / "b.tif")}),
                HasSubstr("degrees"));
}

TEST_F(TerrainFiles, DegreesAreToldFromMetresByWhereTheMapIs) {
    const auto utm = open_terrain({tilted({499'900, 10, 0, 100, 0, -10}, "EPSG:32631", 1).save(folder / "a.tif")});
    EXPECT_LT(distance(on_map(*utm, {3, 0}, lon_lat_crs()), {500'000, 0}), 1e-3);
    EXPECT_LT(distance(on_map(*utm, {3, 0}), {500'000, 0}), 1e-3);
    EXPECT_EQ(on_map(*utm, {7000, 8000}), (Vec2{7000, 8000}));

    const auto near_origin = open_terrain({tilted({0, 2, 0, 60, 0, -2}, "EPSG:32631", 1).save(folder / "b.tif")});
    EXPECT_EQ(on_map(*near_origin, {30, 40}, lon_lat_crs()), (Vec2{30, 40}));

    const auto game = open_terrain({Raster{}.save(folder / "c.tif")});
    const std::vector<Vec2> metres{{0, 0}, {3, 2}};
    EXPECT_EQ(game->to_map(metres, lon_lat_crs()), metres);
    EXPECT_THAT(refusal([&] { return game->to_map(std::array<Vec2, 2>{{{7, 50}, {7.01, 50}}}, lon_lat_crs()); }),
                HasSubstr("longitude"));
}

TEST_F(TerrainFiles, ResamplingIsCubicAndKeepsAnImagesOrigin) {
    const Raster bowl{.columns = 21, .rows = 21, .value = [](int c, int r, int) { return c * c + 3 * (20 - r); }};
    const Heightmap map = read({.file = bowl.save(folder / "a.tif"), .cell_size = 4, .resample = 1});
    EXPECT_EQ(map.grid().columns, 81);
    EXPECT_EQ(map.grid().origin(), Vec2{});
    EXPECT_NEAR(map.at(Vec2{30, 41}), 7.5 * 7.5 + 3 * 10.25, 1e-4);
    EXPECT_TRUE(std::ranges::none_of(map.samples(), [](float height) { return std::isnan(height); }));
}

TEST_F(TerrainFiles, ResamplingNeverMixesInTheMarker) {
    const Raster holed{.columns = 20,
                       .rows = 20,
                       .value = [](int c, int r, int) { return c == 9 && r == 9 ? -9999 : 50; },
                       .transform = {{0, 10, 0, 200, 0, -10}},
                       .nodata = -9999};
    for (const double cell : {2.0, 25.0}) {
        const Heightmap map = read({.file = holed.save(folder / "a.tif"), .resample = cell});
        EXPECT_TRUE(std::ranges::none_of(map.samples(), [](float height) { return std::abs(height - 50) > 1e-3; }));
        EXPECT_NEAR(map.at(Vec2{50, 50}), 50, 1e-3);
    }
}

TEST_F(TerrainFiles, AWindowHoldsTheBitsOfTheWholeOnAnyThreadCount) {
    Raster raster{
        .columns = 60, .rows = 50, .value = [](int c, int r, int) { return (c * 37 + r * r * 11) % 101; }, .nodata = 7};
    const auto check = [&](const TerrainFile& settings, Window window) {
        const auto terrain = open_terrain(settings);
        const std::uint64_t expected = hash_of(read(settings).copy(window));
        with_threads(1, [&] { EXPECT_EQ(hash_of(terrain->read(window, {})), expected); });
    };
    raster.transform = {0, 3, 0, 0, 0, 3};
    check({raster.save(folder / "a.tif")}, {-2, 5, 30, 11});
    check({.file = folder / "a.tif", .resample = 7}, {3, 5, 10, 11});
    raster.transform = {10, 0.001, 0, 0, 0, -0.001};
    raster.crs = "EPSG:4326";
    check({.file = raster.save(folder / "b.tif"), .resample = 10}, {490, 500, 60, 40});
}

TEST_F(TerrainFiles, MovingAMapChangesNoResampledHeight) {
    const auto hash_at = [&](double west) {
        const Raster raster{.columns = 30,
                            .rows = 30,
                            .value = [](int c, int r, int) { return (c * 37 + r * r) % 101; },
                            .transform = {{west, 3, 0, 9 * west, 0, -3}}};
        return hash_of(read({.file = raster.save(folder / "a.tif"), .resample = 0.7}));
    };
    EXPECT_EQ(hash_at(0), hash_at(654'321.123));
}

} // namespace
} // namespace headwater::test
