#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/hashed_memo.hpp"
#include "core/tiles.hpp"
#include "water/surface/sheet.hpp"

namespace headwater {

/// The pieces of the surface, kept for the next water on the same uncarved ground. Each is filed under a hash of all
/// that it was made from, so only those that an edit affects are made again.
struct WaterMemory {
    bool keeps = true; ///< A single bake has no use for it, and saves the space.
    /// The size of a piece. It changes the order of the vertices and triangles, but not the surface.
    int cells_a_square = 256;
    /// Set this before each build: the carve's changes.
    TileHashes carved;

    struct RiverPegs {
        Pegs pegs;
        std::map<std::uint32_t, std::uint64_t> owners; ///< The identity of each, by the number that it had.
    };
    HashedMemo<RiverPegs> rivers{keeps};
    /// A square's triangles, from the pegs within some margin; unset if that is too narrow to tell.
    HashedMemo<std::optional<std::vector<Triangle>>> triangles{keeps};
    HashedMemo<SurfacePiece> pieces{keeps};
};

/// `build_water`, with such a memory.
[[nodiscard]] Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings,
                                WaterMemory& memory, const Context& context);

} // namespace headwater
