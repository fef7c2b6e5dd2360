#include "ground/landform.hpp"

#include <cmath>
#include <functional>

#include "core/polyline.hpp"
#include "core/random.hpp"
#include "ground/noise.hpp"
#include "ground/valley_course.hpp"

namespace headwater {
namespace {

/// Points as seen along a seeded strike, drawn out so that ranges run along it.
std::vector<Vec2> along_strike(std::span<const Vec2> points, std::uint64_t seed) {
    constexpr double elongation = 3;
    const Vec2 strike = seeded_heading(seed);
    std::vector<Vec2> seen(points.size());
    std::ranges::transform(points, seen.begin(),
                           [&](Vec2 point) { return Vec2{dot(point, strike) / elongation, cross(strike, point)}; });
    return seen;
}

std::vector<float> inland_at(std::span<const Vec2> points, Landform form, const Box& map, std::uint64_t seed) {
    const Vec2 half = (map.high - map.low) / 2;
    const double across = 2 * std::min(half.x, half.y);
    const bool lone = form == Landform::island;
    std::vector<float> inland =
        noise_at({.seed = seed, .size = across * (lone ? 0.36 : 0.2), .octaves = 6, .gain = 0.45F}, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec2 offset = points[i] - map.low - half;
        const Vec2 share{square(offset.x / half.x), square(offset.y / half.y)};
        const double shape = lone ? 0.95 - 1.5 * (share.x + share.y) + 1.5 * inland[i] : 2.6 * inland[i] - 0.04;
        // Open sea all round.
        const double rim = 3 * (0.86 - std::sqrt(square(share.x) + square(share.y))) + 0.6 * inland[i] - 0.15;
        const double overlap = std::max(0.0, 0.4 - std::abs(shape - rim));
        inland[i] = static_cast<float>(std::min(shape, rim) - square(overlap) / 1.6);
    }
    return inland;
}

/// A line that is all at sea stays as it is.
std::vector<Vec2> to_the_coast(const Polyline& line, const std::function<bool(Vec2)>& on_land) {
    constexpr double stride = 20;
    const auto point_at = [&](double metres) { return line.point(line.place_at(metres)); };
    std::vector<Vec2> points(line.points().begin(), line.points().end());
    if (on_land(points.back())) {
        const Vec2 ahead = unit(points.back() - points[points.size() - 2]) * stride;
        Vec2 mouth = points.back() + ahead;
        while (on_land(mouth)) {
            mouth += ahead;
        }
        points.push_back(mouth);
        return points;
    }
    double kept = line.length();
    while (kept > stride && !on_land(point_at(kept - stride))) {
        kept -= stride;
    }
    if (kept > stride) {
        points.resize(line.place_at(kept).segment + 1);
        points.push_back(point_at(kept));
    }
    return points;
}

} // namespace

Vec2 seeded_heading(std::uint64_t seed) {
    const double turns = random_at(seed, 0, 0);
    return {sine_of_turns(turns + 0.25), sine_of_turns(turns)};
}

Wear wear_of(Landform form) {
    switch (form) {
    case Landform::plains:
        return {.creep = 120,
                .hillside = 60,
                .steepest = 0.7,
                .alluvium = 0.04,
                .age = 100,
                .most_uplift = 0.8,
                .valleys = 0.2};
    case Landform::hills:
        return {.creep = 25, .hillside = 45, .steepest = 0.75, .alluvium = 0.06, .age = 140, .valleys = 1};
    case Landform::ridges:
        return {.creep = 15, .hillside = 30, .steepest = 0.9, .alluvium = 0.04, .age = 60, .valleys = 0.6};
    default:
        return {.creep = 20, .hillside = 22, .steepest = 0.7, .alluvium = 0.06, .age = 4, .valleys = 0.6};
    }
}

Tectonics tectonics_at(std::span<const Vec2> points, std::span<const float> sketched, Landform form, const Box& map,
                       std::uint64_t seed) {
    Tectonics land{.uplift = noise_at({.seed = stir(seed, 1), .size = 2600, .octaves = 6, .gain = 0.68F}, points),
                   .inland = has_coast(form) ? inland_at(points, form, map, stir(seed, 2))
                                             : std::vector<float>(points.size(), 1)};
    const std::vector<float> ranges = noise_at({.seed = stir(seed, 4),
                                                .size = form == Landform::ridges ? 2400.0 : 1700.0,
                                                .octaves = 3,
                                                .gain = 0.35F,
                                                .ridged = true},
                                               along_strike(points, stir(seed, 3)));
    const double beside_sketch = form == Landform::plains ? 0.06 : wear_of(form).valleys / 2;
    const Vec2 highland = seeded_heading(stir(seed, 5));
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double swell = land.uplift[i];
        const double range = smoothstep(-0.2, 1, ranges[i]);
        double uplift = (0.3 + 0.5 * range) * square(1 + (has_coast(form) ? 1.6 : 0.9) * swell);
        if (form == Landform::plains) {
            uplift = 0.055 * (1 + swell) + square(smoothstep(0, 0.4, swell));
        } else if (form == Landform::ridges) {
            uplift = (0.08 + square(range)) * (1 + swell);
        } else if (has_coast(form)) {
            // Lowlands lie along one side.
            const double side = dot(points[i] - mix(map.low, map.high, 0.5), highland) / distance(map.low, map.high);
            uplift *= mix(0.2, 1, smoothstep(-0.2, 0.12, side + 0.25 * swell));
        }
        // Near the map's edge, only a valley's own sides become land.
        const Vec2 low = points[i] - map.low;
        const Vec2 high = map.high - points[i];
        const double room =
            std::max(smoothstep(0, 500, std::min({low.x, low.y, high.x, high.y})), smoothstep(0.97, 1, sketched[i]));
        land.inland[i] += static_cast<float>(room) * sketched[i] * std::max(0.0F, 0.3F - land.inland[i]);
        uplift *= mix(0.12, 1, smoothstep(-0.1, 1.1, land.inland[i]));
        land.uplift[i] = static_cast<float>(std::max(uplift, beside_sketch * sketched[i] * (1 + swell)));
    }
    return land;
}

std::vector<Sketch> ending_at_the_coast(std::span<const Sketch> sketches, Landform form, const Box& map,
                                        std::uint64_t seed) {
    std::vector<Sketch> ended(sketches.begin(), sketches.end());
    if (!has_coast(form)) {
        return ended;
    }
    for (Sketch& sketch : ended) {
        sketch.points = usable_points(sketch, map);
    }
    std::erase_if(ended, [](const Sketch& sketch) { return sketch.points.size() < 2; });
    std::vector<Polyline> lines;
    std::ranges::transform(ended, std::back_inserter(lines),
                           [](const Sketch& sketch) { return Polyline(sketch.points); });
    const auto on_land = [&](Vec2 point) { return inland_at(std::array{point}, form, map, stir(seed, 2))[0] > 0; };
    for (std::size_t i = 0; i < ended.size(); ++i) {
        const bool joins = std::ranges::any_of(lines, [&](const Polyline& other) {
            return &other != &lines[i] && other.comes_within(ended[i].points.back(), joining_distance);
        });
        if (!joins) {
            ended[i].points = to_the_coast(lines[i], on_land);
        }
    }
    return ended;
}

} // namespace headwater
