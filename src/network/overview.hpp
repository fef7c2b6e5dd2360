#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "headwater/drainage.hpp"
#include "solve/land.hpp"

namespace headwater {

/// A sample of the overview.
struct Cell {
    int column = 0;
    int row = 0;

    friend auto operator<=>(Cell, Cell) = default;
};

/// The map at the resolution on which water is routed, which its size and the settings alone choose.
/// Each cell is the lowest of its samples, so no channel closes and no pass rises.
class Overview {
  public:
    /// Columns and rows from a cell's first sample.
    using Offset = std::array<std::uint8_t, 2>;

    explicit Overview(const Land& land);

    [[nodiscard]] const Heightmap& heights() const { return heights_; }
    [[nodiscard]] Window window() const { return heights_.window(); }
    /// The longer side of a cell, in metres.
    [[nodiscard]] double step() const { return heights_.grid().cell(); }
    [[nodiscard]] double cell_area() const { return heights_.grid().cell_x * heights_.grid().cell_y; }

    /// The cell that holds a local point, or the nearest.
    [[nodiscard]] Cell cell_at(Vec2 point) const;
    /// The column and row on the map of a cell's lowest sample.
    [[nodiscard]] Cell lowest_sample(Cell cell) const;
    /// That sample as a local point.
    [[nodiscard]] Vec2 point(Cell cell) const;
    [[nodiscard]] Waters::Id water_at(Cell cell) const;

    /// The heights, with the sea, closed lakes and `drains` as sinks.
    [[nodiscard]] Heightmap with_sinks(const std::vector<Cell>& drains) const;
    /// Cubic metres a second that run off each cell, before any exaggeration.
    [[nodiscard]] Heightmap runoff() const;

  private:
    void find_lowest(int row);
    void patch_holes();
    void open_embankment(const Road& road);

    const Land* land_;
    int stride_;
    Heightmap heights_;
    std::shared_ptr<std::vector<Offset>> places_; ///< Of each cell's lowest sample.
};

/// The cell that a cell's water goes to; unset at an outlet.
[[nodiscard]] std::optional<Cell> downstream(const Drainage& drainage, Cell cell);

/// Such as "stream-1200-640": metres east and north of the map's corner, so a name lasts while its place does.
[[nodiscard]] std::string place_name(std::string_view kind, Vec2 local);

/// From millimetres a year to metres a second.
constexpr double per_second(double millimetres_a_year) { return millimetres_a_year / 1000 / 31'557'600; }

} // namespace headwater
