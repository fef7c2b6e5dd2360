#include "solve/bends.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "solve/channel.hpp"
#include "solve/surface.hpp"

namespace headwater {
namespace {

constexpr double no_way = std::numeric_limits<double>::infinity();
constexpr std::size_t choices = 7;
constexpr std::size_t unmoved = choices / 2;
/// In depths of misfit, for a metre of bend whose radius is the river's width.
constexpr double per_tight_bend = 0.3;
constexpr double per_too_tight_bend = 100;

/// Allows for the widest that variation can make the channel, and for the curve between nodes.
double least_radius(double width, const Brief& brief) { return 1.15 * widest_variation(brief) * width; }

/// For each node, the places that it may move to, and what the ground there costs.
struct Choices {
    std::vector<std::array<Vec2, choices>> points;
    std::vector<std::array<double, choices>> prices;
};

Choices choices_for(const Line& line, const Course& course, const Brief& brief, double step) {
    const std::vector<double> levels = fit_surface(course, brief).levels;
    const std::size_t count = line.size();
    std::vector<std::array<Vec2, choices>> points(count);
    std::vector<std::array<double, choices>> prices(count);
    parallel_for(count, [&](std::size_t i) {
        const std::size_t before = i > 0 ? i - 1 : i;
        const std::size_t after = std::min(i + 1, count - 1);
        const double metres = (course.along[after] - course.along[before]) / 2;
        for (std::size_t c = 0; c < choices; ++c) {
            const double widths = (static_cast<double>(c) - unmoved) * step;
            points[i][c] = course.points[i] + course.left(i) * (widths * course.widths[i]);
            // The level can follow the ground as far as its neighbours' levels allow.
            const float price =
                site_at(brief, course.points[i], course.left(i), widths * course.widths[i], course.widths[i])
                    .price_for(static_cast<float>(levels[after]), static_cast<float>(levels[before]));
            const double slide =
                before == i || after == i ? std::abs(widths) * course.widths[i] * course.depths[i] / 4 : 0;
            prices[i][c] = line[i].pinned() && c != unmoved ? no_way : metres * price + slide;
        }
    });
    return {std::move(points), std::move(prices)};
}

/// The ways from each choice at one node to each at the next.
struct Steps {
    Steps(const std::array<Vec2, choices>& from, const std::array<Vec2, choices>& to) {
        for (std::size_t state = 0; state < choices * choices; ++state) {
            const Vec2 step = to[state % choices] - from[state / choices];
            metres[state] = std::max(length(step), 1e-9);
            headings[state] = step / metres[state];
        }
    }

    std::array<double, choices * choices> metres{};
    std::array<Vec2, choices * choices> headings{};
};

/// Pushes each node of a tight bend inwards and its neighbours outwards. Returns the worst excess, as a share.
double open_bends(Line& line, std::span<const double> widths, const Brief& brief) {
    double worst = 0;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
        LineNode& before = line[i - 1];
        LineNode& after = line[i + 1];
        const double tightness = std::abs(curvature(before.at, line[i].at, after.at)) * least_radius(widths[i], brief);
        const double mobility = (line[i].pinned() ? 0 : 1) + (before.pinned() ? 0 : 0.25) + (after.pinned() ? 0 : 0.25);
        if (tightness <= 1 || mobility == 0) {
            continue;
        }
        worst = std::max(worst, tightness - 1);
        const double first = distance(before.at, line[i].at);
        const Vec2 bulge = line[i].at - mix(before.at, after.at, first / (first + distance(line[i].at, after.at)));
        const Vec2 push = bulge * ((1 - 0.88 / tightness) / mobility);
        line[i].at -= line[i].pinned() ? Vec2{} : push;
        before.at += before.pinned() ? Vec2{} : push / 2;
        after.at += after.pinned() ? Vec2{} : push / 2;
    }
    return worst;
}

/// Opening a bend shortens it. Giving the length back makes a hairpin swell into a loop instead of retreating.
void keep_lengths(Line& line, std::span<const double> along) {
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Vec2 step = line[i].at - line[i - 1].at;
        const Vec2 push = unit(step) * (std::max(0.0, along[i] - along[i - 1] - length(step)) / 2);
        line[i].at += line[i].pinned() || i + 1 == line.size() ? Vec2{} : push;
        line[i - 1].at -= line[i - 1].pinned() || i == 1 ? Vec2{} : push;
    }
}

/// Pushes each node away from the nearest other arm. Returns the worst shortfall, as a share.
double part_arms(Line& line, const Course& course, double cell) {
    const Polyline polyline(course.points);
    double worst = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        double shortfall = 0;
        Vec2 push;
        const double width = course.widths[i];
        for (const std::size_t j : polyline.segments_within(course.points[i], clearance_between(width, width, cell))) {

            const Place place{j, nearest_share(course.points[j], course.points[j + 1], course.points[i])};
            const Vec2 away = course.points[i] - polyline.point(place);
            // Round a hairpin's tip, the arms need only be as far apart as on a half circle.
            const double round_the_bend = std::abs(polyline.along(place) - course.along[i]);
            const double needed = std::min(clearance_between(width, course.widths[j], cell), 0.6 * round_the_bend);
            if (round_the_bend > width / 2 && 1 - length(away) / needed > shortfall) {
                shortfall = 1 - length(away) / needed;
                push = (length(away) > 1e-6 ? unit(away) : course.left(i)) * (0.3 * (1.03 * needed - length(away)));
            }
        }
        if (!line[i].pinned()) {
            line[i].at += push;
            worst = std::max(worst, shortfall);
        }
    }
    return worst;
}

} // namespace

double clearance_between(double width, double other_width, double cell) {
    return 0.6 * (width + other_width) + std::max(4 * cell, (width + other_width) / 4);
}

Line fit_bends(const Line& line, const Brief& brief, double step) {
    const Course course(line, brief);
    const std::size_t count = line.size();
    const auto [points, prices] = choices_for(line, course, brief, step);

    // A state is the choices at two successive nodes.
    using Costs = std::array<std::array<double, choices>, choices>;
    std::vector<std::array<std::array<std::uint8_t, choices>, choices>> earlier(count);
    Costs costs{};
    for (std::size_t state = 0; state < choices * choices; ++state) {
        costs[state / choices][state % choices] = prices[0][state / choices] + prices[1][state % choices];
    }
    Steps onward(points[0], points[1]);
    for (std::size_t i = 1; i + 1 < count; ++i) {
        const Steps arriving = std::exchange(onward, {points[i], points[i + 1]});
        const double metres = (course.along[i + 1] - course.along[i - 1]) / 2;
        const double limit = least_radius(course.widths[i], brief);
        Costs next{};
        for (std::size_t state = 0; state < choices * choices; ++state) {
            const std::size_t b = state / choices;
            const std::size_t c = state % choices;
            next[b][c] = no_way;
            for (std::size_t a = 0; a < choices; ++a) {
                const Vec2 turn = onward.headings[state] - arriving.headings[a * choices + b];
                const double squared_bend =
                    4 * dot(turn, turn) / square(onward.metres[state] + arriving.metres[a * choices + b]);
                double price = per_tight_bend * squared_bend * square(course.widths[i]);
                if (squared_bend * square(limit) > square(0.9)) {
                    price += per_too_tight_bend * square(std::sqrt(squared_bend) * limit - 0.9);
                }
                const double cost = costs[a][b] + metres * course.depths[i] * price + prices[i + 1][c];
                if (cost < next[b][c]) {
                    next[b][c] = cost;
                    earlier[i + 1][b][c] = static_cast<std::uint8_t>(a);
                }
            }
        }
        costs = next;
    }

    std::size_t b = unmoved;
    std::size_t c = unmoved;
    for (std::size_t state = 0; state < choices * choices; ++state) {
        if (costs[state / choices][state % choices] < costs[b][c]) {
            b = state / choices;
            c = state % choices;
        }
    }
    Line fitted = line;
    for (std::size_t i = count; i-- > 0;) {
        fitted[i].at = points[i][c];
        c = std::exchange(b, earlier[i][b][c]);
    }
    return fitted;
}

Line eased(Line line, const Brief& brief) {
    constexpr int most_rounds = 200;
    constexpr int sweeps = 12;
    constexpr double close_enough = 0.03;
    for (int round = 0; round < most_rounds; ++round) {
        cut_loops(line);
        line = resampled_by_width(line, brief, 0.5);
        const Course course(line, brief);
        Line moved = line;
        double worst = part_arms(moved, course, brief.cell);
        // A hairpin whose arms are still close would shrink instead of opening.
        const bool parted = worst < 0.25 || round > most_rounds / 4;
        for (int sweep = 0; parted && sweep < sweeps; ++sweep) {
            worst = std::max(worst, open_bends(moved, course.widths, brief));
            if (round < most_rounds / 2) {
                keep_lengths(moved, course.along);
            }
        }
        if (worst < close_enough) {
            break;
        }
        line = moved;
    }
    return line;
}

} // namespace headwater
