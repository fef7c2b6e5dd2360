#include "hexes/tarn.hpp"

#include <cmath>

#include "core/random.hpp"

namespace headwater {

Tarn::Tarn(const HexLattice& lattice, Hex hex)
    : seed_(stir(stir(stir(lattice.map().settings.seed, 36), hex.q), hex.r)),
      middle_(lattice.point(lattice.middle(hex))), axis_(unit(lattice.gate(hex).crossing.at - middle_)),
      // Its rivers need room to fall, between the shore and the rim.
      radius_((lattice.across() / 2.0 - 2.9) * lattice.spacing() * (0.85 + 0.15 * random_at(seed_, 0, 0))) {}

double Tarn::radius_towards(Vec2 direction) const {
    const double oval = 1 / std::sqrt(1 + square(cross(axis_, direction)));
    const double bays = 0.6 * noise(seed_, direction, 0.6) + 0.3 * noise(seed_ + 1, direction, 0.24) +
                        0.1 * noise(seed_ + 2, direction, 0.1);
    return radius_ * oval * (0.7 + 0.3 * 1.6 * bays / std::sqrt(1 + 1.5 * square(bays)));
}

double Tarn::ashore(Vec2 point) const { return distance(point, middle_) - radius_towards(unit(point - middle_)); }

double Tarn::offshore(Vec2 point) const {
    const double share = distance(point, middle_) / radius_towards(unit(point - middle_));
    return 0.4 * radius_ * (1 - square(share));
}

Ring Tarn::outline(double cell) const {
    const auto count = static_cast<std::size_t>(4 * radius_ / cell) + 32;
    Ring ring(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double turns = static_cast<double>(i) / static_cast<double>(count);
        const Vec2 direction{sine_of_turns(turns + 0.25), sine_of_turns(turns)};
        const Vec2 point = middle_ + direction * (radius_towards(direction) + cell / 4);
        ring[i] = Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000;
    }
    return ring;
}

} // namespace headwater
