#pragma once

#include <fmt/core.h>

#include "cli/program.hpp"
#include "headwater/terraform.hpp"
#include "support/rasters.hpp"

namespace headwater::test {

namespace fs = std::filesystem;
using Values = std::vector<double>;

inline constexpr int map_side = 80;
inline constexpr Window whole_map{0, 0, map_side, map_side};
inline constexpr std::array<double, 6> plain_place{-0.5, 1, 0, map_side - 0.5, 0, -1};
inline constexpr EditMode do_it = EditMode::apply;

inline double hilly(int column, int row, int /*band*/ = 1) {
    return 150 + 0.4 * column + 9 * std::sin(column * 0.21) * std::cos(row * 0.17);
}
inline double hilly_16(int column, int row, int /*band*/) { return std::round(200 * hilly(column, row)); }

inline Riverbed straight_bed(const std::string& name, Vec2 from, Vec2 to, double depth = 3) {
    return {name, {{{from}, {to}}, ""}, {.width = 12, .depth = depth}};
}
inline const Riverbed east_bed = straight_bed("east", {-20, 40}, {100, 40});
inline const Riverbed north_bed = straight_bed("north", {40, -20}, {40, 100}, 5);

inline Values band_of(GDALRasterBandH band) {
    const Window all{0, 0, GDALGetRasterBandXSize(band), GDALGetRasterBandYSize(band)};
    Values values(all.size());
    EXPECT_EQ(GDALRasterIO(band, GF_Read, 0, 0, all.columns, all.rows, values.data(), all.columns, all.rows,
                           GDT_Float64, 0, 0),
              CE_None);
    return values;
}

/// Every band as GDAL reads it, or the 16-bit samples of an r16 file.
inline Values values_of(const fs::path& file) {
    Values values;
    if (file.extension() == ".r16") {
        const std::string bytes = bytes_of(file);
        for (std::size_t i = 0; i < bytes.size(); i += 2) {
            values.push_back(static_cast<unsigned char>(bytes[i]) + 256 * static_cast<unsigned char>(bytes[i + 1]));
        }
        return values;
    }
    const GdalScope gdal;
    const Dataset dataset = open_raster(file);
    for (int band = 1; band <= GDALGetRasterCount(dataset.get()); ++band) {
        std::ranges::copy(band_of(GDALGetRasterBand(dataset.get(), band)), std::back_inserter(values));
    }
    return values;
}

inline std::string r16_of(const Values& values) {
    std::string bytes;
    for (const double value : values) {
        bytes += {static_cast<char>(static_cast<int>(value) % 256), static_cast<char>(static_cast<int>(value) / 256)};
    }
    return bytes;
}

/// What GDAL says of a file, but for its samples.
inline std::string description_of(const fs::path& file) {
    const GdalScope gdal;
    const Dataset dataset = open_raster(file);
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    std::array<double, 6> place{};
    GDALGetGeoTransform(dataset.get(), place.data());
    std::array<int, 2> block{};
    GDALGetBlockSize(band, block.data(), &block[1]);
    std::string text = fmt::format(
        "{} {} {} {} {} {} {} {} {} {}", GDALGetRasterCount(dataset.get()),
        GDALGetDataTypeName(GDALGetRasterDataType(band)), testing::PrintToString(place), testing::PrintToString(block),
        GDALGetProjectionRef(dataset.get()), GDALGetRasterNoDataValue(band, nullptr), GDALGetRasterScale(band, nullptr),
        GDALGetRasterOffset(band, nullptr), GDALGetRasterUnitType(band), GDALGetOverviewCount(band));
    for (GDALMajorObjectH object : {dataset.get(), band}) {
        for (const char* domain : {"", "IMAGE_STRUCTURE"}) {
            const CPLStringList items(static_cast<CSLConstList>(GDALGetMetadata(object, domain)));
            for (int i = 0; i < items.size(); ++i) {
                text += fmt::format(" {}", items[i]);
            }
        }
    }
    return text;
}

struct Terraform : TerrainFiles {
    /// A 16-bit map in steps of 5 mm, saved afresh as an editor would.
    TerrainFile save(const std::string& name, const Values& values) {
        const Raster raster{.columns = map_side,
                            .rows = map_side,
                            .type = GDT_UInt16,
                            .value = [&](int c, int r, int) { return values[whole_map.slot(c, r)]; },
                            .options =
                                name == "packed.tif" ? "COMPRESS=DEFLATE TILED=YES BLOCKXSIZE=32 BLOCKYSIZE=32" : ""};
        const fs::path file = name.ends_with(".r16")
                                  ? folder.write(name, r16_of(values))
                                  : raster.save(folder / name, name.ends_with(".png") ? "PNG" : "GTiff");
        return {.file = file, .cell_size = 1, .height_range = {{0, 327.675}}};
    }
    /// The original with these beds and no other.
    Values with_only(const std::vector<Riverbed>& beds) {
        const TerrainFile map = save(fmt::format("only-{}.r16", ++copies), original);
        for (const Riverbed& bed : beds) {
            terraform(map, bed, do_it);
        }
        return values_of(map.file);
    }
    /// Terraforms and reverts, and expects the closed form and then the original, with nothing else changed.
    void round_trip(const TerrainFile& map, double tolerance) {
        SCOPED_TRACE(map.file.filename().string());
        const Values stored = values_of(map.file);
        const std::string description = description_of(map.file);
        const Contents files = contents_of(folder.path());
        const Heightmap before = read(map);
        terraform(map, east_bed, do_it);
        const Heightmap after = read(map);
        double worst = 0;
        for_each_sample(before.window(), [&](int c, int r) {
            const double t = std::min(1.0, std::abs(map_side - 1 - r - 40) / 6.0);
            ASSERT_EQ(std::isnan(before.at(c, r)), std::isnan(after.at(c, r)));
            ASSERT_FALSE(after.at(c, r) > before.at(c, r) || (t == 1 && after.at(c, r) < before.at(c, r)));
            worst = std::max(worst, std::abs(before.at(c, r) - after.at(c, r) - 3 * (1 - t * t)));
        });
        EXPECT_LE(worst, tolerance);
        EXPECT_EQ(description_of(map.file), description);
        revert({.file = map.file}, "east", do_it);
        EXPECT_TRUE(values_of(map.file) == stored);
        EXPECT_EQ(description_of(map.file), description);
        EXPECT_EQ(contents_of(folder.path()).size(), files.size());
        if (map.file.extension() == ".tif") {
            EXPECT_LE(file_size(map.file), files.at(map.file.filename()).size() + 128) << "it must not grow with use";
        }
    }

    Values original = [] {
        Values values;
        for_each_sample(whole_map, [&](int c, int r) { values.push_back(hilly_16(c, r, 1)); });
        return values;
    }();
    int copies = 0;
};

} // namespace headwater::test
