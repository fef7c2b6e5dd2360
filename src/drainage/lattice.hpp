#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string_view>

#include "core/parallel.hpp"
#include "headwater/drainage.hpp"

namespace headwater::drainage {

/// A sample's row-major index. The largest map needs 31 bits.
using Cell = std::uint32_t;
using Direction = std::uint8_t;

/// Marks that stand in for a direction until `drain` has found it.
inline constexpr Direction unrouted = Drainage::outlet + 1; ///< No neighbour is lower.
inline constexpr Direction pit = Drainage::outlet + 2;      ///< The bottom of a depression.

/// Whichever is tried first wins a tie. Since that is never a diagonal, paths cannot cross.
inline constexpr std::array<Direction, 8> straight_first{0, 2, 4, 6, 1, 3, 5, 7};

constexpr bool is_step(Direction direction) { return direction < Drainage::outlet; }
constexpr bool is_diagonal(Direction direction) { return direction % 2 == 1; }
/// Clockwise, in eighths of a turn.
constexpr Direction turned(Direction direction, unsigned eighths) { return (direction + eighths) % 8; }
constexpr Direction opposite(Direction direction) { return turned(direction, 4); }

inline void require_same_map(const Drainage& drainage, const Heightmap& map) {
    if (map.window() != drainage.grid.whole()) {
        throw std::invalid_argument("the map is not the size of its drainage");
    }
}

/// Steps between the samples of a row-major array.
class Lattice {
  public:
    explicit Lattice(Window window) : columns_(window.columns), rows_(window.rows) {
        for (const Direction direction : straight_first) {
            const auto [across, down] = Drainage::steps[direction];
            offsets_[direction] = static_cast<Cell>(down * columns_ + across);
        }
    }

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] Cell size() const { return cell(0, rows_); }
    [[nodiscard]] Cell cell(int column, int row) const { return static_cast<Cell>(row * columns_ + column); }
    [[nodiscard]] int column(Cell cell) const { return static_cast<int>(cell % static_cast<Cell>(columns_)); }
    [[nodiscard]] int row(Cell cell) const { return static_cast<int>(cell / static_cast<Cell>(columns_)); }
    /// The step must stay on the map.
    [[nodiscard]] Cell next(Cell cell, Direction direction) const { return cell + offsets_[direction]; }
    [[nodiscard]] bool on_edge(int column, int row) const {
        return column == 0 || row == 0 || column == columns_ - 1 || row == rows_ - 1;
    }

    /// Calls `visit(direction, neighbour)` for each neighbour on the map.
    template <typename Visit> void for_each_neighbour(int column, int row, Visit visit) const {
        const Cell centre = cell(column, row);
        const bool inside = !on_edge(column, row);
        for (const Direction direction : straight_first) {
            const auto [across, down] = Drainage::steps[direction];
            if (inside || Window{0, 0, columns_, rows_}.contains(column + across, row + down)) {
                visit(direction, next(centre, direction));
            }
        }
    }
    template <typename Visit> void for_each_neighbour(Cell cell, Visit visit) const {
        for_each_neighbour(column(cell), row(cell), visit);
    }

    /// Calls `visit(cell)` for each sample of a row that holds `mark` when its turn comes.
    template <typename Visit>
    void for_each_marked(std::span<const Direction> directions, int row, Direction mark, Visit visit) const {
        const Direction* at = directions.data() + cell(0, row);
        const Direction* end = at + columns_;
        while ((at = static_cast<const Direction*>(std::memchr(at, mark, end - at))) != nullptr) {
            visit(static_cast<Cell>(at++ - directions.data()));
        }
    }

    /// Calls `visit(first row, end row)` for bands that cover the map and fit in the processor's cache, in parallel.
    template <typename Visit> void for_each_band(const Context& context, std::string_view stage, Visit visit) const {
        const int band = std::max(1, (1 << 18) / std::max(1, columns_));
        parallel_for(static_cast<std::size_t>((rows_ + band - 1) / band), context, stage, [&](std::size_t number) {
            const int first = static_cast<int>(number) * band;
            visit(first, std::min(first + band, rows_));
        });
    }
    template <typename Visit> void for_each_row(const Context& context, std::string_view stage, Visit visit) const {
        for_each_band(context, stage, [&](int first, int end) {
            for (int row = first; row < end; ++row) {
                visit(row);
            }
        });
    }

  private:
    int columns_;
    int rows_;
    std::array<Cell, 8> offsets_{}; ///< Backward steps wrap round.
};

} // namespace headwater::drainage
