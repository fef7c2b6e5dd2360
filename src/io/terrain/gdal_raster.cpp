#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <string_view>

#include "ground/size_limit.hpp"
#include "io/crs.hpp"
#include "io/disks/sealed.hpp"
#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/terrain/stored_raster.hpp"

namespace headwater {
namespace {

constexpr std::array picture_drivers =
    std::to_array<std::string_view>({"BIGGIF", "BMP", "GIF", "JPEG", "PNG", "PNM", "TGA", "WEBP"});

std::string_view structure_of(GDALRasterBandH band, const char* item) {
    const char* text = GDALGetMetadataItem(band, item, "IMAGE_STRUCTURE");
    return text != nullptr ? text : "";
}

SampleRange range_of(GDALRasterBandH band) {
    const GDALDataType type = GDALGetRasterDataType(band);
    if (GDALDataTypeIsFloating(type) != 0) {
        return {};
    }
    if (GDALGetRasterColorTable(band) != nullptr) {
        return SampleRange::of_bits(8);
    }
    const std::string bits(structure_of(band, "NBITS"));
    const int full = GDALGetDataTypeSizeBits(type);
    return SampleRange::of_bits(bits.empty() ? full : std::clamp(static_cast<int>(CPLAtof(bits.c_str())), 1, full),
                                GDALDataTypeIsSigned(type) != 0 || structure_of(band, "PIXELTYPE") == "SIGNEDBYTE");
}

bool starts_with_nan(const std::filesystem::path& grid) {
    std::string start(1024, '\0');
    std::ifstream(grid, std::ios::binary).read(start.data(), std::ssize(start));
    return lower_case(start).find("\nnan") != std::string::npos;
}

class GdalRaster final : public StoredRaster {
  public:
    GdalRaster(const TerrainFile& settings, const Context& context)
        : file_(settings.file), sealed_(settings.sealed ? std::make_unique<SealedRaster>(file_) : nullptr),
          dataset_(sealed_ ? sealed_->open() : open_raster(file_)), swapped_(is_read_swapped(file_)) {
        const int bands = GDALGetRasterCount(dataset_.get());
        if (bands == 0) {
            refuse(file_, "holds several rasters or none. Save the one with the heights as a GeoTIFF.");
        }
        if (GDALDataTypeIsComplex(GDALGetRasterDataType(band(1))) != 0) {
            refuse(file_, "holds complex numbers, not heights. Choose an elevation model.");
        }
        const std::string_view driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset_.get()));
        header_.format = driver;
        const bool picture = std::ranges::count(picture_drivers, driver) > 0;
        header_.coloured = bands >= 3 && (picture || GDALGetRasterColorInterpretation(band(2)) == GCI_GreenBand);
        if (bands > 1 && !picture && !header_.coloured && GDALGetRasterColorInterpretation(band(2)) != GCI_AlphaBand) {
            context.notice(fmt::format("{} has {} bands; the first is taken as the heights.", file_.string(), bands));
        }
        describe_place();
        require_believable_blocks();
        describe_values(picture);
        describe_holes(picture, settings.nodata.has_value());
    }

    [[nodiscard]] const RasterHeader& header() const override { return header_; }

    void read(Window window, std::span<float> values) override {
        read_band(band(1), window, values);
        if (masked_) {
            std::ranges::transform(values, mask_in(window), values.begin(),
                                   [](float value, float opacity) { return opacity == 0 ? no_data : value; });
        }
        if (header_.coloured) {
            check_colours(window, values);
        } else if (GDALGetRasterColorTable(band(1)) != nullptr) {
            look_up_palette(values);
        } else if (structure_of(band(1), "PIXELTYPE") == "SIGNEDBYTE") {
            // Before version 3.7, GDAL hands signed bytes over as unsigned ones.
            std::ranges::transform(values, values.begin(),
                                   [](float value) { return value > 127 ? value - 256 : value; });
        }
        // GDAL would otherwise keep a second copy of the map in its cache.
        for (int number = 1; number <= GDALGetRasterCount(dataset_.get()); ++number) {
            GDALFlushRasterCache(band(number));
        }
    }

  private:
    [[nodiscard]] GDALRasterBandH band(int number) const { return GDALGetRasterBand(dataset_.get(), number); }

    void describe_place() {
        header_.columns = GDALGetRasterXSize(dataset_.get());
        header_.rows = GDALGetRasterYSize(dataset_.get());
        int block_columns = 0;
        GDALGetBlockSize(band(1), &block_columns, &header_.block_rows);
        // Some drivers report the identity for a file that has no georeferencing.
        if (GeoTransform transform{}; GDALGetGeoTransform(dataset_.get(), transform.data()) == CE_None &&
                                      transform != GeoTransform{0, 1, 0, 0, 0, 1}) {
            header_.transform = transform;
            header_.crs = wkt_of(GDALGetSpatialRef(dataset_.get()));
        }
        const CPLStringList files(GDALGetFileList(dataset_.get()));
        for (int i = 0; i < files.size(); ++i) {
            header_.files.emplace_back(files[i]);
        }
    }

    /// GDAL fills a whole block's memory before it finds that the file has nothing to put there.
    void require_believable_blocks() const {
        constexpr double harmless_bytes = 100e6;
        constexpr double best_compression = 2000;
        int columns = 0;
        int rows = 0;
        GDALGetBlockSize(band(1), &columns, &rows);
        const double bytes = 1.0 * columns * rows * GDALGetRasterCount(dataset_.get()) *
                             GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band(1)));
        if (bytes <= harmless_bytes) {
            return;
        }
        check_map_size(header_.columns, header_.rows, file_.string(), "Crop it, or save it with larger cells.");
        if (is_regular_file(file_) && bytes > best_compression * static_cast<double>(file_size(file_))) {
            refuse(file_,
                   fmt::format("claims a strip or tile of {:.0f} MB, but is only {} bytes long. Copy it again, or "
                               "save it in smaller tiles.",
                               bytes / 1e6, file_size(file_)));
        }
    }

    void describe_values(bool picture) {
        header_.range = range_of(band(1));
        header_.scale = GDALGetRasterScale(band(1), nullptr);
        header_.offset = GDALGetRasterOffset(band(1), nullptr);
        header_.unit = GDALGetRasterUnitType(band(1));
        const bool says_nothing = header_.scale == 1 && header_.offset == 0 && header_.unit.empty();
        header_.shades =
            says_nothing && header_.range.whole_numbers && header_.range.lowest == 0 && (picture || !header_.transform);
    }

    void describe_holes(bool picture, bool nodata_is_set) {
        const int flags = GDALGetMaskFlags(band(1));
        const bool palette = GDALGetRasterColorTable(band(1)) != nullptr;
        const bool by_transparency = picture || palette || (flags & GMF_ALPHA) != 0;
        header_.transparency = by_transparency && !nodata_is_set && (palette || flags != GMF_ALL_VALID);
        if (by_transparency) {
            masked_ = header_.transparency && flags != GMF_ALL_VALID;
            return;
        }
        masked_ = (flags & GMF_PER_DATASET) != 0;
        int declared = 0;
        if (const double nodata = GDALGetRasterNoDataValue(band(1), &declared); declared != 0) {
            header_.nodata = nodata;
        }
    }

    void read_band(GDALRasterBandH source, Window window, std::span<float> values) const {
        const GdalScope gdal;
        if (GDALRasterIO(source, GF_Read, window.column, window.row, window.columns, window.rows, values.data(),
                         window.columns, window.rows, GDT_Float32, 0, 0) != CE_None ||
            gdal.failed()) {
            if (header_.format == "AAIGrid" && starts_with_nan(file_)) {
                refuse(file_, "its first value is nan, which this GDAL takes for a line of the header. Put a space "
                              "before that value.");
            }
            refuse_damaged(file_, gdal.reason());
        }
        if (swapped_) {
            for (float& value : values) {
                value = std::rotl(static_cast<std::uint16_t>(value), 8);
            }
        }
    }

    /// 0 where a sample is masked.
    [[nodiscard]] std::vector<float> mask_in(Window window) const {
        std::vector<float> mask(window.size());
        if (!swapped_ || (GDALGetMaskFlags(band(1)) & GMF_NODATA) == 0) {
            read_band(GDALGetMaskBand(band(1)), window, mask);
            return mask;
        }
        // GDAL would look for the colour key among the swapped samples.
        std::vector<float> values(window.size());
        for (int number = 1; number <= GDALGetRasterCount(dataset_.get()); ++number) {
            read_band(band(number), window, values);
            const double key = GDALGetRasterNoDataValue(band(number), nullptr);
            std::ranges::transform(values, mask, mask.begin(),
                                   [key](float value, float opacity) { return value == key ? opacity : 1.0F; });
        }
        return mask;
    }

    void check_colours(Window window, std::span<const float> red) const {
        std::vector<float> green(red.size());
        std::vector<float> blue(red.size());
        read_band(band(2), window, green);
        read_band(band(3), window, blue);
        for (std::size_t i = 0; i < red.size(); ++i) {
            require_grey(file_, {red[i], green[i], blue[i]}, header_.range);
        }
    }

    void look_up_palette(std::span<float> values) const {
        GDALColorTableH palette = GDALGetRasterColorTable(band(1));
        for (float& value : values) {
            if (std::isnan(value)) {
                continue;
            }
            const GDALColorEntry* entry = GDALGetColorEntry(palette, static_cast<int>(value));
            if (entry == nullptr) {
                refuse_damaged(file_, " (a pixel is not in its palette)");
            }
            value = header_.transparency && entry->c4 == 0 ? no_data : static_cast<float>(entry->c1);
            require_grey(file_, {value, static_cast<float>(entry->c2), static_cast<float>(entry->c3)}, header_.range);
        }
    }

    std::filesystem::path file_;
    std::unique_ptr<SealedRaster> sealed_;
    Dataset dataset_;
    bool swapped_;
    RasterHeader header_;
    bool masked_ = false;
};

} // namespace

std::unique_ptr<StoredRaster> open_gdal_raster(const TerrainFile& settings, const Context& context) {
    const GdalScope gdal;
    return std::make_unique<GdalRaster>(settings, context);
}

} // namespace headwater
