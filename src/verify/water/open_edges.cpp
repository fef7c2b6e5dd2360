#include <algorithm>
#include <cmath>
#include <limits>

#include "verify/water/rules.hpp"

namespace headwater::water_checks {
namespace {

/// Metres, in plan and in height.
constexpr double widest_crack = 0.05;
constexpr double highest_crack = 0.25;

/// The shares of the way from `a` to `b` at which a line passes from one cell of the map to the next, with 0 and 1.
std::vector<double> cell_borders(const Grid& grid, Vec2 a, Vec2 b) {
    std::vector<double> shares{0, 1};
    const auto add = [&](double from, double to, double count) {
        const auto first = static_cast<int>(std::clamp(std::floor(std::min(from, to)) + 1, 0.0, count));
        for (int line = first; line < std::min(std::max(from, to), count); ++line) {
            shares.push_back((line - from) / (to - from));
        }
    };
    add(grid.index(a).x, grid.index(b).x, grid.columns);
    add(grid.index(a).y, grid.index(b).y, grid.rows);
    std::ranges::sort(shares);
    return shares;
}

/// A point of an open edge that stands over the ground.
struct Bare {
    Vec3 at;
    double height = 0;
    Vec3 beyond; ///< Just outside the edge.
};

/// Within a cell, the ground under a straight edge is a parabola. So its ends and its turning point decide.
void find_bare(const Inspection& inspection, Vec3 a, Vec3 b, std::vector<Bare>& bare) {
    const auto clearance = [&](double share) {
        const Vec3 point = a + (b - a) * share;
        const double height = point.z - inspection.ground->at_local(point.plan());
        if (height > film + inspection.slack && !by_void(inspection, point.plan())) {
            // What lies beyond a corner belongs to the next edge.
            const Vec3 inner = a + (b - a) * std::clamp(share, 0.25, 0.75);
            bare.push_back({point, height, inner - lifted(left_of(unit((b - a).plan())) * widest_crack, 0)});
        }
        return height;
    };
    const std::vector<double> shares = cell_borders(*inspection.grid, a.plan(), b.plan());
    double first = clearance(0);
    for (std::size_t i = 1; i < shares.size(); ++i) {
        const double middle = clearance(mix(shares[i - 1], shares[i], 0.5));
        const double last = clearance(shares[i]);
        if (const double bulge = 2 * middle - first - last; std::abs(last - first) < 2 * bulge) {
            clearance(mix(shares[i - 1], shares[i], 0.5 + (last - first) / (4 * bulge)));
        }
        first = last;
    }
}

} // namespace

OpenEdges open_edges(const Inspection& inspection, const Welded& surface) {
    const auto bare =
        gather<Bare>(surface.tangled ? 0 : surface.rim.size(), [&](std::size_t i, std::vector<Bare>& found) {
            find_bare(inspection, surface.points[surface.rim[i][0]], surface.points[surface.rim[i][1]], found);
        });
    std::vector<Vec3> beyond(bare.size());
    std::ranges::transform(bare, beyond.begin(), &Bare::beyond);
    const auto hits = nearest_hits(surface, beyond);
    const double sea = inspection.sea_level.value_or(std::numeric_limits<double>::lowest());
    OpenEdges open;
    for (std::size_t i = 0; i < bare.size(); ++i) {
        const Vec3 at = bare[i].at;
        const std::optional<Hit>& hit = hits[i];
        if (at.z >= sea - film && hit && std::abs(hit->height - beyond[i].z) <= highest_crack) {
            open.by_water.push_back({at.plan(), bare[i].height});
        } else if (at.z > sea + same_level) {
            open.in_air.push_back({at.plan(), bare[i].height});
        }
    }
    return open;
}

} // namespace headwater::water_checks
