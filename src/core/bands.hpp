#pragma once

#include <algorithm>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater {

/// Runs of whole rows that cover a map from the north, each of at most about 130 MB of heights.
inline std::vector<Window> bands_of(const Grid& grid) {
    constexpr int most_samples_a_band = 1 << 25;
    constexpr int block_rows = 512; // Files and the resampling work in blocks, and a cut one is made twice.
    const int most_rows = std::max(1, most_samples_a_band / grid.columns);
    const int rows = most_rows < block_rows ? most_rows : most_rows / block_rows * block_rows;
    std::vector<Window> bands;
    for (int row = 0; row < grid.rows; row += rows) {
        bands.push_back(Window{0, row, grid.columns, rows}.clipped(grid.whole()));
    }
    return bands;
}

} // namespace headwater
