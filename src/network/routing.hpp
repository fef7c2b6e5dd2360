#pragma once

#include <cstdint>
#include <vector>

#include "network/overview.hpp"

namespace headwater {

/// The overview's heights with some unevenness, which water is routed over.
struct RoughGround {
    enum class Wetness : std::uint8_t { unknown, dry, lake, closed };

    Heightmap heights;
    std::vector<Wetness> wetness; ///< That each cell was made for.
};

/// How water runs over the overview once the lakes and the sketched rivers are known.
class Routing {
  public:
    /// `drains` take all the water that reaches them. A stream runs from each of `sources`, whatever its catchment;
    /// the flow given with it only ranks that stream.
    Routing(const Land& land, const Overview& overview, const std::vector<Cell>& drains,
            const std::vector<std::pair<Cell, double>>& sources, const Context& context);

    [[nodiscard]] std::optional<Cell> next(Cell cell) const { return downstream(drainage_, cell); }
    [[nodiscard]] bool is_stream(Cell cell) const { return rank_.at(cell.column, cell.row) > 0; }
    /// Cubic metres a second that reach a cell from the land, and not by a stream.
    [[nodiscard]] double runoff_into(Cell cell) const;
    /// The head of every stream. At each confluence the greater flow keeps its course, so trunks come first.
    [[nodiscard]] std::vector<Cell> heads() const;

  private:
    [[nodiscard]] std::vector<Cell> streams_into(Cell cell) const;

    Drainage drainage_;
    Heightmap runoff_;        ///< Summed downstream.
    SparseGrid<double> rank_; ///< A stream's flow, with its catchment to break ties; 0 where there is none.
};

} // namespace headwater
