#include "io/geotiff.hpp"

#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "core/bands.hpp"
#include "core/tiles.hpp"
#include "headwater/identity.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/stamps.hpp"

namespace headwater {
namespace {

constexpr int samples_a_strip = 1 << 17;

struct SampleType {
    GDALDataType type;
    std::optional<double> missing;
};
constexpr SampleType floats{GDT_Float32, no_data};
constexpr SampleType whole_bytes{GDT_Byte, no_byte};

/// Stores one whole block, given its band, from 1, and its place among the blocks. Blocks bypass GDAL's cache.
using PutBlock = std::function<void(int band, int across, int down, void* samples)>;

/// Writes a window of the grid, whose blocks `fill` supplies. A file that is not finished is removed.
void write_geotiff(const std::filesystem::path& file, const Grid& grid, Window window, SampleType sample,
                   const std::vector<const char*>& bands, CPLStringList options, std::uint64_t world,
                   const std::function<void(const PutBlock&)>& fill) {
    GdalScope gdal;
    gdal.set("GDAL_PAM_ENABLED", "NO");
    const auto require = [&](bool done) {
        if (!done || gdal.failed()) {
            refuse(file, fmt::format("could not be written{}. Check the folder's free space and permissions.",
                                     gdal.reason()));
        }
    };
    try {
        Dataset dataset(GDALCreate(GDALGetDriverByName("GTiff"), gdal_path(file).c_str(), window.columns, window.rows,
                                   static_cast<int>(bands.size()), sample.type, options.List()));
        require(dataset != nullptr);
        std::array transform{grid.west + window.column * grid.cell_x, grid.cell_x, 0.0,
                             grid.north - window.row * grid.cell_y,   0.0,         -grid.cell_y};
        GDALSetGeoTransform(dataset.get(), transform.data());
        if (!grid.crs.empty()) {
            GDALSetProjection(dataset.get(), grid.crs.c_str());
        }
        if (world != 0) {
            GDALSetMetadataItem(dataset.get(), world_item, id_text(world).c_str(), nullptr);
        }
        for (int number = 0; const char* name : bands) {
            GDALRasterBandH band = GDALGetRasterBand(dataset.get(), ++number);
            GDALSetDescription(band, name);
            if (sample.missing) {
                GDALSetRasterNoDataValue(band, *sample.missing);
            }
        }
        fill([&](int band, int across, int down, void* samples) {
            require(GDALWriteBlock(GDALGetRasterBand(dataset.get(), band), across, down, samples) == CE_None);
        });
        dataset.reset();
        require(true); // Closing writes the rest, and reports only through the error handler.
    } catch (...) {
        if (std::error_code ignored; is_regular_file(symlink_status(file, ignored))) {
            remove(file, ignored);
        }
        throw;
    }
}

/// `row_at` is asked for each row in turn, by its number in the grid, and gives its first sample.
template <typename Sample>
void write_rows(const std::filesystem::path& file, const std::function<const Sample*(int)>& row_at, const Grid& grid,
                Window window, std::string_view stage, const Context& context, std::uint64_t world) {
    const int strip_rows = std::clamp(samples_a_strip / std::max(1, window.columns), 1, std::max(1, window.rows));
    CPLStringList options;
    options.SetNameValue("BLOCKYSIZE", std::to_string(strip_rows).c_str());
    // Every strip is stored as it comes. Otherwise a job that stops early fills the whole file as it closes.
    options.AddString("SPARSE_OK=YES");
    options.AddString("@WRITE_EMPTY_TILES_SYNCHRONOUSLY=YES");
    const SampleType type = std::is_same_v<Sample, float> ? floats : whole_bytes;
    write_geotiff(file, grid, window, type, {""}, options, world, [&](const PutBlock& put) {
        std::vector<Sample> block(Window{0, 0, window.columns, strip_rows}.size());
        for (int row = 0; row < window.rows; row += strip_rows) {
            context.progress(stage, static_cast<double>(row) / window.rows);
            auto to = block.begin();
            for (int line = row; line < std::min(row + strip_rows, window.rows); ++line) {
                to = std::copy_n(row_at(window.row + line), window.columns, to);
            }
            put(1, 0, row / strip_rows, block.data());
        }
        context.progress(stage, 1);
    });
}

template <typename Sample>
void write_strips(const std::filesystem::path& file, std::span<const Sample> samples, const Grid& grid, Window window,
                  std::string_view stage, const Context& context, std::uint64_t world = 0) {
    const auto row_at = [&](int row) { return &samples[window.slot(window.column, row)]; };
    write_rows<Sample>(file, row_at, grid, window, stage, context, world);
}

CPLStringList sparse_options() {
    CPLStringList options;
    options.SetNameValue("BLOCKXSIZE", std::to_string(SparseHeights::tile_size).c_str());
    options.SetNameValue("BLOCKYSIZE", std::to_string(SparseHeights::tile_size).c_str());
    for (const char* option :
         {"TILED=YES", "SPARSE_OK=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER", "INTERLEAVE=BAND"}) {
        options.AddString(option);
    }
    return options;
}

/// `place` is where the values' extent lies in the file.
void put_tiles(const PutBlock& put, int band, const SparseGrid<float>& values, Window place, const Context& context) {
    constexpr int size = SparseHeights::tile_size;
    for (const Window tile : values.tiles()) {
        context.check_cancel();
        std::vector<float> block = values_in(values, {tile.column, tile.row, size, size});
        put(band, (tile.column - values.extent().column + place.column) / size,
            (tile.row - values.extent().row + place.row) / size, block.data());
    }
}

} // namespace

void write_floats(const std::filesystem::path& file, const Heightmap& map, std::string_view stage,
                  const Context& context) {
    write_strips(file, map.samples(), map.grid(), map.window(), stage, context);
}

void write_heights(const std::filesystem::path& file, const Heightmap& map, const Context& context,
                   std::uint64_t world) {
    write_strips(file, map.samples(), map.grid(), map.window(), "Writing the heights", context, world);
}

void stream_heights(const std::filesystem::path& file, const Ground& ground, const Context& context,
                    std::uint64_t world) {
    const Grid& grid = ground.grid();
    const std::vector<Window> bands = bands_of(grid);
    auto next = bands.begin();
    Heightmap band(grid, {});
    const auto row_at = [&](int row) {
        if (row == band.window().end_row()) {
            band = ground.read(*next++, {.on_notice = context.on_notice, .cancel = context.cancel});
        }
        return &band(0, row);
    };
    stream_heights(file, grid, row_at, context, world);
}

void stream_heights(const std::filesystem::path& file, const Grid& grid, const std::function<const float*(int)>& row_at,
                    const Context& context, std::uint64_t world) {
    write_rows<float>(file, row_at, grid, grid.whole(), "Writing the heights", context, world);
}

std::optional<std::uint64_t> offset_of_heights(const std::filesystem::path& file) {
    const GdalScope gdal;
    const Dataset dataset = open_raster(file);
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    Window strip;
    GDALGetBlockSize(band, &strip.columns, &strip.rows);
    const auto offset_of = [&](int number) -> std::uint64_t {
        const char* text = GDALGetMetadataItem(band, fmt::format("BLOCK_OFFSET_0_{}", number).c_str(), "TIFF");
        return text != nullptr ? std::stoull(text) : 0;
    };
    const std::uint64_t first = offset_of(0);
    for (int number = 0; number * strip.rows < GDALGetRasterYSize(dataset.get()); ++number) {
        if (offset_of(number) != first + static_cast<std::uint64_t>(number) * strip.size() * sizeof(float)) {
            return std::nullopt;
        }
    }
    return first > 0 && first % sizeof(float) == 0 ? std::optional(first) : std::nullopt;
}

void stream_sparse_heights(const std::filesystem::path& file, const Grid& grid, std::span<const Window> parts,
                           const std::function<SparseHeights(std::size_t)>& read, const Context& context,
                           std::uint64_t world) {
    write_geotiff(file, grid, grid.whole(), floats, {""}, sparse_options(), world, [&](const PutBlock& put) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            put_tiles(put, 1, read(i), parts[i], context);
        }
    });
}

void write_bytes(const std::filesystem::path& file, std::span<const std::uint8_t> samples, const Grid& grid,
                 const Context& context) {
    write_strips(file, samples, grid, grid.whole(), "Writing a map", context);
}

void write_sparse_heights(const std::filesystem::path& file, const SparseHeights& heights, const Grid& grid,
                          std::uint64_t world) {
    write_sparse_bands(file, std::array{SparseBand{.values = &heights}}, grid, {}, world);
}

void write_sparse_bands(const std::filesystem::path& file, std::span<const SparseBand> bands, const Grid& grid,
                        const Context& context, std::uint64_t world) {
    const SparseGrid<float>& first = *bands.front().values;
    const Window extent = first.extent().empty() ? grid.whole() : first.extent();
    const bool blank_is_zero = first.at(extent.column - 1, extent.row) == 0;
    std::vector<const char*> names(bands.size());
    std::ranges::transform(bands, names.begin(), &SparseBand::name);
    const SampleType type = blank_is_zero ? SampleType{GDT_Float32, {}} : floats;
    write_geotiff(file, grid, extent, type, names, sparse_options(), world, [&](const PutBlock& put) {
        for (int number = 0; const SparseBand& band : bands) {
            put_tiles(put, ++number, *band.values, {}, context);
        }
    });
}

SparseHeights read_sparse_heights(const std::filesystem::path& file, const Grid& grid) {
    return read_sparse_heights(file, grid, std::array{grid.whole()});
}

SparseHeights read_sparse_heights(const std::filesystem::path& file, const Grid& grid, std::span<const Window> parts) {
    const GdalScope gdal;
    const Dataset dataset = open_raster(file);
    const Window stored{0, 0, GDALGetRasterXSize(dataset.get()), GDALGetRasterYSize(dataset.get())};
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    if (stored != grid.whole() || band == nullptr || GDALGetRasterDataType(band) != GDT_Float32 ||
        GDALGetDatasetDriver(dataset.get()) != GDALGetDriverByName("GTiff")) {
        refuse(file, fmt::format("is not the float GeoTIFF of {} x {} samples that goes with this map. Bake again.",
                                 grid.columns, grid.rows));
    }
    Window block;
    GDALGetBlockSize(band, &block.columns, &block.rows);
    std::vector<float> samples(block.size());
    SparseHeights heights(grid.whole());
    const Window blocks{0, 0, (stored.columns - 1) / block.columns + 1, (stored.rows - 1) / block.rows + 1};
    std::vector<bool> seen(blocks.size());
    const auto read_block = [&](int across, int down) {
        if (seen[blocks.slot(across, down)]) {
            return;
        }
        seen[blocks.slot(across, down)] = true;
        const std::string item = fmt::format("BLOCK_OFFSET_{}_{}", across, down);
        const bool present = GDALGetMetadataItem(band, item.c_str(), "TIFF") != nullptr;
        if ((present && GDALReadBlock(band, across, down, samples.data()) != CE_None) || gdal.failed()) {
            refuse(file, fmt::format("is cut short or damaged{}. Bake again.", gdal.reason()));
        }
        block.column = across * block.columns;
        block.row = down * block.rows;
        for_each_tile_part(present ? block : Window{}, stored, [&](Window part) {
            for (int row = part.row; row < part.end_row(); ++row) {
                const auto line = std::span(samples).subspan(block.slot(part.column, row), part.size() / part.rows);
                if (std::ranges::any_of(line, [](float height) { return !std::isnan(height); })) {
                    std::ranges::copy(line, row_in(heights, part, row).begin());
                }
            }
        });
    };
    for (const Window asked : parts) {
        if (const Window part = asked.clipped(stored); !part.empty()) {
            const int across = part.column / block.columns;
            const int down = part.row / block.rows;
            for_each_sample({across, down, (part.end_column() - 1) / block.columns + 1 - across,
                             (part.end_row() - 1) / block.rows + 1 - down},
                            read_block);
        }
    }
    return heights;
}

} // namespace headwater
