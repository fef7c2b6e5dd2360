#include "io/show/pixel_rows.hpp"

#include <algorithm>
#include <array>

// Highway compiles the rest of this file once for each instruction set, and picks one when it runs. The loops have no
// branch, so the compiler vectorises them.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/show/pixel_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headwater::show::HWY_NAMESPACE {
namespace {

constexpr std::array<Colour, 6> by_height{
    {{141, 170, 118}, {162, 182, 128}, {187, 194, 143}, {208, 201, 158}, {214, 197, 165}, {230, 222, 207}}};
constexpr Colour bare_earth{182, 164, 126};
constexpr Colour shadow{38, 52, 66};
constexpr Colour sunlight{255, 250, 226};

struct Lamp {
    Vec2 towards; ///< The level part of the unit vector to the lamp.
    double up = 0;
    double share = 0;
};

/// The sun in the north-west, and weaker lamps so that no slope's direction hides it.
constexpr std::array<Lamp, 3> lamps{{
    {.towards = {-0.55, 0.55}, .up = 0.63, .share = 0.56},
    {.towards = {-0.68, -0.2}, .up = 0.7, .share = 0.22},
    {.towards = {0.2, 0.68}, .up = 0.7, .share = 0.22},
}};

/// 0 on level ground, negative in shade and positive in the sun.
HWY_INLINE double light_on(Vec2 slope) {
    // Steep ground is eased, so that it keeps its detail beside an exaggerated plain.
    const Vec2 eased = slope / std::sqrt(1 + length(slope));
    const double upright = 1 / std::sqrt(1 + dot(eased, eased));
    double light = 0;
    for (const Lamp& lamp : lamps) {
        light += lamp.share * ((lamp.up - dot(eased, lamp.towards)) * upright - lamp.up);
    }
    return light;
}

/// As `ramp`, with no look-up.
HWY_INLINE Colour tint_at(double t) {
    Colour tint = by_height.front();
    for (std::size_t stop = 1; stop < by_height.size(); ++stop) {
        const double place = t * (by_height.size() - 1) - static_cast<double>(stop - 1);
        tint = blend(tint, by_height[stop], std::min(std::max(place, 0.0), 1.0));
    }
    return tint;
}

HWY_FLATTEN void shaded_row(const ReliefRow& heights, const Exposure& chosen, std::span<Colour> colours) {
    const ReliefRow row = heights;
    const Exposure exposure = chosen;
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const double height = row.own[i + 1];
        const Vec2 slope =
            Vec2{rise_through(row.own[i], height, row.own[i + 2]), rise_through(row.south[i], height, row.north[i])} *
            (exposure.gain / row.pixel);
        const double steep = std::min(std::max((length(slope) - 0.2) * (1 / 1.3), 0.0), 1.0);
        const Colour tint = blend(tint_at((height - exposure.lowest) * (1 / exposure.range)), bare_earth,
                                  0.65 * steep * steep * (3 - 2 * steep));
        // Hollows see less of the sky, and crests more.
        const double stands = (height - row.around[i]) * (exposure.gain / row.reach);
        const double sky = 0.2 * stands / (0.4 + std::abs(stands));
        const double light = light_on(slope) + (std::isnan(sky) ? 0 : sky);
        colours[i] = blend(blend(tint, sunlight, std::min(std::max(2.1 * light, 0.0), 1.0)), shadow,
                           -1.65 * std::min(light, 0.0) / (1 - std::min(light, 0.0)));
    }
}

void weighted_rows(std::span<const float> samples, std::size_t stride, std::span<const double> weights,
                   std::span<double> sums) {
    constexpr std::size_t in_cache = 1024;
    for (std::size_t first = 0; first < sums.size(); first += in_cache) {
        const auto part = sums.subspan(first, std::min(in_cache, sums.size() - first));
        std::ranges::fill(part, 0);
        for (std::size_t k = 0; k < weights.size(); ++k) {
            const double weight = weights[k];
            const auto row = samples.subspan(k * stride + first, part.size());
            for (std::size_t i = 0; i < part.size(); ++i) {
                part[i] += weight * row[i];
            }
        }
    }
}

} // namespace
} // namespace headwater::show::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headwater::show {

HWY_EXPORT(shaded_row);
HWY_EXPORT(weighted_rows);

void shade_row(const ReliefRow& row, const Exposure& exposure, std::span<Colour> colours) {
    HWY_DYNAMIC_DISPATCH(shaded_row)(row, exposure, colours);
}

void add_rows(std::span<const float> samples, std::size_t stride, std::span<const double> weights,
              std::span<double> sums) {
    HWY_DYNAMIC_DISPATCH(weighted_rows)(samples, stride, weights, sums);
}

} // namespace headwater::show
#endif
