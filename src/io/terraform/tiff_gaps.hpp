#pragma once

#include <filesystem>

namespace headwater {

/// GDAL appends each block that has grown and leaves its old place unused, so a TIFF would grow with every edit. This
/// closes those gaps in `edited`, an updated copy of `original`. It moves only blocks, and only behind the last byte
/// of the original that is anything else. Returns false if the copy could not be written.
[[nodiscard]] bool close_tiff_gaps(const std::filesystem::path& original, const std::filesystem::path& edited);

} // namespace headwater
