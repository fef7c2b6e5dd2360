#include "solve/meander.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "core/series.hpp"
#include "solve/surface.hpp"

namespace headwater {
namespace {

// In widths. With this swing a wave is about twelve widths of channel, so its two pools are six apart.
constexpr double shortest_wave = 9.5;
constexpr double longest_wave = 13;
constexpr double swing = 1.6;
constexpr double drift = 1.8;
constexpr double drift_size = 22;

/// Where each node would go on a perfect plain, as (downstream, left) metres.
std::vector<Vec2> free_moves(const Course& course, const Brief& brief) {
    const std::uint64_t seed = stir(brief.land->settings.seed, 1);
    std::vector<double> scores;
    scores.reserve(course.size());
    for (std::size_t i = 0; i < course.size(); ++i) {
        scores.push_back(scaled_noise(seed, course.points[i], 2 * course.widths[i]) - 0.7);
    }
    // Whole waves run between places that the ground's coordinates pick, so an edit flips no bend far away.
    const auto starts = best_spaced(scores, course.along, course.widths, shortest_wave, longest_wave);
    std::vector<double> phases;
    std::vector<double> phase_along;
    const auto add_start = [&](double metres) {
        phases.push_back(static_cast<double>(phases.size()));
        phase_along.push_back(metres);
    };
    add_start(course.along[starts.front()] - longest_wave * course.widths.front());
    for (const std::size_t start : starts) {
        add_start(course.along[start]);
    }
    add_start(course.along[starts.back()] + longest_wave * course.widths.back());

    std::vector<Vec2> moves;
    for (std::size_t i = 0; i < course.size(); ++i) {
        const Vec2 at = course.points[i];
        const double width = course.widths[i];
        const double phase = interpolate(phases, phase_along, course.along[i]);
        const double size = brief.meander() * swing * (1 + 0.55 * scaled_noise(stir(seed, 1), at, 6 * width));
        const double wave = sine_of_turns(phase);
        const double wander =
            std::min(brief.meander(), 1.0) * drift * scaled_noise(stir(seed, 2), at, drift_size * width);
        // The first term rounds a sine into the sine-generated curve of real bends; the second leans them upstream.
        const double ahead = -0.07 * square(size) * sine_of_turns(2 * phase) - 0.1 * square(size * wave);
        moves.push_back(Vec2{ahead, size * wave + wander} * width);
    }
    return moves;
}

/// How much of a sideways move the ground and the corridor allow at one node, from 0 to 1.
double freedom(const Course& course, std::size_t i, double sideways, const Brief& brief) {
    const Vec2 at = course.points[i];
    const double width = course.widths[i];
    const double here = brief.land->ground().at_local(at);
    const double reach = std::copysign(std::max(std::abs(sideways), swing * width), sideways);
    double unevenness = 0;
    for (const double share : {0.35, 0.7, 1.0, 1.25}) {
        const double there = brief.land->ground().at_local(at + course.left(i) * (share * reach));
        unevenness = std::isnan(there - here) ? course.depths[i] : std::max(unevenness, std::abs(there - here));
    }
    double share = smoothstep(0.5, 0.15, unevenness / course.depths[i]);
    while (share > 0 && !allows(brief, at + course.left(i) * (share * sideways), width)) {
        share = std::max(0.0, share - 0.1);
    }
    return share;
}

} // namespace

Line meandering(const Line& line, const Brief& brief) {
    const Course course(line, brief);
    const std::vector<Vec2> moves = free_moves(course, brief);
    const auto slopes = downward_slopes(fit_surface(course, brief).levels, course.along, scaled(course.widths, 5));
    const auto smoothing = scaled(course.widths, 3);

    std::vector<double> bends(course.size());
    for (std::size_t i = 1; i + 1 < course.size(); ++i) {
        bends[i] = curvature(course.points[i - 1], course.points[i], course.points[i + 1]);
    }
    bends = smoothed(bends, course.along, smoothing);
    std::vector<double> shares(course.size());
    for (std::size_t i = 1; i + 1 < course.size(); ++i) {
        // Steep rivers run straight, and a line that already bends needs no more.
        shares[i] = line[i].pinned() || course.in_broad(i) || brief.land->waters.at(course.points[i]) != Waters::dry
                        ? 0
                        : freedom(course, i, moves[i].y, brief) * smoothstep(0.03, 0.012, slopes[i]) *
                              smoothstep(0.25, 0.08, std::abs(bends[i]) * course.widths[i]);
    }
    shares = smoothed(lowest_nearby(shares, course.along, scaled(course.widths, 2)), course.along, smoothing);

    Line result = line;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (!line[i].pinned()) {
            result[i].at +=
                (heading_at(course.points, i) * (moves[i].x * shares[i]) + course.left(i) * moves[i].y) * shares[i];
        }
    }
    return result;
}

} // namespace headwater
