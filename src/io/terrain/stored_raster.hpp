#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "headwater/recipe.hpp"

namespace headwater {

/// GDAL's six numbers, from (column, row) at a cell's corner to the file's own coordinates.
using GeoTransform = std::array<double, 6>;

/// The values that a sample type can hold; 0 to 1 for floats.
struct SampleRange {
    double lowest = 0;
    double highest = 1;
    bool whole_numbers = false;

    [[nodiscard]] static constexpr SampleRange of_bits(int bits, bool is_signed = false) {
        const auto count = static_cast<double>(std::uint64_t{1} << static_cast<unsigned>(bits - 1)) * 2;
        return is_signed ? SampleRange{-count / 2, count / 2 - 1, true} : SampleRange{0, count - 1, true};
    }
};

/// What a heightmap file says about itself.
struct RasterHeader {
    std::string format; ///< "raw", "EXR", "ter", or the name of GDAL's driver.
    int columns = 0;
    int rows = 0;
    int block_rows = 1; ///< Reading is fastest in multiples of this.
    SampleRange range;
    bool shades = false;                ///< The values are shades of grey, not lengths.
    std::optional<double> value_at_top; ///< The value that the top of a `height_range` means, if not the highest.
    /// Of shades. An 8-bit image then has a metre a level, and the same picture in 16 bits has the same heights.
    std::array<double, 2> usual_range{0, 255};
    bool coloured = false;        ///< Green and blue follow the heights, which are red.
    bool transparency = false;    ///< Transparent pixels are read as NoData.
    std::optional<double> nodata; ///< A value that means no height.
    double scale = 1;
    double offset = 0;
    std::string unit;
    std::optional<GeoTransform> transform;
    std::string crs; ///< WKT, or empty.
    std::vector<std::filesystem::path> files;
};

/// One value for each sample of a file, as stored and in the file's row order.
class StoredRaster {
  public:
    StoredRaster() = default;
    StoredRaster(const StoredRaster&) = delete;
    StoredRaster(StoredRaster&&) = delete;
    StoredRaster& operator=(const StoredRaster&) = delete;
    StoredRaster& operator=(StoredRaster&&) = delete;
    virtual ~StoredRaster() = default;

    [[nodiscard]] virtual const RasterHeader& header() const = 0;
    /// Masked samples become NaN; `header().nodata` is left to the caller. One thread at a time.
    virtual void read(Window window, std::span<float> values) = 0;
};

/// Chooses the reader, and refuses a file past the size limit.
[[nodiscard]] std::unique_ptr<StoredRaster> open_stored_raster(const TerrainFile& settings, const Context& context);

[[nodiscard]] std::unique_ptr<StoredRaster> open_gdal_raster(const TerrainFile& settings, const Context& context);
[[nodiscard]] std::unique_ptr<StoredRaster> open_exr_raster(const TerrainFile& settings);
[[nodiscard]] std::unique_ptr<StoredRaster> open_raw_raster(const TerrainFile& settings);

/// Refuses a pixel that is neither grey nor purely red, the channel that engines keep heights in.
void require_grey(const std::filesystem::path& file, std::array<float, 3> colour, SampleRange range);

} // namespace headwater
