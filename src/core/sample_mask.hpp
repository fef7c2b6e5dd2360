#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater {

/// The samples of a map that lie within some margin of a few windows.
class SampleMask {
  public:
    /// It has only those that are in `extent`.
    SampleMask(Window extent, std::span<const Window> windows, int margin = 0)
        : extent_(extent), marked_(extent.size()) {
        for (const Window window : windows) {
            const Window part = window.grown(margin).clipped(extent);
            for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
                std::fill_n(&marked_[extent.slot(part.column, row)], part.columns, 1);
            }
        }
    }

    [[nodiscard]] Window extent() const { return extent_; }
    [[nodiscard]] bool has(int column, int row) const {
        return extent_.contains(column, row) && marked_[extent_.slot(column, row)] != 0;
    }
    /// Whether it has the map's nearest sample to a local point, which may be off the map.
    [[nodiscard]] bool has_nearest(const Grid& grid, Vec2 local) const {
        const Vec2 index = grid.index(local);
        const auto nearest = [](double value, int count) {
            return static_cast<int>(std::fmin(std::fmax(std::floor(value + 0.5), 0), count - 1));
        };
        return has(nearest(index.x, grid.columns), nearest(index.y, grid.rows));
    }

  private:
    Window extent_;
    std::vector<std::uint8_t> marked_;
};

} // namespace headwater
