#pragma once

#include "hexes/lattice.hpp"

namespace headwater {

/// The shape of a hex's lake. All its shore can be seen from its middle, so a stream that heads there enters it once.
class Tarn {
  public:
    Tarn(const HexLattice& lattice, Hex hex);

    [[nodiscard]] Vec2 middle() const { return middle_; }
    [[nodiscard]] double longest_radius() const { return radius_; }
    /// Metres from the shore, along the way from the middle. Negative in the lake.
    [[nodiscard]] double ashore(Vec2 point) const;
    /// In the lake, about the metres from the shore. It levels off in the middle, where the bays would meet as spokes.
    [[nodiscard]] double offshore(Vec2 point) const;
    /// Anticlockwise, a little way up the shore.
    [[nodiscard]] Ring outline(double cell) const;

  private:
    [[nodiscard]] double radius_towards(Vec2 direction) const;

    std::uint64_t seed_;
    Vec2 middle_;
    Vec2 axis_;
    double radius_;
};

} // namespace headwater
