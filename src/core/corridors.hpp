#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/context.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {

/// Metres by which an exported outline may exceed a corridor of this many to each side.
constexpr double corridor_slack(double corridor) { return 0.5 + 0.04 * corridor; }

/// A small square of samples, and the parts of the design corridors that may reach it.
struct CorridorBlock {
    static constexpr int side = 8; ///< In samples, as a rule.
    struct Cover {
        std::size_t river = 0;
        std::vector<std::size_t> segments; ///< Those that may give one of its samples the most room.
    };
    Window window;
    Vec2 centre;       ///< A local point.
    double radius = 0; ///< From the centre to the farthest sample.
    std::vector<Cover> covers;
    bool smallest = true; ///< False for a square of several blocks.
};

/// It has no covers.
[[nodiscard]] CorridorBlock block_at(Window window, const Grid& grid);

/// In order, the segments of a line that may be the nearest to a sample of a block.
[[nodiscard]] std::vector<std::size_t> may_be_nearest(const Polyline& line, const CorridorBlock& block);

/// Calls `visit` for each block of `window` that is within `reach` of a river, which has metres for each. The covers
/// hold the segments that may be nearest to a sample within that reach. Blocks in one tile of a `SparseGrid` over the
/// whole map are visited in turn, and different tiles in parallel.
void for_each_block_beside(std::span<const Centreline> rivers, std::span<const double> reach, const Grid& grid,
                           Window window, const std::function<void(const CorridorBlock&)>& visit);

/// 1 at each sample that a carve may change.
[[nodiscard]] SparseGrid<std::uint8_t> corridor_mask(std::span<const Centreline> rivers, const Grid& grid);
[[nodiscard]] SparseGrid<std::uint8_t> corridor_mask(std::span<const Centreline> rivers, const Grid& grid,
                                                     Window window);

/// A tile of a `SparseGrid` over the map, and the rivers whose corridors may reach it, in order.
struct CorridorTile {
    Window window;
    std::vector<std::size_t> rivers;
};
[[nodiscard]] std::vector<CorridorTile> corridor_tiles(std::span<const Centreline> rivers, const Grid& grid,
                                                       Window window);

/// Calls `visit` for each block of `window` in those tiles that a corridor may reach, a tile to a thread.
void for_each_corridor_block(std::span<const Centreline> rivers, std::span<const CorridorTile> tiles, const Grid& grid,
                             Window window, const Context& context,
                             const std::function<void(const CorridorBlock&)>& visit);

} // namespace headwater
