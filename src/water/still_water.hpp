#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/heightmap.hpp"

namespace headwater {

/// The samples of the carved ground that lie under a lake, a broad or the sea. Points are local.
class StillWater {
  public:
    using Body = std::uint32_t;
    static constexpr Body dry = 0;

    /// The ground and the rivers must outlive it.
    StillWater(const Heightmap& ground, const Solution& solution, std::span<const Centreline> rivers, bool with_sea);

    /// Windows that hold every wet sample.
    [[nodiscard]] std::vector<Window> tiles() const { return bodies_.tiles(); }
    [[nodiscard]] const SparseGrid<Body>& bodies() const { return bodies_; }
    [[nodiscard]] Body at(int column, int row) const { return bodies_.at(column, row); }
    /// False only if there is surely none within `metres` of a point.
    [[nodiscard]] bool may_be_near(Vec2 point, double metres) const;
    /// The water at any sample of the cell round a point, though the point itself may be dry.
    [[nodiscard]] Body beside(Vec2 point) const;
    /// The water that stands over a point.
    [[nodiscard]] Body over(Vec2 point) const;

    [[nodiscard]] double level(Body body, Vec2 point) const;
    /// The river that a broad belongs to.
    [[nodiscard]] std::optional<std::size_t> river_of(Body body) const;

  private:
    const Heightmap* ground_;
    std::span<const Centreline> rivers_;
    std::vector<double> levels_; ///< Of the lakes, then the sea. The bodies after these are the rivers.
    SparseGrid<Body> bodies_;
    bool any_ = false;
};

} // namespace headwater
