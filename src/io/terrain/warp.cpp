#include "io/terrain/warp.hpp"

#include <cpl_string.h>
#include <fmt/core.h>
#include <gdal_alg.h>
#include <gdalwarper.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.hpp"
#include "io/crs.hpp"
#include "io/gdal_access.hpp"

namespace headwater {
namespace {

/// GDAL's rounding depends on the window it is given, so it is only ever given these fixed tiles.
constexpr int tile_size = 512;

/// A dataset that borrows the map's samples.
Dataset view_of(Heightmap& map, GeoTransform transform) {
    Dataset dataset(GDALCreate(GDALGetDriverByName("MEM"), "", map.window().columns, map.window().rows, /*nBands=*/0,
                               GDT_Float32, nullptr));
    CPLStringList options;
    options.SetNameValue("DATAPOINTER", fmt::format("{}", static_cast<void*>(map.samples().data())).c_str());
    GDALAddBand(dataset.get(), GDT_Float32, options.List());
    GDALSetGeoTransform(dataset.get(), transform.data());
    return dataset;
}

Heightmap warp_tile(Heightmap& source, bool has_holes, const Placement& placement, Window tile) {
    const GdalScope gdal;
    const Grid& grid = placement.grid;
    Heightmap result(grid, tile);
    // Measured from the map's corner where possible, so that moving the map changes no height.
    const Vec2 shift = placement.reprojected ? Vec2{} : Vec2{grid.west, grid.north};
    GeoTransform from = placement.source;
    from[0] -= shift.x;
    from[3] -= shift.y;
    const Dataset input = view_of(source, from);
    const Dataset output = view_of(result, {grid.west - shift.x + tile.column * grid.cell_x, grid.cell_x, 0,
                                            grid.north - shift.y - tile.row * grid.cell_y, 0, -grid.cell_y});
    CPLStringList systems;
    if (placement.reprojected) {
        systems.SetNameValue("SRC_SRS", placement.source_crs.c_str());
        systems.SetNameValue("DST_SRS", grid.crs.c_str());
    }
    const std::unique_ptr<void, decltype(&GDALDestroyGenImgProjTransformer)> exact(
        GDALCreateGenImgProjTransformer2(input.get(), output.get(), systems.List()), GDALDestroyGenImgProjTransformer);

    const std::unique_ptr<GDALWarpOptions, decltype(&GDALDestroyWarpOptions)> options(GDALCreateWarpOptions(),
                                                                                      GDALDestroyWarpOptions);
    options->hSrcDS = input.get();
    options->hDstDS = output.get();
    options->eResampleAlg = GRA_Cubic;
    options->eWorkingDataType = GDT_Float32;
    options->pfnTransformer = GDALGenImgProjTransform;
    options->pTransformerArg = exact.get();
    GDALWarpInitDefaultBandMapping(options.get(), 1);
    if (has_holes) {
        GDALWarpInitSrcNoDataReal(options.get(), no_data);
    }
    CPLStringList choices;
    choices.SetNameValue("INIT_DEST", "nan");
    choices.SetNameValue("NUM_THREADS", "1");
    choices.SetNameValue("SOURCE_EXTRA", "4");
    // Left to itself, GDAL sizes its kernel afresh for each tile.
    choices.SetNameValue("XSCALE", fmt::format("{}", std::min(1.0, placement.source_cell.x / grid.cell_x)).c_str());
    choices.SetNameValue("YSCALE", fmt::format("{}", std::min(1.0, placement.source_cell.y / grid.cell_y)).c_str());
    options->papszWarpOptions = choices.StealList();

    GDALWarpOperation operation;
    if (!exact || operation.Initialize(options.get()) != CE_None ||
        operation.ChunkAndWarpImage(0, 0, tile.columns, tile.rows) != CE_None) {
        throw std::runtime_error("the terrain could not be resampled" + gdal.reason());
    }
    return result;
}

/// The file's rows that the tiles round a window draw on.
Window rows_under(Window window, const Placement& placement, Window stored) {
    constexpr int steps = 64;
    const Grid& grid = placement.grid;
    const Window reach = window.grown(tile_size).clipped(grid.whole());
    std::vector<Vec2> points;
    for_each_sample({0, 0, steps + 1, steps + 1}, [&](int i, int j) {
        points.push_back({grid.west + mix(reach.column, reach.end_column(), 1.0 * i / steps) * grid.cell_x,
                          grid.north - mix(reach.row, reach.end_row(), 1.0 * j / steps) * grid.cell_y});
    });
    const auto own = placement.reprojected ? transformed(points, grid.crs, placement.source_crs) : points;
    GeoTransform forward = placement.source;
    GeoTransform inverse{};
    if (!own || GDALInvGeoTransform(forward.data(), inverse.data()) == 0) {
        return stored;
    }
    Box cells;
    for (const Vec2 point : *own) {
        cells.include(position_of(inverse, point));
    }
    const double kernel = 16 * std::max(1.0, grid.cell() / std::min(placement.source_cell.x, placement.source_cell.y));
    const auto first = static_cast<int>(std::clamp<double>(cells.low.y - kernel, 0, stored.rows));
    const auto end = static_cast<int>(std::clamp<double>(cells.high.y + kernel, 0, stored.rows));
    // GDAL takes all of a source of which it needs most.
    return end - first > 0.8 * stored.rows ? stored : Window{0, first, stored.columns, end - first};
}

} // namespace

Heightmap warp(const HeightReader& reader, const Placement& placement, Window window, const Context& context) {
    // GDAL's rounding depends on the source's extent too, so that is always the file's. Rows left unread take no
    // memory.
    Heightmap source(Grid::plain(reader.header().columns, reader.header().rows, 1));
    const Window rows =
        window == placement.grid.whole() ? source.window() : rows_under(window, placement, source.window());
    reader.read(rows, source.samples().subspan(source.window().slot(0, rows.row), rows.size()), context);
    const bool has_holes = reader.has_holes(context);
    std::vector<Window> tiles;
    for (int row = window.row / tile_size * tile_size; row < window.end_row(); row += tile_size) {
        for (int column = window.column / tile_size * tile_size; column < window.end_column(); column += tile_size) {
            tiles.push_back(Window{column, row, tile_size, tile_size}.clipped(placement.grid.whole()));
        }
    }
    Heightmap result(placement.grid, window);
    parallel_for(tiles.size(), context, "Resampling the terrain", [&](std::size_t i) {
        const Heightmap tile = warp_tile(source, has_holes, placement, tiles[i]);
        for_each_sample(tiles[i].clipped(window), [&](int column, int row) {
            const float height = tile.at(column, row);
            result(column, row) = std::isnan(height) ? no_data : height;
        });
    });
    return result;
}

} // namespace headwater
