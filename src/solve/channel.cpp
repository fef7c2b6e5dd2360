#include "solve/channel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/hydraulics.hpp"
#include "core/random.hpp"
#include "core/series.hpp"

namespace headwater {
namespace {

// In widths.
constexpr double closest_pools = 5.2;
constexpr double farthest_pools = 6.8;
constexpr double source_taper = 6;
// Shares, at a variation of 1.
constexpr double pool_deepening = 0.3;
constexpr double riffle_widening = 0.07;
constexpr double random_widening = 0.13;

/// Metres of width lost in each metre, on the way into a narrower river.
constexpr double funnel = 0.25;

/// Millimetres keep the file readable; rounding up keeps each floor.
double tidy(double value, double parts = 1000) { return std::ceil(value * parts - 1e-6) / parts; }

/// From 1 in the deepest part of a pool to -1 on a riffle. Pools lie on bends where the spacing allows.
std::vector<double> pool_wave(const Course& course, std::uint64_t seed) {
    std::vector<double> scores(course.size());
    for (std::size_t i = 1; i + 1 < course.size(); ++i) {
        scores[i] = curvature(course.points[i - 1], course.points[i], course.points[i + 1]) * course.widths[i];
    }
    scores = smoothed(scores, course.along, scaled(course.widths, 2));
    for (std::size_t i = 0; i < course.size(); ++i) {
        scores[i] = std::abs(scores[i]) + 0.03 * (scaled_noise(seed, course.points[i], course.widths[i]) - 0.5);
    }
    const auto pools = best_spaced(scores, course.along, course.widths, closest_pools, farthest_pools);
    std::vector<double> pool_along{course.along[pools.front()] - farthest_pools * course.widths.front()};
    for (const std::size_t pool : pools) {
        pool_along.push_back(course.along[pool]);
    }
    pool_along.push_back(pool_along.back() + farthest_pools * course.widths.back());
    std::vector<double> wave;
    for (const double metres : course.along) {
        const auto next = std::upper_bound(pool_along.begin() + 1, pool_along.end() - 1, metres);
        wave.push_back(sine_of_turns(0.25 + (metres - *(next - 1)) / (*next - *(next - 1))));
    }
    return wave;
}

void vary(Course& course, const Brief& brief) {
    const std::uint64_t seed = stir(brief.land->settings.seed, 2);
    const std::vector<double> pools = pool_wave(course, seed);
    for (std::size_t i = 0; i < course.size(); ++i) {
        const double width = course.widths[i];
        double amount = brief.variation();
        course.depths[i] *= 1 + amount * pool_deepening * pools[i];
        for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
            if (brief.sketch.pins[pin].width) {
                amount *= smoothstep(0, 3 * width, std::abs(course.along[i] - course.along[course.pins[pin]]));
            }
        }
        const double random = scaled_noise(stir(seed, 1), course.points[i], 3.5 * width);
        const double widening = amount * (random_widening * random - riffle_widening * pools[i]);
        course.widths[i] = std::max(brief.floor_width(), width * (1 + widening));
    }
}

/// `open` runs from 0 at the floor width to 1 at the full one. Returns the share of the wet area that is left.
double narrow(Course& course, std::size_t i, double open, double floor_width) {
    const double width = mix(floor_width, course.widths[i], open);
    const double share = width / course.widths[i];
    course.widths[i] = width;
    course.depths[i] *= std::sqrt(share);
    return share * std::sqrt(share);
}

/// There the user's width gives way only to a real bend, and not to the corners between stations.
bool is_by_width_pin(const Course& course, const Brief& brief, std::size_t i) {
    for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
        const std::optional<double> width = brief.sketch.pins[pin].width;
        if (width && std::abs(course.along[i] - course.along[course.pins[pin]]) < *width / funnel) {
            return true;
        }
    }
    return false;
}

/// Between pins, junctions and edges, a bend cannot always be opened to fit the river. Then the river narrows to fit
/// it.
void narrow_to_bends(Course& course, const Brief& brief) {
    constexpr double tightest = 0.97;
    const double floor_width = brief.floor_width();
    const Polyline line(course.points);
    std::vector<double> widths = course.widths;
    std::vector<double> steps(course.size());
    std::adjacent_difference(course.along.begin(), course.along.end(), steps.begin());
    const double usual_step = std::max(median(steps), median(widths) / 2);
    for (std::size_t i = 1; i + 1 < course.size(); ++i) {
        const double span = std::max(0.65 * widths[i], course.along[i + 1] - course.along[i]);
        if (course.along[i] < span || course.along[i] + span > line.length()) {
            continue;
        }
        const double across = std::abs(curvature(line.point(line.place_at(course.along[i] - span)), course.points[i],
                                                 line.point(line.place_at(course.along[i] + span))));
        // Between stations the line is straight, so at the river's usual step a corner of longer ones is sharper.
        const double sharpening = std::max(1.1, steps[i] / usual_step);
        const double corner =
            sharpening * std::abs(curvature(course.points[i - 1], course.points[i], course.points[i + 1]));
        const double bend = is_by_width_pin(course, brief, i) ? across : std::max(across, corner);
        if (bend * widths[i] > tightest) {
            for (std::size_t k = 0; k < course.size(); ++k) {
                const double fits = 0.9 * tightest / bend + funnel * std::abs(course.along[k] - course.along[i]);
                course.widths[k] = std::min(course.widths[k], std::max(floor_width, fits));
            }
        }
    }
}

/// What to multiply the depth that a width implies by, on a reach of this slope.
double depth_factor(const Course& course, std::size_t i, double slope, const Sketch& sketch) {
    if (sketch.depth) {
        return 1;
    }
    if (!sketch.width_from_flow) {
        // By Manning's formula the same flow runs shallower down a slope, with depth as slope to the -0.3.
        constexpr double gentle = 0.01;
        return power(std::clamp(slope / gentle, 1.0, 5.0), -0.3);
    }
    const double width = course.flow_widths[i];
    return manning_depth(course.total_flows[i], width, slope) / natural_depth(width);
}

} // namespace

double widest_variation(const Brief& brief) { return 1 + brief.variation() * (riffle_widening + random_widening); }

void shape_channel(Course& course, const Brief& brief) {
    const Heightmap& ground = brief.land->waters.bed();
    const auto on_ground =
        runs_where(course.size(), [&](std::size_t i) { return !std::isnan(ground.at_local(course.points[i])); });
    if (on_ground.empty()) {
        return;
    }
    const std::size_t first = on_ground.front().first;
    const std::size_t last = on_ground.back().last;
    const double length = course.along.back();
    // Off the map, it keeps its width until both banks are clear of the edge.
    const bool spring = first == 0 && !brief.fed;
    double source_length = spring ? std::min(source_taper * course.widths[0], length / 3) : 0.7 * course.along[first];
    double mouth_length = 0.7 * (length - course.along[last]);
    for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
        if (brief.sketch.pins[pin].width) {
            source_length = std::min(source_length, course.along[course.pins[pin]]);
            mouth_length = std::min(mouth_length, length - course.along[course.pins[pin]]);
        }
    }
    vary(course, brief);
    narrow_to_bends(course, brief);
    for (std::size_t i = 0; i < course.size(); ++i) {
        const double fits = std::min(brief.widest_ends.source + funnel * course.along[i],
                                     brief.widest_ends.mouth + funnel * (length - course.along[i]));
        course.widths[i] = std::min(course.widths[i], fits);
        if (course.along[i] < source_length) {
            const double left = narrow(course, i, smoothstep(0, source_length, course.along[i]), brief.floor_width());
            course.flows[i] *= spring ? left : 1; // A spring's water wells up all along its taper.
        } else if (length - course.along[i] < mouth_length) {
            narrow(course, i, smoothstep(0, mouth_length, length - course.along[i]), brief.floor_width());
        }
    }
    // The share that wells up follows the width, which varies, but no water may go missing.
    for (std::size_t i = course.size() - 1; spring && i-- > 0;) {
        course.flows[i] =
            course.along[i] < source_length ? std::min(course.flows[i], course.flows[i + 1]) : course.flows[i];
    }
}

std::vector<Station> stations_of(const Course& course, const Brief& brief, std::span<const double> levels) {
    const auto slopes = downward_slopes(levels, course.along, scaled(course.widths, 3));
    std::vector<Station> stations;
    stations.reserve(course.size());
    for (std::size_t i = 0; i < course.size(); ++i) {
        stations.push_back({.at = course.points[i],
                            .surface = levels[i],
                            .width = tidy(course.widths[i]),
                            .depth = tidy(course.depths[i] * depth_factor(course, i, slopes[i], brief.sketch)),
                            .discharge = course.flows[i],
                            .kind = brief.lake_stations.contains(i) ? Kind::lake : Kind::open});
    }
    tidy_levels(stations);
    return stations;
}

void tidy_levels(std::span<Station> stations) {
    constexpr double grain = 0x1p-30;
    for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
        double& level = stations[i].surface;
        const bool falling = stations[i - 1].surface - level > 2 * grain && level - stations[i + 1].surface > 2 * grain;
        level = falling && stations[i].kind != Kind::lake ? std::round(level / grain) * grain : level;
    }
}

void resize(Station& station, double width, double depth) {
    const double carried = station.velocity * station.width * station.depth;
    station.width = tidy(width);
    station.depth = tidy(depth);
    station.velocity = tidy(carried / (station.width * station.depth), 1e4);
}

} // namespace headwater
