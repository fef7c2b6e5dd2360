#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace headwater {

/// The item of a raster's metadata that holds the id of its world.
inline constexpr const char* world_item = "HEADWATER_WORLD";

/// The id that a GeoTIFF, or the `key` of a JSON or binary glTF file, holds. Only the start of the file is read.
/// 0 if it holds none, or is missing or damaged, which is for the file's own reader to tell.
[[nodiscard]] std::uint64_t stamp_in(const std::filesystem::path& file, std::string_view key = "world");

} // namespace headwater
