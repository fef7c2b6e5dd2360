#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "headwater/heightmap.hpp"

namespace headwater {

inline constexpr int tile_side = SparseHeights::tile_size;

/// The values in one of a grid's `tiles()`, in rows of `tile_side`. Loops over these are many times faster than `at`.
template <typename Value> std::span<const Value> values_in(const SparseGrid<Value>& grid, Window tile) {
    return {&grid.at(tile.column, tile.row), std::size_t{tile_side} * tile_side};
}
template <typename Value> std::span<Value> values_in(SparseGrid<Value>& grid, Window tile) {
    return {&grid(tile.column, tile.row), std::size_t{tile_side} * tile_side};
}

/// A hash for each of some tiles, by its first row and column.
using TileHashes = std::map<std::pair<int, int>, std::uint64_t>;

[[nodiscard]] TileHashes tile_hashes(const SparseHeights& heights);

} // namespace headwater
