#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "headwater/heightmap.hpp"

// A whole world's files, streamed from those of its tiles. Each function throws `InputError` or `Cancelled`.
namespace headwater {

struct BakedTile {
    std::string name;
    Window window;
    std::filesystem::path folder;
};

struct BakedTiles {
    Grid grid;
    std::uint64_t world = 0;
    std::vector<BakedTile> tiles; ///< Row by row.
};

void join_heights(const std::filesystem::path& file, const BakedTiles& baked, const Context& context);
void join_old_heights(const std::filesystem::path& file, const BakedTiles& baked, const Context& context);
void join_spray(const std::filesystem::path& file, const BakedTiles& baked, const Context& context);
/// Writes `water.glb` and `water.json` into a folder.
void join_water(const std::filesystem::path& folder, const BakedTiles& baked, const Context& context);

} // namespace headwater
