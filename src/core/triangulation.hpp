#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace headwater {

/// Whole coordinates, under 2^40, on which the triangulation's arithmetic is exact.
struct LatticePoint {
    std::int64_t x = 0;
    std::int64_t y = 0;

    friend constexpr auto operator<=>(LatticePoint, LatticePoint) = default;
};

/// A constrained Delaunay triangulation. Ties are broken by position, so the triangles in one place depend neither on
/// the order of the points nor on points far away.
///
/// Side `3 t + k` of triangle `t` runs from its corner `k` to the next, anticlockwise.
class Triangulation {
  public:
    using Index = std::uint32_t;
    static constexpr Index none = std::numeric_limits<Index>::max();

    /// The points must all differ. Three more are added after them, far outside.
    explicit Triangulation(std::vector<LatticePoint> points);

    /// Makes the line between two points a side, unless it crosses a line that was fixed before.
    void fix(Index from, Index to);

    [[nodiscard]] Index triangle_count() const { return static_cast<Index>(starts_.size() / 3); }
    [[nodiscard]] std::array<Index, 3> corners(Index triangle) const {
        return {starts_[3 * triangle], starts_[3 * triangle + 1], starts_[3 * triangle + 2]};
    }
    /// The triangle across a side, or `none`.
    [[nodiscard]] Index across(Index side) const { return twins_[side] == none ? none : twins_[side] / 3; }
    [[nodiscard]] bool is_fixed(Index side) const { return fixed_[side]; }

  private:
    using Line = std::array<Index, 2>;

    [[nodiscard]] int turn(Index a, Index b, Index c) const;
    [[nodiscard]] Index locate(Index point, Index triangle) const;
    [[nodiscard]] Index side_between(Index from, Index to) const;
    [[nodiscard]] bool should_flip(Index side) const;
    /// Lists the sides that the line crosses, up to the first point on it, which it returns; `none` if one is fixed.
    Index walk(Index from, Index to, std::vector<Line>& crossed) const;
    void clear_way(Line line, std::vector<Line> crossed);
    void insert(Index point, Index triangle);
    void flip(Index side);
    void set_corner(Index side, Index point);
    void link(Index side, Index twin, bool fixed);

    std::vector<LatticePoint> points_;
    std::vector<Index> starts_;  ///< The point where each side starts.
    std::vector<Index> twins_;   ///< The same side, in the triangle across it.
    std::vector<bool> fixed_;    ///< By side.
    std::vector<Index> leaving_; ///< One side that starts at each point.
    std::vector<Index> pending_; ///< Sides that may need a flip.
};

} // namespace headwater
