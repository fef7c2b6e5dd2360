#include "io/water/textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/random.hpp"
#include "headwater/water.hpp"
#include "io/png.hpp"

namespace headwater {
namespace {

constexpr int picture_size = 512;
constexpr int puff_size = picture_size / spray_atlas_size;

constexpr int bricks_a_metre = 4;
constexpr int courses_a_metre = 12;
constexpr double joint_width = 0.011;

/// Red, green, blue and opacity, from 0 to 1.
using Shade = std::array<double, 4>;

template <typename Paint> std::string painted(PngColour colour, const Paint& paint) {
    const PngLayout layout{picture_size, picture_size, colour};
    return png_file(layout, [&](Window run, std::span<std::uint8_t> bytes) {
        auto byte = bytes.begin();
        for_each_sample(run, [&](int column, int row) {
            const Shade shade = paint(column, row);
            for (const double part : std::span(shade).first(layout.pixel_size())) {
                *byte++ = static_cast<std::uint8_t>(std::lround(std::clamp(part, 0.0, 1.0) * 255));
            }
        });
    });
}

/// `at` is in metres, within the tile.
Shade brickwork(Vec2 at) {
    const double courses = at.y * courses_a_metre;
    const int course = static_cast<int>(courses);
    const double bricks = at.x * bricks_a_metre + (course % 2 == 0 ? 0.25 : 0.75);
    const int brick = static_cast<int>(bricks) % bricks_a_metre;
    const Vec2 within{(bricks - std::floor(bricks)) / bricks_a_metre, (courses - course) / courses_a_metre};
    const double to_joint =
        std::min({within.x, 1.0 / bricks_a_metre - within.x, within.y, 1.0 / courses_a_metre - within.y});

    // Noise is laid in each brick's own frame, so the brick that the tile's edge cuts still matches itself.
    const std::uint64_t own = stir(stir(1, course), brick);
    const double grain = 0.07 * noise(own, within, 0.035) + 0.05 * noise(own + 1, within, 0.008);
    const double light = 1 + 0.17 * random_at(own, -1, 0) + grain;
    const double burnt = square((1 + random_at(own, -2, 0)) / 2);
    const double face = smoothstep(-0.0015, 0.0015, to_joint - joint_width / 2 + 0.0015 * noise(own + 2, within, 0.02));
    const double shadow = mix(0.8, 1.0, smoothstep(0, 0.005, std::abs(to_joint - joint_width / 2)));
    const auto part = [&](double mortar, double clay, double burnt_clay) {
        return shadow * mix(mortar * (1 + grain / 2), mix(clay, burnt_clay, burnt) * light, face);
    };
    return {part(0.66, 0.58, 0.42), part(0.63, 0.32, 0.28), part(0.58, 0.24, 0.25), 1};
}

/// `at` runs from -1 to 1 across the puff's square.
double puff_opacity(std::uint64_t seed, Vec2 at) {
    constexpr int lobes = 7;
    const Vec2 bent = at + Vec2{noise(stir(seed, 1), at, 0.35), noise(stir(seed, 2), at, 0.35)} * 0.14;
    double cloud = 0;
    for (int lobe = 0; lobe < lobes; ++lobe) {
        const Vec2 centre = Vec2{random_at(seed, lobe, 0), random_at(seed, lobe, 1)} * (lobe == 0 ? 0.1 : 0.48);
        const double radius = (lobe == 0 ? 0.62 : 0.38) + 0.13 * random_at(seed, lobe, 2);
        cloud = mix(cloud, 1.0, 0.8 * smoothstep(radius, 0, distance(bent, centre)));
    }
    const double froth = 0.5 * noise(stir(seed, 3), bent, 0.22) + 0.3 * noise(stir(seed, 4), bent, 0.1) +
                         0.25 * noise(stir(seed, 5), at, 0.04);
    return smoothstep(0, 1, std::sqrt(cloud) * (0.8 + 0.5 * froth)) * smoothstep(0.94, 0.65, length(at));
}

} // namespace

std::string brick_png() {
    static const std::string png = painted(
        PngColour::rgb, [](int column, int row) { return brickwork(Vec2{column + 0.5, row + 0.5} / picture_size); });
    return png;
}

std::string spray_atlas_png() {
    static const std::string png = painted(PngColour::rgba, [](int column, int row) {
        const int picture = row / puff_size * spray_atlas_size + column / puff_size;
        const Vec2 at = Vec2{column % puff_size + 0.5, row % puff_size + 0.5} * (2.0 / puff_size) - Vec2{1, 1};
        // White also where it is clear, or filtering would draw a dark fringe.
        return Shade{1, 1, 1, puff_opacity(stir(2, picture), at)};
    });
    return png;
}

} // namespace headwater
