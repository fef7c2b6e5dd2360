#include <gdal.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "io/engines/height_files.hpp"
#include "io/gdal_access.hpp"
#include "io/terrain_file.hpp"
#include "io/whole_file.hpp"
#include "jobs.hpp"

namespace headwater::bench {
namespace {

void move_samples(const Dataset& dataset, GDALRWFlag way, Window window, std::vector<std::uint16_t>& values) {
    if (GDALRasterIO(GDALGetRasterBand(dataset.get(), 1), way, 0, 0, window.columns, window.rows, values.data(),
                     window.columns, window.rows, GDT_UInt16, 0, 0) != CE_None) {
        throw std::runtime_error("GDAL could not move the samples");
    }
}

} // namespace

nlohmann::json time_png(const std::filesystem::path& folder) {
    const auto terrain = open_terrain({.file = folder / "map.tif"});
    const Window window = terrain->grid().whole();
    const Heightmap map = terrain->read(window, {});
    const auto range = std::ranges::minmax(map.samples());
    std::vector<std::uint16_t> values(window.size());
    std::ranges::transform(map.samples(), values.begin(), [&](float height) {
        return static_cast<std::uint16_t>((height - range.min) / (range.max - range.min) * 65535);
    });

    const GdalScope gdal;
    const Dataset in_memory(
        GDALCreate(GDALGetDriverByName("MEM"), "", window.columns, window.rows, 1, GDT_UInt16, nullptr));
    move_samples(in_memory, GF_Write, window, values);
    const std::filesystem::path ours = folder / "headwater.png";
    const std::filesystem::path theirs = folder / "gdal.png";
    const double our_seconds = seconds_for([&] { replace_file(ours, grey16_png(values, window)); });
    const double their_seconds = seconds_for([&] {
        const Dataset written(GDALCreateCopy(GDALGetDriverByName("PNG"), gdal_path(theirs).c_str(), in_memory.get(), 0,
                                             nullptr, nullptr, nullptr));
    });
    std::vector<std::uint16_t> found(window.size());
    move_samples(open_raster(ours), GF_Read, window, found);
    if (found != values) {
        throw std::runtime_error("GDAL reads other values from our PNG than went in");
    }
    return {{"seconds", our_seconds},
            {"bytes", file_size(ours)},
            {"gdal_seconds", their_seconds},
            {"gdal_bytes", file_size(theirs)}};
}

} // namespace headwater::bench
