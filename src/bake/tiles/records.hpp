#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/tile_layout.hpp"

namespace headwater {

namespace files {
inline constexpr const char* tiles = "tiles";
inline constexpr const char* tile_list = "tiles.json";
inline constexpr const char* tile_record = "tile.json";
} // namespace files

/// `tiles.json`: the tiles of a world, and what they and its solution were made from. Hashes are 0 where unknown.
struct TileList {
    std::uint64_t world = 0;
    std::uint64_t request = 0;     ///< `digest_of_request`.
    std::uint64_t solved_from = 0; ///< `digest_of_solve`.
    std::uint64_t solution = 0;    ///< `digest_of` the one in the `rivers.json` beside it.
    int tile_size = 0;
    std::vector<std::uint64_t> tiles; ///< `digest_of_tile`, by number. A solve has none.
    std::vector<std::string> solve_notices;
    // Only an unfinished bake's list has these.
    std::vector<std::string> notices;
    std::vector<std::string> input_files;
};

[[nodiscard]] std::string tile_list_json(const TileList& list, const TileLayout& layout);
/// Unset if it is missing or damaged.
[[nodiscard]] std::optional<TileList> read_tile_list(const std::filesystem::path& file);

/// `tile.json`.
struct TileRecord {
    std::uint64_t made_from = 0; ///< `digest_of_tile`.
    std::vector<std::string> files;
};

[[nodiscard]] std::string tile_record_json(const TileRecord& record);
/// Whether the folder holds each of the tile's files as it was written.
[[nodiscard]] bool is_intact_tile(const std::filesystem::path& folder, std::uint64_t made_from);

} // namespace headwater
