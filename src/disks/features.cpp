// Patches and hills, each as a function of one point.
#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "ground/noise.hpp"
#include "headwater/disk.hpp"

namespace headwater {
namespace {

/// Where a feature's own east points.
Vec2 axis_at(double degrees) { return {sine_of_turns(degrees / 360 + 0.25), sine_of_turns(degrees / 360)}; }
Vec2 in_frame(Vec2 offset, Vec2 axis) { return {dot(offset, axis), cross(axis, offset)}; }

using FourWeights = std::array<double, 4>;

/// Catmull-Rom: it passes through the samples.
FourWeights through_samples(double t) {
    const double s = 1 - t;
    return {-t * s * s / 2, s * (1 + t - 1.5 * t * t), t * (1 + s - 1.5 * s * s), -s * t * t / 2};
}

/// B-spline: it stays within the samples' range.
FourWeights within_samples(double t) {
    const double s = 1 - t;
    return {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6};
}

float clamped_sample(const Heightmap& map, int column, int row) {
    return map.at(std::clamp(column, 0, map.window().columns - 1), std::clamp(row, 0, map.window().rows - 1));
}

/// `index` is a fractional (column, row) on the map.
double bicubic_at(const Heightmap& map, Vec2 index, FourWeights (*weights)(double)) {
    const int column = static_cast<int>(index.x);
    const int row = static_cast<int>(index.y);
    const FourWeights across = weights(index.x - column);
    double sum = 0;
    for (int r = row - 1; const double down : weights(index.y - row)) {
        for (int c = column - 1; const double weight : across) {
            sum += down * weight * clamped_sample(map, c++, r);
        }
        ++r;
    }
    return sum;
}

/// Each sample becomes the mean of those from `before` samples before it to `after` after it, along one axis.
void box_filter(Heightmap& map, bool along_rows, int before, int after) {
    const Window all = map.window();
    const int count = along_rows ? all.columns : all.rows;
    std::vector<double> sums(static_cast<std::size_t>(count + before + after) + 1);
    for (int line = 0; line < (along_rows ? all.rows : all.columns); ++line) {
        const auto sample = [&](int i) -> float& { return along_rows ? map(i, line) : map(line, i); };
        for (int i = 0; i < count + before + after; ++i) {
            sums[i + 1] = sums[i] + sample(std::clamp(i - before, 0, count - 1));
        }
        for (int i = 0; i < count; ++i) {
            sample(i) = static_cast<float>((sums[i + before + after + 1] - sums[i]) / (before + after + 1));
        }
    }
}

/// Shrinks the valid samples back from NoData, then blurs them as far out again. Unlike a function of the distance
/// to NoData, that has no crease midway between two holes.
Heightmap weights_round_holes(const Heightmap& heights, Vec2 feather_in_samples) {
    Heightmap weights(heights.grid());
    std::ranges::transform(heights.samples(), weights.samples().begin(),
                           [](float height) { return std::isnan(height) ? 1.0F : 0.0F; });
    // The interpolation spreads the edge over three samples more.
    const auto blur = [&](bool along_rows) {
        const double samples = along_rows ? feather_in_samples.x : feather_in_samples.y;
        return std::max(0, static_cast<int>(std::lround((samples - 3) / 2)));
    };
    for (const bool along_rows : {true, false}) {
        box_filter(weights, along_rows, blur(along_rows) + 1, blur(along_rows) + 1);
        std::ranges::transform(weights.samples(), weights.samples().begin(),
                               [](float hole) { return hole > 0 ? 1.0F : 0.0F; });
    }
    std::ranges::transform(weights.samples(), weights.samples().begin(), [](float hole) { return 1 - hole; });
    for (const bool along_rows : {true, false}) {
        const int half = blur(along_rows) / 2;
        box_filter(weights, along_rows, half, blur(along_rows) - half);
        box_filter(weights, along_rows, blur(along_rows) - half, half);
    }
    return weights;
}

/// NoData beside a height becomes the mean of the heights round it.
void fill_rim_of_holes(Heightmap& heights) {
    const Heightmap old = heights.copy();
    for_each_sample(heights.window(), [&](int column, int row) {
        if (!std::isnan(old.at(column, row))) {
            return;
        }
        double sum = 0;
        int count = 0;
        for_each_sample(Window{column, row, 1, 1}.grown(1), [&](int c, int r) {
            if (!std::isnan(old.at(c, r))) {
                sum += old.at(c, r);
                ++count;
            }
        });
        heights(column, row) = count > 0 ? static_cast<float>(sum / count) : no_data;
    });
}

void force_patch(const LandscapePatch& patch, double anchor_ground, std::span<const Vec2> offsets,
                 std::span<float> heights) {
    const PatchSurface& surface = *patch.surface;
    const Window samples = surface.heights.window();
    const Vec2 axis = axis_at(patch.rotation);
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        const Vec2 at = in_frame(offsets[i], axis);
        // A product, where the nearer side alone would leave a crease into each corner.
        double weight = smoothstep(0, patch.feather, patch.size.x / 2 - std::abs(at.x)) *
                        smoothstep(0, patch.feather, patch.size.y / 2 - std::abs(at.y));
        const Vec2 index{(0.5 + at.x / patch.size.x) * (samples.columns - 1),
                         (0.5 - at.y / patch.size.y) * (samples.rows - 1)};
        if (weight > 0 && surface.weights) {
            weight *= bicubic_at(*surface.weights, index, within_samples);
        }
        const double own = weight > 0 ? bicubic_at(surface.heights, index, through_samples) : no_data;
        if (std::isnan(own) || std::isnan(heights[i])) {
            continue;
        }
        double base = 0;
        if (patch.heights != LandscapePatch::Heights::absolute) {
            base = patch.heights == LandscapePatch::Heights::above_centre ? anchor_ground : heights[i];
        }
        heights[i] = static_cast<float>(mix(heights[i], base + own, weight));
    }
}

/// A round top, a steep shoulder and a long hollow foot, for `t` from the summit at 0 to the foot at 1.
double hill_profile(double t) { return t < 1 ? square(1 - t * t) / (1 + t * t) : 0; }

/// The share of the way up to the summit, at points in the unit circle. Noise only takes height away,
/// so the summit stays the one highest point, and the foot stays in the circle.
std::vector<double> hill_shares(const Hill& hill, std::span<const Vec2> points) {
    const auto sampled = [&](int layer, Fractal fractal, const auto& at) {
        fractal.seed = stir(hill.seed, layer);
        std::vector<float> values(at.size());
        sample_noise(fractal, at, values);
        return values;
    };
    // Gradient noise is 0 on its lattice, so the summit is kept off that.
    std::vector<Vec2> moved(points.size());
    std::ranges::transform(points, moved.begin(), [](Vec2 point) { return point + Vec2{7.37, 3.19}; });
    const std::vector<float> lobes = sampled(0, {.size = 0.8, .octaves = 2, .gain = 0.3F}, moved);
    const std::vector<float> bends = sampled(1, {.size = 0.4, .octaves = 3}, moved);
    const std::vector<float> knolls = sampled(2, {.size = 0.16, .octaves = 3}, moved);
    // On a cone, noise is drawn out down the slope, into spurs and gullies.
    std::vector<Vec3> on_cone(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double out = length(points[i]);
        const Vec2 way = unit(points[i]);
        on_cone[i] = lifted(way * (0.3 + out) + left_of(way) * (0.12 * bends[i]), 0.37);
    }
    const std::vector<float> spurs = sampled(3, {.size = 0.9, .octaves = 3, .gain = 0.4F, .ridged = true}, on_cone);
    std::vector<double> shares(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double out = length(points[i]);
        const double worn = (0.6 * (1 - spurs[i]) + 0.11 * (1 - knolls[i])) * smoothstep(0, 0.7, out);
        shares[i] = hill_profile(out * (1 + 0.5 * smoothstep(-0.3, 0.7, lobes[i]))) / (1 + hill.roughness * worn);
    }
    return shares;
}

void force_hill(const Hill& hill, double anchor_ground, std::span<const Vec2> offsets, std::span<float> heights) {
    const double summit = hill.absolute ? hill.height : anchor_ground + hill.height;
    const Vec2 axis = axis_at(hill.rotation);
    std::vector<Vec2> points;
    std::vector<float*> targets;
    for (std::size_t i = 0; i < offsets.size() && summit > anchor_ground; ++i) {
        const Vec2 at = in_frame(offsets[i], axis);
        if (const Vec2 point{at.x / hill.radii.x, at.y / hill.radii.y}; dot(point, point) < 1 && heights[i] < summit) {
            points.push_back(point);
            targets.push_back(&heights[i]);
        }
    }
    const std::vector<double> shares = hill_shares(hill, points);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        // Where the land itself rises to the summit's height, the hill fades into it.
        const double under = summit - *targets[i];
        if (const double rise = shares[i] * under * smoothstep(0, (summit - anchor_ground) / 2, under); rise > 0) {
            *targets[i] = static_cast<float>(*targets[i] + rise);
        }
    }
}

} // namespace

std::shared_ptr<const PatchSurface> patch_surface(Heightmap heights, Vec2 size, double feather) {
    std::optional<Heightmap> weights;
    if (std::ranges::any_of(heights.samples(), [](float height) { return std::isnan(height); })) {
        const Window all = heights.window();
        weights =
            weights_round_holes(heights, {feather / size.x * (all.columns - 1), feather / size.y * (all.rows - 1)});
        fill_rim_of_holes(heights); // A cubic reads two samples out.
        fill_rim_of_holes(heights);
    }
    return std::make_shared<const PatchSurface>(PatchSurface{std::move(heights), std::move(weights)});
}

Ring outline_of(const ForcedFeature& feature) {
    Ring ring;
    if (const auto* patch = std::get_if<LandscapePatch>(&feature.shape)) {
        const Vec2 half = patch->size / 2;
        ring = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    } else {
        constexpr int sides = 48;
        const Vec2 radii = std::get<Hill>(feature.shape).radii / axis_at(180.0 / sides).x;
        ring.reserve(sides);
        for (int side = 0; side < sides; ++side) {
            const Vec2 way = axis_at(360.0 * side / sides);
            ring.push_back({way.x * radii.x, way.y * radii.y});
        }
    }
    const Vec2 axis = axis_at(std::visit([](const auto& shape) { return shape.rotation; }, feature.shape));
    std::ranges::transform(ring, ring.begin(), [&](Vec2 at) { return axis * at.x + left_of(axis) * at.y; });
    return ring;
}

double reach_of(const ForcedFeature& feature) {
    return length(std::ranges::max(outline_of(feature), {}, [](Vec2 at) { return dot(at, at); }));
}

void force(const ForcedFeature& feature, double anchor_ground, std::span<const Vec2> offsets,
           std::span<float> heights) {
    if (const auto* patch = std::get_if<LandscapePatch>(&feature.shape)) {
        force_patch(*patch, anchor_ground, offsets, heights);
    } else {
        force_hill(std::get<Hill>(feature.shape), anchor_ground, offsets, heights);
    }
}

} // namespace headwater
