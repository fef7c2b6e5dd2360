#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "headwater/grid.hpp"

namespace headwater {

/// The samples of a map that are the nearest to some point of a local box, which may be off the map.
[[nodiscard]] inline Window nearest_samples(const Grid& grid, const Box& local) {
    const auto nearest = [](double value, int count) {
        return static_cast<int>(std::fmin(std::fmax(std::floor(value + 0.5), 0), count - 1));
    };
    const Vec2 first = grid.index({local.low.x, local.high.y});
    const Vec2 last = grid.index({local.high.x, local.low.y});
    const int column = nearest(first.x, grid.columns);
    const int row = nearest(first.y, grid.rows);
    return {column, row, nearest(last.x, grid.columns) + 1 - column, nearest(last.y, grid.rows) + 1 - row};
}

/// The samples of a map that lie within some margin of a few windows.
class SampleMask {
  public:
    /// It has only those that are in `extent`.
    SampleMask(Window extent, std::span<const Window> windows, int margin = 0);

    [[nodiscard]] Window extent() const { return extent_; }
    [[nodiscard]] bool has(int column, int row) const {
        return extent_.contains(column, row) && marks_in(row)[static_cast<std::size_t>(column - extent_.column)] != 0;
    }
    /// For each sample of one of the extent's rows, 0 unless it has it.
    [[nodiscard]] std::span<const std::uint8_t> marks_in(int row) const {
        const auto columns = static_cast<std::size_t>(extent_.columns);
        return std::span(marks_).subspan(lines_[static_cast<std::size_t>(row - extent_.row)] * columns, columns);
    }
    /// Whether it has the map's nearest sample to a local point, which may be off the map.
    [[nodiscard]] bool has_nearest(const Grid& grid, Vec2 local) const {
        const Window sample = nearest_samples(grid, {local, local});
        return has(sample.column, sample.row);
    }

  private:
    Window extent_;
    std::vector<std::size_t>
        lines_; ///< For each row, its line of `marks_`. Rows share one until a window starts or ends.
    std::vector<std::uint8_t> marks_;
};

} // namespace headwater
