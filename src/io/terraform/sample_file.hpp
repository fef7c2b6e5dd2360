#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/terrain/stored_raster.hpp"
#include "terraform/cuts.hpp"

namespace headwater {

/// Bytes to write over others in a file.
struct BytePatch {
    std::uint64_t offset = 0;
    std::string before;
    std::string after;
};

/// A heightmap's samples exactly as they are stored, and the way to change some and keep all else.
class SampleFile {
  public:
    SampleFile() = default;
    SampleFile(const SampleFile&) = delete;
    SampleFile(SampleFile&&) = delete;
    SampleFile& operator=(const SampleFile&) = delete;
    SampleFile& operator=(SampleFile&&) = delete;
    virtual ~SampleFile() = default;

    [[nodiscard]] virtual std::vector<StoredSample> read(Window window) = 0;
    /// NaN for bytes that are no sample of this file.
    [[nodiscard]] virtual double value_of(std::string_view bytes) const = 0;
    /// The nearest sample that the file can hold, in the same channels as `like`.
    [[nodiscard]] virtual StoredSample nearest(double value, const StoredSample& like) const = 0;
    /// The lowest and the highest value.
    [[nodiscard]] virtual std::array<double, 2> limits() const = 0;

    /// The changes as bytes to overwrite, if every sample has a fixed place in the file.
    [[nodiscard]] virtual std::optional<std::vector<BytePatch>> patches(std::span<const SampleChange> /*changes*/) {
        return std::nullopt;
    }
    /// Otherwise this writes the changed file as `draft`, beside copies of its side files. Nothing may be read after.
    virtual void save(std::span<const SampleChange> changes, const std::filesystem::path& draft) = 0;
};

/// Refuses a format that cannot be written back without loss.
[[nodiscard]] std::unique_ptr<SampleFile> open_sample_file(const TerrainFile& settings, const RasterHeader& header);

/// How the height channels of one pixel lie in bytes.
struct PixelFormat {
    SampleRange range;
    std::size_t channel_bytes = 1;
    std::size_t channels = 1; ///< 1, or 3 for red, green and blue.
    bool big_endian = false;
    std::vector<std::array<int, 4>> palette; ///< Red, green, blue and opacity.
    std::string transparent;                 ///< The pixel that stands for a hole, if there is one.
};

/// A file of binary pixels.
class PixelFile : public SampleFile {
  public:
    [[nodiscard]] double value_of(std::string_view bytes) const final;
    [[nodiscard]] StoredSample nearest(double value, const StoredSample& like) const final;
    [[nodiscard]] std::array<double, 2> limits() const final;

  protected:
    explicit PixelFile(std::filesystem::path file) : file_(std::move(file)) {}
    /// Refuses a pixel in colour.
    [[nodiscard]] StoredSample sample_of(std::string bytes, bool masked) const;

    std::filesystem::path file_;
    PixelFormat format_;

  private:
    [[nodiscard]] std::array<double, 3> colour_of(std::string_view bytes) const;
};

/// Adds a patch, or extends the last one if it ends there.
void add_patch(std::vector<BytePatch>& patches, std::uint64_t offset, std::string_view before, std::string_view after);

/// Ends the message with the remedy.
[[noreturn]] void refuse_to_edit(const std::filesystem::path& file, std::string_view cause);

[[nodiscard]] std::unique_ptr<SampleFile> open_png_samples(const std::filesystem::path& file,
                                                           const RasterHeader& header);
[[nodiscard]] std::unique_ptr<SampleFile> open_exr_samples(const std::filesystem::path& file,
                                                           const RasterHeader& header);
[[nodiscard]] std::unique_ptr<SampleFile> open_ascii_samples(const std::filesystem::path& file,
                                                             const RasterHeader& header);
[[nodiscard]] std::unique_ptr<SampleFile> open_gdal_samples(const std::filesystem::path& file,
                                                            const RasterHeader& header);

/// The file of overviews beside a raster, if it has one.
[[nodiscard]] std::optional<std::filesystem::path> overview_file(const RasterHeader& header);
/// Brings the copy of that file, beside `draft`, up to date with the draft.
void refresh_overview_file(const RasterHeader& header, const std::filesystem::path& draft,
                           std::span<const SampleChange> changes);

} // namespace headwater
