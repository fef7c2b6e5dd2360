#pragma once

#include <cpl_string.h>
#include <gmock/gmock.h>
#include <ogr_srs_api.h>

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "headwater/sparse_grid.hpp"
#include "io/crs.hpp"
#include "io/gdal_access.hpp"
#include "io/terrain_file.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace headwater::test {

/// A raster to be saved by GDAL.
struct Raster {
    int columns = 4;
    int rows = 3;
    int bands = 1;
    GDALDataType type = GDT_Float32;
    std::function<double(int column, int row, int band)> value = [](int column, int row, int) {
        return column + 10 * row;
    };
    std::optional<std::array<double, 6>> transform;
    const char* crs = nullptr;
    std::optional<double> nodata;
    std::function<void(GDALRasterBandH)> adjust;
    const char* options = "";

    std::filesystem::path save(const std::filesystem::path& file, const char* driver = "GTiff") const {
        const GdalScope gdal;
        const Dataset memory(GDALCreate(GDALGetDriverByName("MEM"), "", columns, rows, bands, type, nullptr));
        for (int band = 1; band <= bands; ++band) {
            std::vector<double> values;
            for_each_sample({0, 0, columns, rows}, [&](int c, int r) { values.push_back(value(c, r, band)); });
            static_cast<void>(GDALRasterIO(GDALGetRasterBand(memory.get(), band), GF_Write, 0, 0, columns, rows,
                                           values.data(), columns, rows, GDT_Float64, 0, 0) == CE_None);
        }
        if (auto numbers = transform) {
            GDALSetGeoTransform(memory.get(), numbers->data());
        }
        if (crs != nullptr) {
            GDALSetProjection(memory.get(), wkt_for(crs).c_str());
        }
        if (nodata) {
            GDALSetRasterNoDataValue(GDALGetRasterBand(memory.get(), 1), *nodata);
        }
        if (adjust) {
            adjust(GDALGetRasterBand(memory.get(), 1));
        }
        const CPLStringList list(CSLTokenizeString(options));
        GDALClose(GDALCreateCopy(GDALGetDriverByName(driver), gdal_path(file).c_str(), memory.get(), 0, list.List(),
                                 nullptr, nullptr));
        return file;
    }

    static std::string wkt_for(const char* name) {
        OGRSpatialReferenceH system = OSRNewSpatialReference(nullptr);
        OSRSetFromUserInput(system, name);
        std::string wkt = wkt_of(system);
        OSRRelease(system);
        return wkt;
    }
};

/// Opens terrain files in a scratch folder, and keeps the notices.
class TerrainFiles : public testing::Test {
  public:
    Scratch folder;
    std::string notices;
    Context context{.on_notice = [this](const std::string& text) { notices += text + "\n"; }};

    [[nodiscard]] Heightmap read(const TerrainFile& settings) const {
        const auto terrain = open_terrain(settings, context);
        return terrain->read(terrain->grid().whole(), context);
    }
    [[nodiscard]] std::string refusal_of(const TerrainFile& settings) const {
        return refusal([&] { return read(settings); });
    }
};

} // namespace headwater::test
