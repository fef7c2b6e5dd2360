#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

/// Gradient noise, summed over octaves that are each about half the size of the last.
struct Fractal {
    std::uint64_t seed = 0;
    double size = 1;     ///< Metres between the lattice points of the first octave.
    int octaves = 1;     ///< 1 to 10.
    float gain = 0.5F;   ///< Each octave's height, as a share of the one before.
    bool ridged = false; ///< Each octave is folded, so that sharp crests stand where it would be 0.
};

/// One value for each point, from -1 to 1 and mostly within half of that. It depends on that point alone: not on
/// the batch or on the processor. Batches of 64 or more run at full speed.
void sample_noise(const Fractal& fractal, std::span<const Vec2> points, std::span<float> values);
void sample_noise(const Fractal& fractal, std::span<const Vec3> points, std::span<float> values);

[[nodiscard]] inline std::vector<float> noise_at(const Fractal& fractal, std::span<const Vec2> points) {
    std::vector<float> values(points.size());
    sample_noise(fractal, points, values);
    return values;
}

} // namespace headwater
