#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "headwater/flood.hpp"

namespace headwater {

/// The steps by which water passes, as (column, row).
inline constexpr std::array<std::array<int, 2>, 4> flood_steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// The column and row of the sample nearest a map point, which lies outside the grid if the point does.
[[nodiscard]] std::array<int, 2> sample_nearest(const Grid& grid, Vec2 point);

/// How much of a rise the rivers take at each point: all of it, but less and less as they near the sea.
class RiseShares {
  public:
    explicit RiseShares(const Solution& solution);

    /// At a local point on the water.
    [[nodiscard]] double at(Vec3 point) const;

  private:
    struct Estuary {
        Vec3 mouth;
        double length = 0;
    };
    std::vector<Estuary> estuaries_;
};

/// A sample at the edge of the bake's water, which lends its level to the land round it.
struct Gauge {
    Vec2 at; ///< A local point.
    double level = 0;
    double share = 0;
    Vec2 gradient; ///< Of the level, along its river.
    // The ends of that river, past which the gradient is not followed.
    double lowest = 0;
    double highest = 0;
};

/// The bake's own water, as a first-flood map whose greatest rise is 0.
[[nodiscard]] FirstFlood own_water(const World& world, const Context& context);

[[nodiscard]] std::vector<Gauge> gauges_of(const World& world, const FirstFlood& own, const Context& context);

} // namespace headwater
