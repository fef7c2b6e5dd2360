#pragma once

#include <limits>
#include <span>
#include <vector>

#include "ground/erosion.hpp"
#include "ground/valleys.hpp"
#include "headwater/relief.hpp"

namespace headwater {

/// What generated land is built on, at any spacing: the sketches' floors, the sea, the uplift and the area's edge.
class Foundations {
  public:
    Foundations(const ReliefSettings& settings, std::uint64_t seed, std::span<const Sketch> sketches);

    /// The map and a margin.
    [[nodiscard]] const Box& area() const { return area_; }
    [[nodiscard]] const Valleys& valleys() const { return valleys_; }
    /// It covers the area, and is placed in the map's points.
    [[nodiscard]] Grid grid(double spacing) const;

    /// Land to erode: `coarser` made finer or, without it, noise for the first streams to find their way through.
    [[nodiscard]] Erosion lay(double spacing, const Heightmap* coarser) const;

  private:
    struct Footing {
        double height = -std::numeric_limits<double>::infinity(); ///< The least, unless it is fixed.
        bool fixed = false;
    };

    void lay_row(int row, const Heightmap* coarser, std::uint64_t seed, Heightmap& ground, Rock& rock) const;
    [[nodiscard]] Footing footing_at(Vec2 point, double inland, double uplift, double spacing, bool on_edge) const;
    /// From 0 where the water leaves the area to about 1 on its far side. An island has none.
    [[nodiscard]] double tilt_at(Vec2 point) const;

    ReliefSettings settings_;
    std::uint64_t seed_;
    Box area_;
    std::vector<ValleyCourse> courses_;
    Valleys valleys_;
    Vec2 way_out_;
    Heightmap sketched_; ///< From 1 beside a sketched valley to 0 far from any.
};

} // namespace headwater
