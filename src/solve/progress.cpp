#include "solve/progress.hpp"

#include <algorithm>

#include "core/polyline.hpp"

namespace headwater {
namespace {

/// A leg is split where the line strays from its chord by more than this share of the chord.
constexpr double sharpest_bow = 0.3;

std::vector<std::size_t> corners_of(std::span<const Vec2> points) {
    std::vector<std::size_t> corners{0};
    for (std::vector<std::size_t> ahead{points.size() - 1}; !ahead.empty();) {
        const Vec2 from = points[corners.back()];
        const Vec2 to = points[ahead.back()];
        std::size_t farthest = corners.back();
        double most = sharpest_bow * distance(from, to);
        for (std::size_t i = corners.back() + 1; i < ahead.back(); ++i) {
            if (const double off = distance(points[i], mix(from, to, nearest_share(from, to, points[i]))); off > most) {
                most = off;
                farthest = i;
            }
        }
        if (farthest != corners.back()) {
            ahead.push_back(farthest);
        } else {
            corners.push_back(ahead.back());
            ahead.pop_back();
        }
    }
    return corners;
}

} // namespace

std::vector<double> progress_along(std::span<const Vec2> points) {
    const std::vector<std::size_t> corners = corners_of(points);
    std::vector<double> progress(points.size());
    for (std::size_t leg = 0; leg + 1 < corners.size(); ++leg) {
        const Vec2 from = points[corners[leg]];
        const Vec2 to = points[corners[leg + 1]];
        for (std::size_t i = corners[leg] + 1; i <= corners[leg + 1]; ++i) {
            const double gone = distance(from, points[i]);
            const double share = gone > 0 ? gone / (gone + distance(points[i], to)) : 0;
            progress[i] = std::max(progress[i - 1], progress[corners[leg]] + share * distance(from, to));
        }
    }
    const double whole = std::max(progress.back(), 1e-9);
    for (double& metres : progress) {
        metres /= whole;
    }
    return progress;
}

} // namespace headwater
