#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "headwater/heightmap.hpp"

namespace headwater {

inline constexpr int tile_side = SparseHeights::tile_size;

/// One row of a window that lies in one of a grid's `tiles()`. Loops over it are many times faster than `at`.
template <typename Value> std::span<const Value> row_of(const SparseGrid<Value>& grid, Window part, int row) {
    return {&grid.at(part.column, row), static_cast<std::size_t>(part.columns)};
}
/// Likewise of a window that lies in a map's own.
inline std::span<const float> row_of(const Heightmap& map, Window part, int row) {
    return map.samples().subspan(map.window().slot(part.column, row), static_cast<std::size_t>(part.columns));
}

/// A hash for each of some tiles, by its first row and column.
using TileHashes = std::map<std::pair<int, int>, std::uint64_t>;

[[nodiscard]] TileHashes tile_hashes(const SparseHeights& heights);

} // namespace headwater
