#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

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

/// The same for writing. It makes the tile if need be.
template <typename Value> std::span<Value> row_in(SparseGrid<Value>& grid, Window part, int row) {
    return {&grid(part.column, row), static_cast<std::size_t>(part.columns)};
}

/// Calls `visit(part)` for each part of a window that lies in one tile of a `SparseGrid` over `extent`.
template <typename Visit> void for_each_tile_part(Window window, Window extent, const Visit& visit) {
    window = window.clipped(extent);
    const int first_column = window.column - (window.column - extent.column) % tile_side;
    const int first_row = window.row - (window.row - extent.row) % tile_side;
    for (int row = first_row; !window.empty() && row < window.end_row(); row += tile_side) {
        for (int column = first_column; column < window.end_column(); column += tile_side) {
            visit(Window{column, row, tile_side, tile_side}.clipped(window));
        }
    }
}

/// Any window's values, row by row.
template <typename Value> std::vector<Value> values_in(const SparseGrid<Value>& grid, Window window) {
    std::vector<Value> values(window.size(), grid.at(grid.extent().column - 1, 0));
    for_each_tile_part(window, grid.extent(), [&](Window part) {
        for (int row = grid.touches(part) ? part.row : part.end_row(); row < part.end_row(); ++row) {
            std::ranges::copy(row_of(grid, part, row), &values[window.slot(part.column, row)]);
        }
    });
    return values;
}

/// A hash for each of some tiles, by its first row and column.
using TileHashes = std::map<std::pair<int, int>, std::uint64_t>;

[[nodiscard]] TileHashes tile_hashes(const SparseHeights& heights);

} // namespace headwater
