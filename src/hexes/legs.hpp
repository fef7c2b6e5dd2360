#pragma once

#include "hexes/knot_flows.hpp"

namespace headwater {

struct LegPoint {
    Vec2 at;
    Vec2 axis; ///< Where it would be without meanders.
    double level = 0;
    double width = 0;
    double discharge = 0;
    double slope = 0; ///< Of its whole leg.
    Kind kind = Kind::open;
    bool calm = false; ///< By a confluence or a crossing, where no ledge may change it.
};

/// The curves between a tree's knots. A line is a quadratic spline with its knots for control points, so it passes
/// halfway between each two, and a crossing needs nothing from the other side.
class Legs {
  public:
    /// All three must outlive it.
    Legs(const HexLattice& lattice, const StreamTree& tree, std::span<const KnotFlow> flows);

    /// From just past a knot to just before the next, or to its end: a confluence, the sea or the crossing.
    [[nodiscard]] std::vector<LegPoint> from(std::size_t knot) const;
    /// From the crossing to just before the knot of an inflow.
    [[nodiscard]] std::vector<LegPoint> into(std::size_t knot) const;

    /// Whether the line from a knot carries on past the next.
    [[nodiscard]] bool runs_on(std::size_t knot) const;
    [[nodiscard]] bool meets_sea(std::size_t knot) const;

  private:
    /// Half the way between two knots: from the line's nearest point to one of them, out to the middle.
    struct Half;

    [[nodiscard]] Vec2 middle_below(std::size_t knot) const;
    [[nodiscard]] Vec2 middle_above(std::size_t knot) const;
    [[nodiscard]] Vec2 apex(std::size_t knot) const;
    [[nodiscard]] double width_at(std::size_t knot) const { return lattice_->width_of(flows_[knot].discharge); }
    [[nodiscard]] double veer(std::size_t knot, bool at_apex) const;
    [[nodiscard]] Half half_at(std::size_t knot, Vec2 middle) const;
    [[nodiscard]] Half lower_half(std::size_t knot) const;
    [[nodiscard]] std::vector<LegPoint> points_of(const Half& half) const;
    void run_off_map(std::vector<LegPoint>& points) const;

    const HexLattice* lattice_;
    const StreamTree* tree_;
    std::span<const KnotFlow> flows_;
    std::vector<double> pools_; ///< Metres each way from each knot that a confluence keeps calm.
    double stride_;             ///< Metres between points, about.
};

} // namespace headwater
