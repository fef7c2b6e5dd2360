#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <fstream>

#include "io/gdal_access.hpp"
#include "io/input_file.hpp"
#include "io/terraform/overviews.hpp"
#include "io/terraform/sample_file.hpp"
#include "io/terraform/tiff_gaps.hpp"

// The formats that GDAL can update. It works on a copy, and encodes only the blocks that change.
namespace headwater {
namespace {

namespace fs = std::filesystem;

constexpr std::array updatable_drivers =
    std::to_array<std::string_view>({"GTiff", "PNM", "ENVI", "EHdr", "SRTMHGT", "BMP"});
constexpr std::array lossless_compressions =
    std::to_array<std::string_view>({"", "LZW", "DEFLATE", "PACKBITS", "ZSTD", "LZMA"});

std::string structure_item(GDALMajorObjectH object, const char* item) {
    const char* text = GDALGetMetadataItem(object, item, "IMAGE_STRUCTURE");
    return text != nullptr ? text : "";
}

std::string bytes_at(std::ifstream& input, std::uint64_t offset, std::size_t count) {
    std::string bytes(count, '\0');
    input.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(count));
    return bytes;
}

void require_written(bool done, const GdalScope& gdal, const fs::path& file) {
    if (!done || gdal.failed()) {
        refuse(file, fmt::format("its edited copy cannot be written{}, so nothing was changed. Check that its folder "
                                 "has room for a second copy.",
                                 gdal.reason()));
    }
}

Dataset open_draft(const fs::path& draft, unsigned access, const char* option = nullptr) {
    const std::array<const char*, 2> options{option, nullptr};
    return Dataset(GDALOpenEx(gdal_path(draft).c_str(), GDAL_OF_RASTER | access, nullptr, options.data(), nullptr));
}

void refresh_overviews_of(GDALRasterBandH holder, GDALRasterBandH full, std::span<const SampleChange> changes) {
    for (int level = 0; level < GDALGetOverviewCount(holder); ++level) {
        refresh_overview(full, GDALGetOverview(holder, level), changes);
    }
}

class GdalSamples final : public PixelFile {
  public:
    GdalSamples(const fs::path& file, const RasterHeader& header)
        : PixelFile(file), driver_(header.format), dataset_(open_raster(file)),
          band_(GDALGetRasterBand(dataset_.get(), 1)), type_(GDALGetRasterDataType(band_)),
          cloud_optimised_(structure_item(dataset_.get(), "LAYOUT") == "COG"),
          overviews_inside_(GDALGetOverviewCount(band_) > 0 && !overview_file(header)) {
        require_updatable();
        format_ = {.range = header.range,
                   .channel_bytes = static_cast<std::size_t>(GDALGetDataTypeSizeBytes(type_)),
                   .channels = header.coloured ? 3U : 1U,
                   .big_endian = std::endian::native == std::endian::big};
        if (GDALColorTableH palette = GDALGetRasterColorTable(band_)) {
            format_.palette.resize(static_cast<std::size_t>(std::min(GDALGetColorEntryCount(palette), 256)));
            std::ranges::generate(format_.palette, [&, i = 0]() mutable {
                const GDALColorEntry& entry = *GDALGetColorEntry(palette, i++);
                return std::array<int, 4>{entry.c1, entry.c2, entry.c3, header.transparency ? entry.c4 : 255};
            });
        }
        const int flags = GDALGetMaskFlags(band_);
        masked_ = header.transparency ? flags != GMF_ALL_VALID : flags == GMF_PER_DATASET;
    }

    std::vector<StoredSample> read(Window window) override {
        const GdalScope gdal;
        const std::size_t size = format_.channels * format_.channel_bytes;
        std::string bytes(window.size() * size, '\0');
        std::vector<std::uint8_t> opacity(window.size(), 1);
        bool done = transfer(dataset_, GF_Read, window, bytes);
        if (masked_ && done) {
            done = GDALRasterIO(GDALGetMaskBand(band_), GF_Read, window.column, window.row, window.columns, window.rows,
                                opacity.data(), window.columns, window.rows, GDT_Byte, 0, 0) == CE_None;
        }
        if (!done || gdal.failed()) {
            refuse_damaged(file_, gdal.reason());
        }
        std::vector<StoredSample> samples(window.size());
        for (std::size_t i = 0; i < samples.size(); ++i) {
            samples[i] = sample_of(bytes.substr(i * size, size), opacity[i] == 0);
        }
        return samples;
    }

    std::optional<std::vector<BytePatch>> patches(std::span<const SampleChange> changes) override {
        const GdalScope gdal;
        if (driver_ != "GTiff" || cloud_optimised_ || GDALGetRasterCount(dataset_.get()) > 1 ||
            GDALGetOverviewCount(band_) > 0 || !structure_item(dataset_.get(), "COMPRESSION").empty() ||
            !structure_item(band_, "NBITS").empty()) {
            return std::nullopt;
        }
        std::ifstream input(file_, std::ios::binary);
        const bool swapped = (bytes_at(input, 0, 2) == "MM") != format_.big_endian;
        const auto in_file = [swapped](const std::string& bytes) {
            return swapped ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
        };
        Window block;
        GDALGetBlockSize(band_, &block.columns, &block.rows);
        std::vector<BytePatch> list;
        std::uint64_t start = 0;
        for (const SampleChange& change : changes) {
            if (start == 0 || !block.contains(change.column, change.row)) {
                start = move_to_block(block, change.column, change.row);
            }
            if (start == 0) {
                return std::nullopt;
            }
            add_patch(list, start + block.slot(change.column, change.row) * format_.channel_bytes,
                      in_file(change.before.bytes), in_file(change.after.bytes));
        }
        // TIFF has rare layouts that GDAL hides. In those, the bytes are not where they are expected.
        const bool found = std::ranges::all_of(list, [&](const BytePatch& patch) {
            return bytes_at(input, patch.offset, patch.before.size()) == patch.before;
        });
        return found ? std::optional(std::move(list)) : std::nullopt;
    }

    void save(std::span<const SampleChange> changes, const fs::path& draft) override {
        const GdalScope gdal;
        std::error_code failure;
        if (!fs::copy_file(file_, draft, failure)) {
            refuse(file_, fmt::format("cannot be copied for the edit ({}), so nothing was changed. Check that its "
                                      "folder has room for a second copy.",
                                      failure.message()));
        }
        require_written(write_changes(changes, draft), gdal, file_);
        if (cloud_optimised_) {
            require_written(restore_cloud_layout(draft), gdal, file_);
        } else if (driver_ == "GTiff") {
            require_written(close_tiff_gaps(file_, draft), gdal, file_);
        }
        // GDAL cannot report every failure to write, so the samples are read back.
        const Dataset written = open_draft(draft, GDAL_OF_READONLY);
        const auto is_written = [&](const SampleChange& change) {
            std::string bytes = change.before.bytes;
            return transfer(written, GF_Read, {change.column, change.row, 1, 1}, bytes) && bytes == change.after.bytes;
        };
        require_written(written && std::ranges::all_of(changes, is_written), gdal, file_);
    }

  private:
    void require_updatable() const {
        if (driver_ == "VRT") {
            refuse_to_edit(file_, "is a virtual raster, which holds no samples of its own");
        }
        if (std::ranges::count(updatable_drivers, driver_) == 0) {
            refuse_to_edit(file_, fmt::format("is in the format {}, which is lossy or has no safe writer", driver_));
        }
        if (!is_regular_file(file_) || extension_of(file_) == ".zip" || extension_of(file_) == ".gz") {
            refuse(file_, "is an archive, so it cannot be edited in place. Unpack it, and terraform the file inside.");
        }
        if (const std::string compression = structure_item(dataset_.get(), "COMPRESSION");
            std::ranges::count(lossless_compressions, compression) == 0) {
            refuse_to_edit(file_, fmt::format("has {} compression, which may change other samples too", compression));
        }
        if (GDALDataTypeIsFloating(type_) != 0 ? !structure_item(band_, "NBITS").empty()
                                               : GDALGetDataTypeSizeBits(type_) > 32) {
            refuse_to_edit(file_, "holds shortened floats or 64-bit integers");
        }
        if (driver_ == "BMP") {
            std::ifstream input(file_, std::ios::binary);
            const std::string depth_and_compression = bytes_at(input, 28, 3);
            using namespace std::string_view_literals;
            if (depth_and_compression != "\x08\0\0"sv && depth_and_compression != "\x18\0\0"sv) {
                refuse_to_edit(file_, "is a BMP that is compressed, or has neither 8 nor 24 bits a pixel");
            }
        }
    }

    bool transfer(const Dataset& dataset, GDALRWFlag way, Window window, std::string& bytes) const {
        const auto size = static_cast<int>(format_.channel_bytes);
        const auto bands = static_cast<int>(format_.channels);
        return GDALDatasetRasterIO(dataset.get(), way, window.column, window.row, window.columns, window.rows,
                                   bytes.data(), window.columns, window.rows, type_, bands, nullptr, size * bands, 0,
                                   size) == CE_None;
    }

    /// Returns where the block starts in the file, or 0 if a sparse file leaves it out.
    std::uint64_t move_to_block(Window& block, int column, int row) const {
        block.column = column - column % block.columns;
        block.row = row - row % block.rows;
        const std::string item = fmt::format("BLOCK_OFFSET_{}_{}", column / block.columns, row / block.rows);
        const char* offset = GDALGetMetadataItem(band_, item.c_str(), "TIFF");
        return offset != nullptr ? std::stoull(offset) : 0;
    }

    [[nodiscard]] bool write_changes(std::span<const SampleChange> changes, const fs::path& draft) const {
        const Dataset copy =
            open_draft(draft, GDAL_OF_UPDATE, cloud_optimised_ ? "@IGNORE_COG_LAYOUT_BREAK=YES" : nullptr);
        const auto write = [&](const SampleChange& change) {
            std::string bytes = change.after.bytes;
            return transfer(copy, GF_Write, {change.column, change.row, 1, 1}, bytes);
        };
        if (!copy || !std::ranges::all_of(changes, write)) {
            return false;
        }
        for (int number = 1; overviews_inside_ && std::cmp_less_equal(number, format_.channels); ++number) {
            GDALRasterBandH band = GDALGetRasterBand(copy.get(), number);
            refresh_overviews_of(band, band, changes);
        }
        return true;
    }

    /// An updated block moves to the end of the file, and only a fresh copy puts the blocks in order again.
    [[nodiscard]] bool restore_cloud_layout(const fs::path& draft) const {
        const fs::path unordered = fs::path(draft).concat(".unordered");
        fs::rename(draft, unordered);
        GdalScope gdal;
        gdal.set("GDAL_PAM_ENABLED", "NO"); // What side files say must stay in them.
        gdal.set("GDAL_TIFF_INTERNAL_MASK", "YES");
        const Dataset source = open_draft(unordered, GDAL_OF_READONLY, "GEOREF_SOURCES=INTERNAL");
        std::ifstream input(file_, std::ios::binary);
        const std::string signature = bytes_at(input, 0, 4);
        CPLStringList options(CSLTokenizeString("TILED=YES COPY_SRC_OVERVIEWS=YES"));
        options.SetNameValue("BIGTIFF", signature.find('+') != std::string::npos ? "YES" : "NO");
        options.SetNameValue("ENDIANNESS", signature.starts_with("MM") ? "BIG" : "LITTLE");
        int columns = 0;
        int rows = 0;
        GDALGetBlockSize(band_, &columns, &rows);
        options.SetNameValue("BLOCKXSIZE", std::to_string(columns).c_str());
        options.SetNameValue("BLOCKYSIZE", std::to_string(rows).c_str());
        if (overviews_inside_) {
            GDALGetBlockSize(GDALGetOverview(band_, 0), &columns, &rows);
            gdal.set("GDAL_TIFF_OVR_BLOCKSIZE", std::to_string(columns).c_str());
        }
        for (const auto& [option, item] :
             {std::pair{"COMPRESS", "COMPRESSION"}, {"PREDICTOR", "PREDICTOR"}, {"INTERLEAVE", "INTERLEAVE"}}) {
            options.SetNameValue(option, GDALGetMetadataItem(dataset_.get(), item, "IMAGE_STRUCTURE"));
        }
        const bool made = source && Dataset(GDALCreateCopy(GDALGetDriverByName("GTiff"), gdal_path(draft).c_str(),
                                                           source.get(), TRUE, options.List(), nullptr, nullptr));
        return made && !gdal.failed();
    }

    std::string driver_;
    Dataset dataset_;
    GDALRasterBandH band_;
    GDALDataType type_;
    bool cloud_optimised_;
    bool overviews_inside_;
    bool masked_ = false;
};

} // namespace

std::unique_ptr<SampleFile> open_gdal_samples(const fs::path& file, const RasterHeader& header) {
    const GdalScope gdal;
    return std::make_unique<GdalSamples>(file, header);
}

void refresh_overview_file(const RasterHeader& header, const fs::path& draft, std::span<const SampleChange> changes) {
    const fs::path original = overview_file(header).value_or(fs::path());
    const GdalScope gdal;
    {
        const Dataset full = open_draft(draft, GDAL_OF_READONLY);
        const Dataset overviews = open_draft(draft.parent_path() / original.filename(), GDAL_OF_UPDATE);
        require_written(full && overviews, gdal, original);
        for (int number = 1; number <= std::min(header.coloured ? 3 : 1, GDALGetRasterCount(overviews.get()));
             ++number) {
            GDALRasterBandH largest = GDALGetRasterBand(overviews.get(), number);
            refresh_overview(GDALGetRasterBand(full.get(), number), largest, changes);
            refresh_overviews_of(largest, GDALGetRasterBand(full.get(), number), changes);
        }
    }
    require_written(close_tiff_gaps(original, draft.parent_path() / original.filename()), gdal, original);
}

} // namespace headwater
