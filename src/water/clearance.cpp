#include "water/clearance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace headwater {
namespace {

/// The shares of the way along a line at which it passes from one cell to the next, with both ends.
std::vector<double> cell_borders(Vec2 from, Vec2 to) {
    std::vector<double> shares{0, 1};
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
        const auto [low, high] = std::minmax(from.*axis, to.*axis);
        for (auto line = static_cast<std::int64_t>(std::floor(low)) + 1; static_cast<double>(line) < high; ++line) {
            shares.push_back((static_cast<double>(line) - from.*axis) / (to.*axis - from.*axis));
        }
    }
    std::ranges::sort(shares);
    return shares;
}

} // namespace

double height_over_ground(const Heightmap& ground, Vec3 from, Vec3 to) {
    const std::vector<double> borders = cell_borders(ground.grid().index(from.plan()), ground.grid().index(to.plan()));
    double most = -std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i + 1 < borders.size(); ++i) {
        const auto height = [&](double share) {
            const Vec3 point = from + (to - from) * mix(borders[i], borders[i + 1], share);
            return point.z - ground.at_local(point.plan());
        };
        // Within a cell, the height is a parabola.
        const double start = height(1e-6);
        const double middle = height(0.5);
        const double end = height(1 - 1e-6);
        const double bulge = 2 * middle - start - end;
        const double top = bulge > 0 ? height(std::clamp(0.5 + (end - start) / (4 * bulge), 0.0, 1.0)) : middle;
        for (const double value : {start, middle, end, top}) {
            most = std::fmax(most, value);
        }
    }
    return most;
}

} // namespace headwater
