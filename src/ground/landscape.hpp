#pragma once

#include "ground/hills.hpp"
#include "ground/valleys.hpp"

namespace headwater {

/// Generated land as a function of position: valley floors along the sketches, and hills that drain to them.
class Landscape {
  public:
    struct Spot {
        double height = 0;
        double roughness = 0; ///< Metres of fine detail that suit it.
    };

    Landscape(const Box& map, std::span<const Sketch> sketches, std::uint64_t seed, double relief);

    [[nodiscard]] Spot at(Vec2 point) const;

  private:
    std::uint64_t seed_;
    double ruggedness_;
    Valleys valleys_;
    Hills hills_;
};

} // namespace headwater
