#include <gdal.h>
#include <ogr_spatialref.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/polyline.hpp"
#include "ground/noise.hpp"
#include "headwater/heightmap.hpp"
#include "io/gdal_access.hpp"
#include "jobs.hpp"

namespace headwater::bench {
namespace {

constexpr double map_metres = 8192;
constexpr double river_metres = 7700;
constexpr Vec2 map_origin{400'000, 5'200'000};

/// Where the valley lies, this far north.
double valley_east(double north) {
    return map_metres / 2 + 320 * sine_of_turns(north / 3400) + 45 * sine_of_turns(north / 780);
}

/// Uneroded noise, which is full of hollows, on a plane that falls to the south.
Heightmap hills_with_a_valley(int side) {
    constexpr double valley_reach = 480;
    Heightmap map(Grid::plain(side, side, map_metres / (side - 1)));
    parallel_for(static_cast<std::size_t>(side), [&](std::size_t line) {
        const int row = static_cast<int>(line);
        std::vector<Vec2> points;
        for_each_sample({0, row, side, 1}, [&](int column, int) { points.push_back(map.grid().local(column, row)); });
        const std::vector<float> noise = noise_at({.seed = 11, .size = 2048, .octaves = 8, .gain = 0.45F}, points);
        const double north = points.front().y;
        const double middle = valley_east(north);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double in_valley = 0.9 * smoothstep(valley_reach, 0, std::abs(points[i].x - middle));
            map(static_cast<int>(i), row) =
                static_cast<float>(200 + 0.01 * north + mix(110 * noise[i], -30, in_valley));
        }
    });
    return map;
}

/// In strips and uncompressed, as a GIS saves one, and with a CRS, which GRASS needs.
void save_as_users_do(Heightmap& map, const std::filesystem::path& file) {
    const GdalScope gdal;
    const Grid& grid = map.grid();
    const Dataset saved(GDALCreate(GDALGetDriverByName("GTiff"), gdal_path(file).c_str(), grid.columns, grid.rows, 1,
                                   GDT_Float32, nullptr));
    if (!saved) {
        throw std::runtime_error(file.string() + " could not be made" + gdal.reason());
    }
    std::array place{map_origin.x + grid.west, grid.cell_x, 0.0, map_origin.y + grid.north, 0.0, -grid.cell_y};
    GDALSetGeoTransform(saved.get(), place.data());
    OGRSpatialReference crs;
    crs.SetWellKnownGeogCS("WGS84");
    crs.SetUTM(32);
    GDALSetSpatialRef(saved.get(), OGRSpatialReference::ToHandle(&crs));
    GDALRasterBandH band = GDALGetRasterBand(saved.get(), 1);
    GDALSetRasterNoDataValue(band, -9999);
    if (GDALRasterIO(band, GF_Write, 0, 0, grid.columns, grid.rows, map.samples().data(), grid.columns, grid.rows,
                     GDT_Float32, 0, 0) != CE_None) {
        throw std::runtime_error(file.string() + " could not be written" + gdal.reason());
    }
}

} // namespace

nlohmann::json write_map(int side, const std::filesystem::path& folder) {
    Heightmap map = hills_with_a_valley(side);
    save_as_users_do(map, folder / "map.tif");
    std::vector<Vec2> upstream;
    for (int north = 100; north < map_metres; ++north) {
        upstream.push_back(map_origin + Vec2{valley_east(north), static_cast<double>(north)});
    }
    const Polyline valley(upstream);
    nlohmann::json line;
    for (int along = river_metres; along >= 0; along -= 5) {
        const Vec2 point = valley.point(valley.place_at(along));
        line.push_back({point.x, point.y});
    }
    return {{"line", line}};
}

} // namespace headwater::bench
