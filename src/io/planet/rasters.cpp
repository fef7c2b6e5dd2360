// The raster that a planet is made from, and the strips that it is written to.
#include <fmt/core.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>

#include "core/angles.hpp"
#include "headwater/identity.hpp"
#include "io/crs.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/planet/files.hpp"
#include "io/png.hpp"
#include "io/terrain/height_reader.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view warp_to_globe = "Give a raster of the whole planet on a grid of longitudes and latitudes.";

/// An image with no georeferencing starts at 180° W and 90° N, and has its edges or its outer samples there.
GeoTransform plain_globe(const fs::path& file, const RasterHeader& header) {
    if (header.columns == 2 * header.rows) {
        return {-180, 180.0 / header.rows, 0, 90, 0, -180.0 / header.rows};
    }
    if (header.columns != 2 * header.rows - 1) {
        refuse(file,
               fmt::format("has {} x {} samples and no georeferencing. An equirectangular image of a whole planet "
                           "is twice as wide as it is high.",
                           header.columns, header.rows));
    }
    const double step = 180.0 / (header.rows - 1);
    return {-180 - step / 2, step, 0, 90 + step / 2, 0, -step};
}

/// An equirectangular projection's metres, as degrees.
GeoTransform unprojected(const fs::path& file, const GeoTransform& metres, const std::string& crs) {
    const GdalScope gdal;
    const std::unique_ptr<void, decltype(&OSRRelease)> system(OSRNewSpatialReference(crs.c_str()), OSRRelease);
    const char* projection = OSRGetAttrValue(system.get(), "PROJECTION", 0);
    if (projection == nullptr || std::string_view(projection) != SRS_PT_EQUIRECTANGULAR) {
        refuse(file, fmt::format("is not equirectangular. {}", warp_to_globe));
    }
    const auto parameter = [&](const char* name) { return OSRGetProjParm(system.get(), name, 0, nullptr); };
    const double north =
        180 / std::numbers::pi * OSRGetLinearUnits(system.get(), nullptr) / OSRGetSemiMajor(system.get(), nullptr);
    const double east = north / cosine_of_turns(parameter(SRS_PP_STANDARD_PARALLEL_1) / 360);
    return {parameter(SRS_PP_CENTRAL_MERIDIAN) + (metres[0] - parameter(SRS_PP_FALSE_EASTING)) * east,
            metres[1] * east,
            metres[2],
            parameter(SRS_PP_LATITUDE_OF_ORIGIN) + (metres[3] - parameter(SRS_PP_FALSE_NORTHING)) * north,
            metres[4],
            metres[5] * north};
}

/// Without its heights.
GlobeRaster placed_globe(const fs::path& file, const RasterHeader& header) {
    if (header.rows < 2) {
        refuse(file, fmt::format("has only one row. {}", warp_to_globe));
    }
    GeoTransform degrees = header.transform ? *header.transform : plain_globe(file, header);
    if (!header.crs.empty() && !facts_of(header.crs).geographic) {
        degrees = unprojected(file, degrees, header.crs);
    }
    if (degrees[2] != 0 || degrees[4] != 0) {
        refuse(file, fmt::format("is rotated. {}", warp_to_globe));
    }
    const Vec2 step{degrees[1], degrees[5]};
    Box covered;
    covered.include({degrees[0], degrees[3]});
    covered.include({degrees[0] + header.columns * step.x, degrees[3] + header.rows * step.y});
    const auto at_pole = [&](double edge) { return std::abs(edge - 90) <= 0.51 * std::abs(step.y); };
    const double width = covered.high.x - covered.low.x;
    if (!(width >= 360 - 0.49 * std::abs(step.x) && width < 720 && at_pole(covered.high.y) &&
          at_pole(-covered.low.y))) {
        refuse(file,
               fmt::format("covers longitudes {:g} to {:g} and latitudes {:g} to {:g}, which is not the globe. {} "
                           "For a part of one, use [terrain].",
                           covered.low.x, covered.high.x, covered.low.y, covered.high.y, warp_to_globe));
    }
    return {header.columns, header.rows, Vec2{degrees[0], degrees[3]} + step / 2, step};
}

[[noreturn]] void refuse_unscaled(const fs::path& file) {
    refuse(file, "holds shades, not metres. Set file_range = [low, high] under [planet] to the heights of its format's "
                 "lowest and highest value, with the sea at 0.");
}

/// The faces side by side, with the high byte first.
std::vector<std::uint8_t> strip_line(const Strip& strip, int bits, int row) {
    std::vector<std::uint8_t> bytes;
    bytes.reserve(static_cast<std::size_t>(cube_faces) * strip.size * bits / 8);
    for (int face = 0; face < cube_faces; ++face) {
        const Node first = CubeGrid(strip.size).node_of({face, 0, row});
        for (const std::uint16_t value : std::span(strip.values).subspan(first, strip.size)) {
            if (bits == 16) {
                bytes.push_back(static_cast<std::uint8_t>(value >> 8U));
            }
            bytes.push_back(static_cast<std::uint8_t>(value));
        }
    }
    return bytes;
}

} // namespace

GlobeRaster read_globe(const fs::path& file, std::optional<std::array<double, 2>> range, std::vector<fs::path>& files,
                       const Context& context) {
    const TerrainFile source{.file = file, .height_range = range};
    const RasterHeader header = open_stored_raster(source, {})->header();
    GlobeRaster globe = placed_globe(file, header);
    if (header.shades && !range) {
        refuse_unscaled(file);
    }
    files.insert(files.end(), header.files.begin(), header.files.end());
    const Window whole{0, 0, globe.columns, globe.rows};
    globe.heights.resize(whole.size());
    // The notices of a read are about holes and unscaled values, which are refused here.
    HeightReader(source, context)
        .read(whole, globe.heights, {.on_progress = context.on_progress, .cancel = context.cancel});
    const auto is_hole = [](float height) { return std::isnan(height); };
    if (const auto hole = std::ranges::find_if(globe.heights, is_hole); hole != globe.heights.end()) {
        const auto [row, column] = std::div(hole - globe.heights.begin(), std::ptrdiff_t{globe.columns});
        refuse(file, fmt::format("has NoData in {} of its samples, the first at latitude {:.2f}, longitude {:.2f}. A "
                                 "planet needs a height everywhere: fill them, with 0 where they are sea.",
                                 std::ranges::count_if(globe.heights, is_hole),
                                 globe.first.y + static_cast<double>(row) * globe.step.y,
                                 globe.first.x + static_cast<double>(column) * globe.step.x));
    }
    if (!range && !header.range.whole_numbers && spans_unit_range(globe.heights)) {
        refuse_unscaled(file);
    }
    return globe;
}

std::uint64_t planet_stamp_in(const fs::path& file) {
    std::string start(128, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    const std::size_t at = start.find(planet_stamp);
    return at == std::string::npos ? 0 : id_from_text(start.substr(at + planet_stamp.size(), 16)).value_or(0);
}

std::string strip_png(const Strip& strip, int bits, std::uint64_t world) {
    const auto paint = [&](Window run, std::span<std::uint8_t> bytes) {
        std::ranges::copy(strip_line(strip, bits, run.row), bytes.begin());
    };
    return png_file({cube_faces * strip.size, strip.size, PngColour::grey, bits}, paint,
                    fmt::format("{}{}", planet_stamp, id_text(world)));
}

std::string strip_pgm(const Strip& strip, int bits, std::uint64_t world) {
    std::string file = fmt::format("P5\n# {}{}\n{} {}\n{}\n", planet_stamp, id_text(world), cube_faces * strip.size,
                                   strip.size, (1 << bits) - 1);
    file.reserve(file.size() + strip.values.size() * bits / 8);
    for (int row = 0; row < strip.size; ++row) {
        const std::vector<std::uint8_t> line = strip_line(strip, bits, row);
        file.append(line.begin(), line.end());
    }
    return file;
}

Strip read_strip(const fs::path& file, const PlanetSettings& settings) {
    const GdalScope gdal;
    require_readable(file);
    const Dataset dataset = open_raster(file);
    const int size = settings.face_size;
    GDALRasterBandH band = GDALGetRasterCount(dataset.get()) == 1 ? GDALGetRasterBand(dataset.get(), 1) : nullptr;
    if (band == nullptr || GDALGetRasterBandXSize(band) != cube_faces * size || GDALGetRasterBandYSize(band) != size ||
        GDALGetDataTypeSizeBits(GDALGetRasterDataType(band)) != settings.bits) {
        refuse(file, fmt::format("is not the {} x {} grey image of {} bits that {} describes. {}.", cube_faces * size,
                                 size, settings.bits, planet_files::record, restore_or_bake));
    }
    const CubeGrid grid(size);
    Strip strip{size, std::vector<std::uint16_t>(grid.count())};
    for (int line = 0; line < cube_faces * size; ++line) {
        const CubeGrid::Cell first{line % cube_faces, 0, line / cube_faces};
        if (GDALRasterIO(band, GF_Read, first.face * size, first.row, size, 1, &strip.values[grid.node_of(first)], size,
                         1, GDT_UInt16, 0, 0) != CE_None) {
            refuse_damaged(file, gdal.reason());
        }
    }
    return strip;
}

} // namespace headwater
