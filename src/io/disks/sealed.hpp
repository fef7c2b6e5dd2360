#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/document/field.hpp"
#include "io/gdal_access.hpp"

// What keeps a disk from reading outside its folder.
namespace headwater {

/// Whether `file`, with every link followed, is a plain file in `folder` or under it.
[[nodiscard]] bool is_file_within(const std::filesystem::path& file, const std::filesystem::path& folder);

/// The file that a manifest's key names, then its side files. It refuses any that is not in the manifest's folder.
[[nodiscard]] std::vector<std::filesystem::path> files_in_disk(const Field& field);

/// A raster, opened from a copy in memory that has nothing beside it but its known side files, by a driver whose
/// format names no other file. So GDAL can find no overview, mask or source to follow.
class SealedRaster {
  public:
    explicit SealedRaster(std::filesystem::path file);
    SealedRaster(const SealedRaster&) = delete;
    SealedRaster(SealedRaster&&) = delete;
    SealedRaster& operator=(const SealedRaster&) = delete;
    SealedRaster& operator=(SealedRaster&&) = delete;
    ~SealedRaster();

    /// Close it before this ends. Throws `InputError`.
    [[nodiscard]] Dataset open() const;

  private:
    std::filesystem::path file_;
    std::string folder_; ///< In GDAL's memory.
};

} // namespace headwater
