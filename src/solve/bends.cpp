#include "solve/bends.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "solve/channel.hpp"
#include "solve/lattices.hpp"
#include "solve/surface.hpp"

namespace headwater {
namespace {

constexpr double no_way = std::numeric_limits<double>::infinity();
constexpr std::size_t choices = BendStage::choices;
constexpr std::size_t unmoved = choices / 2;

/// Allows for the widest that variation can make the channel, and for the corners between nodes and between stations.
double least_radius(double width, const Brief& brief) { return 1.15 * std::max(widest_variation(brief), 1.15) * width; }

/// For each node, the places that it may move to, and what the ground there costs.
struct Choices {
    std::vector<std::array<Vec2, choices>> points;
    std::vector<BendStage::Row> prices;
};

Choices choices_for(const Line& line, const Course& course, const Brief& brief, double step) {
    const std::vector<double> levels = fit_surface(course, brief).levels;
    const std::size_t count = line.size();
    std::vector<std::array<Vec2, choices>> points(count);
    std::vector<BendStage::Row> prices(count);
    parallel_for(count, [&](std::size_t i) {
        const std::size_t before = i > 0 ? i - 1 : i;
        const std::size_t after = std::min(i + 1, count - 1);
        const double metres = (course.along[after] - course.along[before]) / 2;
        const Vec2 left = course.left(i);
        const SitesAcross sites(brief, course.points[i], left, course.widths[i], unmoved * step * course.widths[i]);
        for (std::size_t c = 0; c < choices; ++c) {
            const double widths = (static_cast<double>(c) - unmoved) * step;
            points[i][c] = course.points[i] + left * (widths * course.widths[i]);
            // The level can follow the ground as far as its neighbours' levels allow.
            const float price = sites.at(widths * course.widths[i])
                                    .price_for(static_cast<float>(levels[after]), static_cast<float>(levels[before]));
            const double slide =
                before == i || after == i ? std::abs(widths) * course.widths[i] * course.depths[i] / 4 : 0;
            prices[i][c] = line[i].pinned() && c != unmoved ? no_way : metres * price + slide;
        }
    });
    return {std::move(points), std::move(prices)};
}

/// Whether two steps bend by less than a circle of this radius does. It errs towards false, and takes no root.
bool is_surely_gentle(Vec2 first, Vec2 second, double radius) {
    // The chord between the two headings is at most the tangent of their angle.
    const double ahead = dot(first, second);
    return ahead > 0 && square(cross(first, second) * radius) <
                            0.99 * square(ahead) * std::min(dot(first, first), dot(second, second));
}

/// Pushes each node of a tight bend inwards and its neighbours outwards. Returns the worst excess, as a share.
double open_bends(Line& line, std::span<const double> widths, const Brief& brief) {
    double worst = 0;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
        LineNode& before = line[i - 1];
        LineNode& after = line[i + 1];
        const double radius = least_radius(widths[i], brief);
        if (is_surely_gentle(line[i].at - before.at, after.at - line[i].at, radius)) {
            continue;
        }
        const double tightness = std::abs(curvature(before.at, line[i].at, after.at)) * radius;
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
        const double wanted = along[i] - along[i - 1];
        if (dot(step, step) > square(wanted) * (1 - 1e-6)) {
            continue;
        }
        const Vec2 push = unit(step) * ((wanted - length(step)) / 2);
        line[i].at += line[i].pinned() || i + 1 == line.size() ? Vec2{} : push;
        line[i - 1].at -= line[i - 1].pinned() || i == 1 ? Vec2{} : push;
    }
}

/// Pushes each node away from the nearest other arm. Returns the worst shortfall, as a share.
double part_arms(Line& line, const Course& course, double cell) {
    constexpr double on_half_circle = 0.6; // The chord, as a share of the arc.
    const Polyline polyline(course.points);
    double worst = 0;
    constexpr std::size_t stride = 8;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (i % stride == 0) {
            const double widest =
                std::ranges::max(std::span(course.widths).subspan(i, std::min(stride, line.size() - i)));
            if (polyline.runs_straight_past(i, stride, clearance_between(widest, widest, cell),
                                            on_half_circle + 0.01)) {
                i += stride - 1;
                continue;
            }
        }
        double shortfall = 0;
        Vec2 push;
        const double width = course.widths[i];
        for (const std::size_t j : polyline.segments_within(course.points[i], clearance_between(width, width, cell))) {
            const Place place{j, nearest_share(course.points[j], course.points[j + 1], course.points[i])};
            const Vec2 away = course.points[i] - polyline.point(place);
            // Round a hairpin's tip, the arms need only be as far apart as on a half circle.
            const double round_the_bend = std::abs(polyline.along(place) - course.along[i]);
            const double needed =
                std::min(clearance_between(width, course.widths[j], cell), on_half_circle * round_the_bend);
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

    std::vector<std::array<std::array<std::uint8_t, choices>, choices>> earlier(count);
    BendStage::Table costs{};
    for (std::size_t state = 0; state < choices * choices; ++state) {
        costs[state / choices][state % choices] = prices[0][state / choices] + prices[1][state % choices];
    }
    std::array<BendStage::Ways, 2> ways{}; // From the even nodes, and from the odd.
    BendStage::Table best{};
    find_ways(points[0], points[1], ways[0]);
    for (std::size_t i = 1; i + 1 < count; ++i) {
        find_ways(points[i], points[i + 1], ways[i % 2]);
        const BendStage stage{.weight = (course.along[i + 1] - course.along[i - 1]) / 2 * course.depths[i],
                              .width = course.widths[i],
                              .least_radius = least_radius(course.widths[i], brief),
                              .prices = prices[i + 1]};
        advance_bends(stage, ways[1 - i % 2], ways[i % 2], costs, best);
        for (std::size_t b = 0; b < choices; ++b) {
            std::ranges::transform(std::span(best[b]).first(choices), earlier[i + 1][b].begin(),
                                   [](double choice) { return static_cast<std::uint8_t>(choice); });
        }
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
    std::vector<double> widths; // From the round before, which hardly moved the nodes.
    for (int round = 0; round < most_rounds; ++round) {
        cut_loops(line);
        line = widths.size() == line.size() ? resampled_by_width(line, widths, brief, 0.5)
                                            : resampled_by_width(line, brief, 0.5);
        const Course course(line, brief, Course::Sizes::widths);
        Line moved = line;
        double worst = part_arms(moved, course, brief.cell);
        // A hairpin whose arms are still close would shrink instead of opening.
        const bool parted = worst < 0.25 || round > most_rounds / 4;
        for (int sweep = 0; parted && sweep < sweeps; ++sweep) {
            worst = std::max(worst, open_bends(moved, course.widths, brief));
            if (worst == 0) {
                break;
            }
            if (round < most_rounds / 2) {
                keep_lengths(moved, course.along);
            }
        }
        if (worst < close_enough) {
            break;
        }
        line = moved;
        widths = course.widths;
    }
    return line;
}

} // namespace headwater
