#include "io/terrain/stored_raster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ground/size_limit.hpp"
#include "io/input_file.hpp"
#include "io/terrain/ter_file.hpp"

namespace headwater {
namespace {

bool is_headerless(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    const bool raw = extension == ".raw" || extension == ".r8" || extension == ".r16" || extension == ".r32";
    // GDAL reads raw samples that have an ENVI or ESRI header beside them.
    std::error_code ignored;
    return raw && !exists(std::filesystem::path(file).replace_extension(".hdr"), ignored) &&
           !exists(std::filesystem::path(file).concat(".hdr"), ignored);
}

std::unique_ptr<StoredRaster> open_by_format(const TerrainFile& settings, const Context& context) {
    if (is_headerless(settings.file)) {
        return open_raw_raster(settings);
    }
    if (settings.samples || settings.byte_order) {
        refuse(settings.file, "`samples` and `byte_order` are for headerless .raw, .r8, .r16 and .r32 files. Remove "
                              "them, or give the file one of those extensions.");
    }
    if (is_ter_file(settings.file)) {
        return open_ter_raster(settings.file);
    }
    return extension_of(settings.file) == ".exr" ? open_exr_raster(settings) : open_gdal_raster(settings, context);
}

} // namespace

std::unique_ptr<StoredRaster> open_stored_raster(const TerrainFile& settings, const Context& context) {
    require_readable(settings.file);
    auto raster = open_by_format(settings, context);
    check_map_size(raster->header().columns, raster->header().rows, settings.file.string(),
                   "Crop it, or save it with larger cells.");
    return raster;
}

void require_grey(const std::filesystem::path& file, std::array<float, 3> colour, SampleRange range) {
    const auto [red, green, blue] = colour;
    // Dithering and lossy compression tint a grey by a level or two.
    constexpr double tint = 0.01;
    const double allowed = tint * std::max<double>(range.highest, std::abs(red));
    if ((std::abs(green - red) > allowed || std::abs(blue - red) > allowed) && (green != 0 || blue != 0)) {
        refuse(file, fmt::format("is a colour picture, not a heightmap: a pixel has red {:g}, green {:g} and blue "
                                 "{:g}. Export the heights as a grey image or a GeoTIFF.",
                                 red, green, blue));
    }
}

} // namespace headwater
