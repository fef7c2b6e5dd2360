#pragma once

#include <cmath>
#include <cstdint>

#include "core/maths.hpp"
#include "headwater/geometry.hpp"

// A random value is a hash of the seed and a local position, never of a counter, so that an edit in one
// place changes nothing in another.
namespace headwater {

/// Stirs `value` into `seed` with the SplitMix64 finaliser.
constexpr std::uint64_t stir(std::uint64_t seed, std::int64_t value) {
    std::uint64_t bits = seed + 0x9E3779B97F4A7C15U * (static_cast<std::uint64_t>(value) + 1);
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

/// From -1 to 1, for a point of a lattice.
constexpr double random_at(std::uint64_t seed, std::int64_t i, std::int64_t j) {
    return static_cast<double>(stir(stir(seed, i), j) >> 11U) * 0x1p-52 - 1;
}

/// Smooth value noise from -1 to 1, with features about `size` metres across.
inline double noise(std::uint64_t seed, Vec2 local, double size) {
    const Vec2 scaled = local / size;
    const Vec2 corner{std::floor(scaled.x), std::floor(scaled.y)};
    const auto i = static_cast<std::int64_t>(corner.x);
    const auto j = static_cast<std::int64_t>(corner.y);
    const double across = smoothstep(0, 1, scaled.x - corner.x);
    return mix(mix(random_at(seed, i, j), random_at(seed, i + 1, j), across),
               mix(random_at(seed, i, j + 1), random_at(seed, i + 1, j + 1), across),
               smoothstep(0, 1, scaled.y - corner.y));
}

} // namespace headwater
