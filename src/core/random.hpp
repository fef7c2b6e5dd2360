#pragma once

#include <algorithm>
#include <array>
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

/// A hash of a local point, to the millimetre.
inline std::uint64_t key_of(std::uint64_t seed, Vec2 local) {
    return stir(stir(seed, std::llround(local.x * 1000)), std::llround(local.y * 1000));
}

/// From -1 to 1, for a point of a lattice.
constexpr double random_at(std::uint64_t seed, std::int64_t i, std::int64_t j) {
    return static_cast<double>(stir(stir(seed, i), j) >> 11U) * 0x1p-52 - 1;
}

/// Smooth value noise from -1 to 1, with features about `size` metres across. It is quickest for a run of near points.
class NoiseWalk {
  public:
    NoiseWalk(std::uint64_t seed, double size) : seed_(seed), size_(size) {}

    [[nodiscard]] double at(Vec2 local) {
        const Vec2 scaled = local / size_;
        if (const Vec2 corner{std::floor(scaled.x), std::floor(scaled.y)}; corner != corner_) {
            corner_ = corner;
            const auto i = static_cast<std::int64_t>(corner.x);
            const auto j = static_cast<std::int64_t>(corner.y);
            values_ = {random_at(seed_, i, j), random_at(seed_, i + 1, j), random_at(seed_, i, j + 1),
                       random_at(seed_, i + 1, j + 1)};
        }
        const double across = smoothstep(0, 1, scaled.x - corner_.x);
        return mix(mix(values_[0], values_[1], across), mix(values_[2], values_[3], across),
                   smoothstep(0, 1, scaled.y - corner_.y));
    }

  private:
    std::uint64_t seed_;
    double size_;
    Vec2 corner_{0.5, 0.5}; ///< Of the last point's square of the lattice; at first, of none.
    std::array<double, 4> values_{};
};

inline double noise(std::uint64_t seed, Vec2 local, double size) { return NoiseWalk(seed, size).at(local); }

/// The same where `size` itself changes from place to place. Scaling the coordinates would make the noise
/// race far from the origin, so this blends the two nearest fixed sizes.
inline double scaled_noise(std::uint64_t seed, Vec2 local, double size) {
    int octave = 0;
    const double share = 2 * std::frexp(size, &octave) - 1;
    const double finer = noise(stir(seed, octave - 1), local, std::ldexp(1, octave - 1));
    const double coarser = noise(stir(seed, octave), local, std::ldexp(1, octave));
    return std::clamp(mix(finer, coarser, share) / std::sqrt(square(share) + square(1 - share)), -1.0, 1.0);
}

} // namespace headwater
