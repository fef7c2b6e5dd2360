#pragma once

#include <span>
#include <vector>

#include "flood/rising_water.hpp"

namespace headwater {

/// Carries the water's level out over the land, as a mean of the gauges near each point. The weights change smoothly
/// from point to point, so the level has no step where the nearest water changes from one reach to another.
class Gauges {
  public:
    struct Reading {
        double level = 0;
        double share = 0;
        double distance = 0; ///< To the nearest gauge, with its difference in height counted in.
    };

    /// There must be at least one.
    Gauges(std::vector<Gauge> gauges, double cell);

    /// At a local point on the ground. With a NaN for its height, only the distances in plan count.
    [[nodiscard]] Reading read(Vec3 point) const;

  private:
    /// A node of a tree, which stands for all the gauges under it when it is seen from afar.
    struct Cluster {
        Gauge mean;
        double count = 0;
        Box box;
        double low = 0; ///< The lowest level.
        double high = 0;
        std::size_t second = 0; ///< Its first half comes next, and its second here. 0 for a single gauge.
    };

    void add_cluster(std::span<Gauge> gauges);
    [[nodiscard]] static double squared_gap(const Cluster& cluster, Vec3 point);
    [[nodiscard]] double squared_nearest(Vec3 point) const;

    std::vector<Cluster> clusters_;
    double cell_;
};

} // namespace headwater
