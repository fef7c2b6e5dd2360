#include "ground/noise.hpp"

#include <array>
#include <cstddef>

#include "core/random.hpp"

// Highway compiles the rest of this file once for each instruction set, and picks one when it runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/noise.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// Coordinates are 32-bit fixed point that wraps round, as does the lattice. So noise is as fine on the far side of a
// planet as at the origin, and repeats only after 4,096 cells.
HWY_BEFORE_NAMESPACE();
namespace headwater::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Words = hn::RebindToUnsigned<Floats>;
using Integers = hn::RebindToSigned<Floats>;
using Float = hn::Vec<Floats>;
using Word = hn::Vec<Words>;

constexpr int fraction_bits = 20;
constexpr std::uint32_t one_cell = 1U << fraction_bits;
constexpr std::size_t batch = 64;
using Column = std::array<std::uint32_t, batch>;

HWY_INLINE Word word(std::uint32_t value) { return hn::Set(Words(), value); }
HWY_INLINE Float real(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Float signed_value(Word bits) { return hn::ConvertTo(Floats(), hn::BitCast(Integers(), bits)); }
HWY_INLINE Float between(Float a, Float b, Float share) { return a + (b - a) * share; }
HWY_INLINE Float eased(Float t) { return t * t * t * (t * (t * real(6) - real(15)) + real(10)); }
HWY_INLINE Float fraction(Word at) { return signed_value(at & word(one_cell - 1)) * real(1.0F / one_cell); }

/// An axis's share of the hash of the lattice point at or before a coordinate.
HWY_INLINE Word share_of(Word at, std::uint32_t prime) { return hn::ShiftRight<fraction_bits>(at) * word(prime); }

HWY_INLINE Word scrambled(Word bits) {
    const Word once = (bits ^ hn::ShiftRight<15>(bits)) * word(0x2C1B3C6DU);
    return (once ^ hn::ShiftRight<13>(once)) * word(0x297A2D39U);
}

constexpr std::array<std::uint32_t, 3> primes{0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU};

/// Each part of a gradient is within ±2³¹, so a square's value is too.
HWY_INLINE Float square_noise(Word key, Word x, Word y) {
    const Float u = fraction(x);
    const Float v = fraction(y);
    const Word west = share_of(x, primes[0]) ^ key;
    const Word east = share_of(x + word(one_cell), primes[0]) ^ key;
    const Word south = share_of(y, primes[1]);
    const Word north = share_of(y + word(one_cell), primes[1]);
    const Word a = scrambled(west + south);
    const Word b = scrambled(east + south);
    const Word c = scrambled(west + north);
    const Word d = scrambled(east + north);
    const Float back_u = u - real(1);
    const Float back_v = v - real(1);
    const Float across = eased(u);
    return between(between(signed_value(a) * u + signed_value(hn::ShiftLeft<12>(a)) * v,
                           signed_value(b) * back_u + signed_value(hn::ShiftLeft<12>(b)) * v, across),
                   between(signed_value(c) * u + signed_value(hn::ShiftLeft<12>(c)) * back_v,
                           signed_value(d) * back_u + signed_value(hn::ShiftLeft<12>(d)) * back_v, across),
                   eased(v));
}

HWY_INLINE Float corner_slope(Word shares, Float u, Float v, Float w) {
    const Word bits = scrambled(shares);
    return signed_value(bits) * u + signed_value(hn::ShiftLeft<8>(bits)) * v +
           signed_value(hn::ShiftLeft<16>(bits)) * w;
}

/// One face of a cube of the lattice, `w` under the point.
HWY_INLINE Float face_noise(Word layer, Word x, Word y, Float w) {
    const Float u = fraction(x);
    const Float v = fraction(y);
    const Word west = share_of(x, primes[0]) + layer;
    const Word east = share_of(x + word(one_cell), primes[0]) + layer;
    const Word south = share_of(y, primes[1]);
    const Word north = share_of(y + word(one_cell), primes[1]);
    const Float back_u = u - real(1);
    const Float back_v = v - real(1);
    const Float across = eased(u);
    return between(
        between(corner_slope(west + south, u, v, w), corner_slope(east + south, back_u, v, w), across),
        between(corner_slope(west + north, u, back_v, w), corner_slope(east + north, back_u, back_v, w), across),
        eased(v));
}

HWY_INLINE Float cube_noise(Word key, Word x, Word y, Word z) {
    const Float w = fraction(z);
    return between(face_noise(share_of(z, primes[2]) ^ key, x, y, w),
                   face_noise(share_of(z + word(one_cell), primes[2]) ^ key, x, y, w - real(1)), eased(w));
}

template <bool Solid>
HWY_INLINE void sum_octaves(const Fractal& fractal, const std::array<Column, 3>& axes, std::size_t count, float* sums) {
    for (std::size_t first = 0; first < count; first += hn::Lanes(Floats())) {
        Word x = hn::LoadU(Words(), &axes[0][first]);
        Word y = hn::LoadU(Words(), &axes[1][first]);
        Word z = hn::LoadU(Words(), &axes[2][first]);
        Float sum = real(0);
        float height = 1;
        float total = 0;
        for (int octave = 0; octave < fractal.octaves; ++octave) {
            const std::uint64_t random = stir(fractal.seed, octave);
            const Word key = word(static_cast<std::uint32_t>(random));
            // The octaves' lattices are shifted and turned, so that they never line up.
            const Word from_x = x + word(static_cast<std::uint32_t>(random >> 20U));
            const Word from_y = y + word(static_cast<std::uint32_t>(random >> 32U));
            Float value = real(0x1.8p-31F);
            if constexpr (Solid) {
                value = value * cube_noise(key, from_x, from_y, z + key);
                x = from_y + from_y;
                y = z + z;
            } else {
                value = value * square_noise(key, from_x, from_y);
                x = from_x + from_x + from_y;
                y = from_y + from_y - from_x;
            }
            z = from_x + from_x;
            value = fractal.ridged ? real(1) - real(3) * hn::Abs(value) : value;
            sum = sum + real(height) * hn::Min(hn::Max(value, real(-1)), real(1));
            total += height;
            height *= fractal.gain;
        }
        hn::StoreU(sum / real(total), Floats(), sums + first);
    }
}

HWY_INLINE std::uint32_t fixed_point(double value) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

template <typename Point>
HWY_INLINE void sample_batches(const Fractal& fractal, std::span<const Point> points, std::span<float> values) {
    constexpr bool solid = std::is_same_v<Point, Vec3>;
    const double scale = one_cell / fractal.size;
    std::array<Column, 3> axes{};
    std::array<float, batch> sums{};
    for (std::size_t first = 0; first < points.size(); first += batch) {
        const std::size_t count = std::min(batch, points.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            axes[0][i] = fixed_point(points[first + i].x * scale);
            axes[1][i] = fixed_point(points[first + i].y * scale);
            if constexpr (solid) {
                axes[2][i] = fixed_point(points[first + i].z * scale);
            }
        }
        sum_octaves<solid>(fractal, axes, count, sums.data());
        std::copy_n(sums.begin(), count, values.subspan(first).begin());
    }
}

void flat_noise(const Fractal& fractal, std::span<const Vec2> points, std::span<float> values) {
    sample_batches(fractal, points, values);
}

void solid_noise(const Fractal& fractal, std::span<const Vec3> points, std::span<float> values) {
    sample_batches(fractal, points, values);
}

} // namespace
} // namespace headwater::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headwater {

HWY_EXPORT(flat_noise);
HWY_EXPORT(solid_noise);

void sample_noise(const Fractal& fractal, std::span<const Vec2> points, std::span<float> values) {
    HWY_DYNAMIC_DISPATCH(flat_noise)(fractal, points, values);
}

void sample_noise(const Fractal& fractal, std::span<const Vec3> points, std::span<float> values) {
    HWY_DYNAMIC_DISPATCH(solid_noise)(fractal, points, values);
}

} // namespace headwater
#endif
