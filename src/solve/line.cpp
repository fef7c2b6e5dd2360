#include "solve/line.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/polyline.hpp"
#include "core/random.hpp"
#include "core/series.hpp"

namespace headwater {
namespace {

/// A cubic from point i to the next, which leaves each along the line's heading there.
Vec2 on_curve(std::span<const Vec2> points, std::size_t i, double t) {
    const Vec2 chord = points[i + 1] - points[i];
    const Vec2 leaving = heading_at(points, i) * length(chord) - chord;
    const Vec2 arriving = heading_at(points, i + 1) * length(chord) - chord;
    return points[i] + chord * t + (leaving * (1 - t) - arriving * t) * (t * (1 - t));
}

} // namespace

std::vector<Vec2> points_of(const Line& line) {
    std::vector<Vec2> points(line.size());
    std::ranges::transform(line, points.begin(), &LineNode::at);
    return points;
}

Line resampled(const Line& line, std::span<const double> spacing) {
    const std::vector<Vec2> points = points_of(line);
    Line result{line.front()};
    std::vector<double> steps{0}; // From the last kept node, in units of the spacing.
    for (std::size_t i = 1; i < line.size(); ++i) {
        steps.push_back(steps.back() + 2 * distance(points[i - 1], points[i]) / (spacing[i - 1] + spacing[i]));
        const bool kept = line[i].pinned() || (line[i].hold == LineNode::Hold::anchor && steps.back() > 3);
        if (!kept && i + 1 < line.size()) {
            continue;
        }
        const std::size_t first = i + 1 - steps.size();
        // A span that is even already is left alone, so that work elsewhere on the line does not disturb it.
        const auto uneven = [](double a, double b) { return b - a < 0.75 || b - a > 1.025; };
        if (steps.size() > 2 && std::ranges::adjacent_find(steps, uneven) == steps.end()) {
            result.insert(result.end(), line.begin() + static_cast<std::ptrdiff_t>(first) + 1,
                          line.begin() + static_cast<std::ptrdiff_t>(i) + 1);
            steps = {0};
            continue;
        }
        const bool whole_line = steps.size() == line.size() && steps.back() > 0;
        const int count = std::max(static_cast<int>(std::ceil(steps.back() - 0.02)), whole_line ? 2 : 1);
        std::size_t segment = 0;
        for (int k = 1; k < count; ++k) {
            const double target = steps.back() * k / count;
            while (steps[segment + 1] < target) {
                ++segment;
            }
            const double t = (target - steps[segment]) / (steps[segment + 1] - steps[segment]);
            result.push_back({on_curve(points, first + segment, t)});
        }
        result.push_back(line[i]);
        steps = {0};
    }
    return result;
}

void smooth(Line& line, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        Vec2 before = line.front().at;
        for (std::size_t i = 1; i + 1 < line.size(); ++i) {
            const Vec2 here = line[i].at;
            if (!line[i].pinned()) {
                line[i].at = mix(here, mix(before, line[i + 1].at, 0.5), 0.5);
            }
            before = here;
        }
    }
}

int cut_loops(Line& line) {
    constexpr double same_point = 1e-3;
    Line distinct;
    for (const LineNode& node : line) {
        if (distinct.empty() || distance(distinct.back().at, node.at) > same_point) {
            distinct.push_back(node);
        } else if (node.pinned()) {
            distinct.back() = node;
        }
    }
    if (distinct.size() < 2) {
        line = distinct;
        return 0;
    }
    const Polyline polyline(points_of(distinct));
    line.clear();
    int loops = 0;
    auto next = distinct.begin();
    for (auto loop = polyline.first_loop(); loop; loop = polyline.first_loop(loop->second.segment + 1)) {
        line.insert(line.end(), next, distinct.begin() + static_cast<std::ptrdiff_t>(loop->first.segment) + 1);
        next = distinct.begin() + static_cast<std::ptrdiff_t>(loop->second.segment) + 1;
        const Vec2 crossing = polyline.point(loop->first);
        if (std::min(distance(crossing, line.back().at), distance(crossing, next->at)) > same_point) {
            line.push_back({crossing});
        }
        ++loops;
    }
    line.insert(line.end(), next, distinct.end());
    return loops;
}

void drop_anchors(Line& line, std::size_t gap) {
    std::vector<double> ranks;
    std::vector<double> indices;
    for (const LineNode& node : line) {
        const bool end = indices.empty() || indices.size() + 1 == line.size();
        ranks.push_back(node.pinned() || end ? -2
                                             : random_at(0, std::llround(node.at.x * 8), std::llround(node.at.y * 8)));
        indices.push_back(static_cast<double>(indices.size()));
    }
    const auto lowest = lowest_nearby(ranks, indices, std::vector(line.size(), static_cast<double>(gap)));
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (ranks[i] == lowest[i] && !line[i].pinned()) {
            line[i].hold = LineNode::Hold::anchor;
        }
    }
}

std::vector<std::size_t> best_spaced(std::span<const double> scores, std::span<const double> along,
                                     std::span<const double> widths, double least, double most) {
    const std::size_t count = scores.size();
    std::vector<double> in_widths(count);
    for (std::size_t i = 1; i < count; ++i) {
        in_widths[i] = in_widths[i - 1] + 2 * (along[i] - along[i - 1]) / (widths[i - 1] + widths[i]);
    }
    std::vector<double> best(count, -std::numeric_limits<double>::infinity());
    std::vector<std::size_t> previous(count, count);
    std::size_t last = count - 1;
    for (std::size_t i = 0; i < count; ++i) {
        if (in_widths[i] <= most) {
            best[i] = 0;
        }
        for (std::size_t after = i; after > 0 && in_widths[i] - in_widths[after - 1] <= most; --after) {
            const std::size_t j = after - 1;
            if (in_widths[i] - in_widths[j] >= least && best[j] > best[i]) {
                best[i] = best[j];
                previous[i] = j;
            }
        }
        best[i] += scores[i];
    }
    for (std::size_t after = count; after > 0 && in_widths.back() - in_widths[after - 1] <= most; --after) {
        last = best[after - 1] > best[last] ? after - 1 : last;
    }
    std::vector<std::size_t> chosen;
    for (std::size_t i = last; i < count; i = previous[i]) {
        chosen.push_back(i);
    }
    std::ranges::reverse(chosen);
    return chosen;
}

} // namespace headwater
