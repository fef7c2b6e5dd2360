#pragma once

#include "headwater/heightmap.hpp"

namespace headwater {

/// The whole squares of `side` samples, counted from the map's corner, that hold a window of the map.
constexpr Window whole_squares(Window window, int side) {
    const int column = window.column / side * side;
    const int row = window.row / side * side;
    return {column, row, (window.end_column() - column + side - 1) / side * side,
            (window.end_row() - row + side - 1) / side * side};
}

/// For a `SparseGrid` over a window, so that its tiles are those of the whole map.
inline Window tiled_extent(const Grid& grid, Window window) {
    return whole_squares(window, SparseHeights::tile_size).clipped(grid.whole());
}
inline Window tiled_extent(const Heightmap& ground) { return tiled_extent(ground.grid(), ground.window()); }

/// The local box through the centres of a window's outermost samples.
inline Box local_box(const Grid& grid, Window window) {
    return {grid.local(window.column, window.end_row() - 1), grid.local(window.end_column() - 1, window.row)};
}

} // namespace headwater
