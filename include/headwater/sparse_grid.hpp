#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater {

/// Values over a large window, stored only in the square tiles that have been written to.
/// Tiles are aligned with the window's corner. Threads may write to different tiles at once.
template <typename Value> class SparseGrid {
  public:
    static constexpr int tile_size = 64;

    SparseGrid(Window extent, Value blank)
        : extent_(extent), blank_(std::move(blank)), tiles_across_((extent.columns + tile_size - 1) / tile_size),
          tiles_(Window{0, 0, tiles_across_, (extent.rows + tile_size - 1) / tile_size}.size()) {}

    [[nodiscard]] Window extent() const { return extent_; }

    /// The blank value where nothing was written, also outside the extent.
    [[nodiscard]] const Value& at(int column, int row) const {
        if (!extent_.contains(column, row)) {
            return blank_;
        }
        const auto& tile = tiles_[tile_of(column, row)];
        return tile.empty() ? blank_ : tile[slot_of(column, row)];
    }

    /// Makes the sample's tile if need be. The sample must lie in the extent.
    Value& operator()(int column, int row) {
        auto& tile = tiles_[tile_of(column, row)];
        if (tile.empty()) {
            tile.assign(std::size_t{tile_size} * tile_size, blank_);
        }
        return tile[slot_of(column, row)];
    }

    /// The windows of the tiles that exist, clipped to the extent, north first.
    [[nodiscard]] std::vector<Window> tiles() const {
        std::vector<Window> windows;
        for (std::size_t i = 0; i < tiles_.size(); ++i) {
            if (!tiles_[i].empty()) {
                const int number = static_cast<int>(i);
                windows.push_back(Window{extent_.column + number % tiles_across_ * tile_size,
                                         extent_.row + number / tiles_across_ * tile_size, tile_size, tile_size}
                                      .clipped(extent_));
            }
        }
        return windows;
    }

    /// Takes the tile that holds a sample from another grid of the same extent.
    void copy_tile(const SparseGrid& from, int column, int row) {
        tiles_[tile_of(column, row)] = from.tiles_[tile_of(column, row)];
    }

    /// Makes every tile that a window touches.
    void reserve(Window window) {
        in_each_tile(window, [this](int column, int row) { (*this)(column, row); });
    }

    /// Whether any tile that a window touches exists.
    [[nodiscard]] bool touches(Window window) const {
        bool found = false;
        in_each_tile(window, [&](int column, int row) { found = found || !tiles_[tile_of(column, row)].empty(); });
        return found;
    }

  private:
    template <typename Visit> void in_each_tile(Window window, const Visit& visit) const {
        window = window.clipped(extent_);
        for (int row = window.row; !window.empty() && row < window.end_row() + tile_size; row += tile_size) {
            for (int column = window.column; column < window.end_column() + tile_size; column += tile_size) {
                visit(std::min(column, window.end_column() - 1), std::min(row, window.end_row() - 1));
            }
        }
    }
    [[nodiscard]] std::size_t tile_of(int column, int row) const {
        return static_cast<std::size_t>(row - extent_.row) / tile_size * static_cast<std::size_t>(tiles_across_) +
               static_cast<std::size_t>(column - extent_.column) / tile_size;
    }
    [[nodiscard]] std::size_t slot_of(int column, int row) const {
        return static_cast<std::size_t>(row - extent_.row) % tile_size * tile_size +
               static_cast<std::size_t>(column - extent_.column) % tile_size;
    }

    Window extent_;
    Value blank_;
    int tiles_across_;
    std::vector<std::vector<Value>> tiles_;
};

/// Calls `visit(column, row)` for each sample of a window, row by row.
template <typename Visit> void for_each_sample(Window window, const Visit& visit) {
    for (int row = window.row; row < window.end_row(); ++row) {
        for (int column = window.column; column < window.end_column(); ++column) {
            visit(column, row);
        }
    }
}

} // namespace headwater
