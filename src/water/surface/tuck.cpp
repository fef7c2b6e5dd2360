#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "water/surface/sheet.hpp"

namespace headwater {
namespace {

/// Metres under the ground. An engine's terrain triangles differ a little from the bilinear surface.
constexpr double tucked = 0.05;
/// Metres under a sea that the engine draws.
constexpr double sunk = 0.1;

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

/// How far a line must sink for all of it to be hidden. Within a cell, its height over the ground is a parabola.
double excess_of(const Scene& scene, Vec3 from, Vec3 to) {
    const auto sea = scene.settings.sea ? std::nullopt : scene.solution->sea_level;
    const auto excess = [&](double t) {
        const Vec3 point = from + (to - from) * t;
        const double hidden = scene.ground->at_local(point.plan()) - tucked;
        return point.z - (sea && point.z >= *sea - sunk ? std::max(hidden, *sea - sunk) : hidden);
    };
    const std::vector<double> borders =
        cell_borders(scene.ground->grid().index(from.plan()), scene.ground->grid().index(to.plan()));
    double most = 0;
    for (std::size_t i = 0; i + 1 < borders.size(); ++i) {
        const auto inside = [&](double share) { return excess(mix(borders[i], borders[i + 1], share)); };
        const double start = inside(1e-6);
        const double middle = inside(0.5);
        const double end = inside(1 - 1e-6);
        const double bulge = 2 * middle - start - end;
        const double top = bulge > 0 ? inside(std::clamp(0.5 + (end - start) / (4 * bulge), 0.0, 1.0)) : middle;
        for (const double value : {start, middle, end, top}) {
            most = std::fmax(most, value);
        }
    }
    return most;
}

/// A rim between two waters takes the lower one's level, so that no film climbs from it over the bank.
void level_rims(Sheet& sheet) {
    for (const Triangle corners : sheet.triangles) {
        for (const std::uint32_t i : corners) {
            for (const std::uint32_t other : corners) {
                Peg& peg = sheet.pegs[i];
                if (peg.rim && !sheet.pegs[other].rim &&
                    (sheet.pegs[other].owner != peg.owner || peg.owner == Peg::still)) {
                    peg.at.z = std::min(peg.at.z, sheet.pegs[other].at.z);
                }
            }
        }
    }
}

} // namespace

void tuck_in(Sheet& sheet, const Scene& scene) {
    level_rims(sheet);
    std::vector<std::array<double, 2>> heights(sheet.border.size());
    parallel_for(heights.size(), [&](std::size_t i) {
        Vec3 from = sheet.pegs[sheet.border[i][0]].at;
        Vec3 to = sheet.pegs[sheet.border[i][1]].at;
        // Each end first sinks for its own sake, so that one in the air does not drag the other down.
        from.z -= excess_of(scene, from, from);
        to.z -= excess_of(scene, to, to);
        const double excess = excess_of(scene, from, to);
        heights[i] = {from.z - excess, to.z - excess};
    });
    for (std::size_t i = 0; i < heights.size(); ++i) {
        for (const std::size_t end : {0U, 1U}) {
            double& z = sheet.pegs[sheet.border[i].at(end)].at.z;
            z = std::min(z, heights[i].at(end));
        }
    }
}

} // namespace headwater
