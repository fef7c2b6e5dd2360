#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>

#include "headwater/geometry.hpp"

namespace headwater {

/// The height of a sample that has none.
inline constexpr float no_data = std::numeric_limits<float>::quiet_NaN();

/// A rectangle of samples, by their index in the whole map. Row 0 is the northernmost.
struct Window {
    int column = 0;
    int row = 0;
    int columns = 0;
    int rows = 0;

    friend constexpr bool operator==(Window, Window) = default;
    [[nodiscard]] constexpr int end_column() const { return column + columns; }
    [[nodiscard]] constexpr int end_row() const { return row + rows; }
    [[nodiscard]] constexpr bool empty() const { return columns <= 0 || rows <= 0; }
    [[nodiscard]] constexpr std::size_t size() const {
        return empty() ? 0 : static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows);
    }
    [[nodiscard]] constexpr bool contains(int c, int r) const {
        return c >= column && c < end_column() && r >= row && r < end_row();
    }
    /// Where a sample of the window lies in a row-major array of it.
    [[nodiscard]] constexpr std::size_t slot(int c, int r) const {
        return static_cast<std::size_t>(r - row) * static_cast<std::size_t>(columns) +
               static_cast<std::size_t>(c - column);
    }
    [[nodiscard]] constexpr Window grown(int margin) const {
        return {column - margin, row - margin, columns + 2 * margin, rows + 2 * margin};
    }
    [[nodiscard]] constexpr Window clipped(Window to) const {
        const int c = std::max(column, to.column);
        const int r = std::max(row, to.row);
        return {c, r, std::max(0, std::min(end_column(), to.end_column()) - c),
                std::max(0, std::min(end_row(), to.end_row()) - r)};
    }
};

/// Where a north-up map's samples lie.
///
/// A *local* point is a map point less `origin()`. Stages compute in local points, so that moving a
/// map's georeferencing does not change its rivers.
struct Grid {
    int columns = 0;
    int rows = 0;
    double west = 0;   ///< The outer edge of column 0, as in a geotransform.
    double north = 0;  ///< The outer edge of row 0.
    double cell_x = 1; ///< Metres between columns.
    double cell_y = 1; ///< Metres between rows.
    std::string crs;   ///< WKT, or empty.

    /// A map with no georeferencing: the centre of its bottom-left sample is (0, 0).
    [[nodiscard]] static Grid plain(int columns, int rows, double cell) {
        return {columns, rows, -cell / 2, (rows - 0.5) * cell, cell, cell, {}};
    }
    [[nodiscard]] Window whole() const { return {0, 0, columns, rows}; }
    /// The longer side of a cell.
    [[nodiscard]] double cell() const { return std::max(cell_x, cell_y); }
    /// The map point at the centre of the bottom-left sample.
    [[nodiscard]] Vec2 origin() const { return {west + cell_x / 2, north - (rows - 0.5) * cell_y}; }
    [[nodiscard]] Vec2 local(double column, double row) const { return {column * cell_x, (rows - 1 - row) * cell_y}; }
    /// The fractional (column, row) of a local point; whole numbers are sample centres.
    [[nodiscard]] Vec2 index(Vec2 local) const { return {local.x / cell_x, rows - 1 - local.y / cell_y}; }
    /// The local box through the centres of the outermost samples.
    [[nodiscard]] Box local_bounds() const { return {{0, 0}, local(columns - 1, 0)}; }
    /// The samples of the map whose centres lie in a local box.
    [[nodiscard]] Window samples_in(const Box& local) const;
};

} // namespace headwater
