#pragma once

#include <cstdint>
#include <vector>

#include "ground/flow_tree.hpp"
#include "headwater/heightmap.hpp"

namespace headwater {

/// What each sample of a map brings to erosion.
struct Rock {
    /// Even uplift, with no bounds and nothing fixed.
    explicit Rock(std::size_t samples);

    std::vector<float> uplift;       ///< Relative to `ErosionStep::uplift`.
    std::vector<float> lowest;       ///< The ground is held at or above this.
    std::vector<float> highest;      ///< And under this, except where that would leave a pit.
    std::vector<std::uint8_t> fixed; ///< 1 where it keeps its height and swallows streams, as all the edge must.
};

/// One step of dz/dt = uplift - √catchment × slope + creep × curvature. Time is counted so that the rock's erodibility
/// is 1: where creep is small, the land settles at slope = uplift / √catchment, in metres.
struct ErosionStep {
    double time = 1;
    double uplift = 1;
    double creep = 0;    ///< Square metres. Hilltops are rounded over a few times its root.
    double hillside = 0; ///< Metres. A catchment much under its square slopes no more than one of that size.
    double steepest = 1; ///< Slopes over this slide.
};

/// Rising land that streams cut down. After any step, every sample drains to a fixed one.
class Erosion {
  public:
    /// `ground` is a whole map of square cells.
    Erosion(Heightmap ground, Rock rock, std::uint64_t seed);

    /// It is implicit along the streams, so it is stable for any time, and its steady state is exact.
    void advance(const ErosionStep& step);

    [[nodiscard]] const Heightmap& ground() const { return ground_; }
    [[nodiscard]] Heightmap take() && { return std::move(ground_); }
    /// Of the last step.
    [[nodiscard]] const FlowTree& streams() const { return streams_; }
    /// The most that any sample stands above the fixed one that it drains to.
    [[nodiscard]] double relief() const;

  private:
    Heightmap ground_;
    Rock rock_;
    std::uint64_t seed_;
    FlowTree streams_;
};

} // namespace headwater
