#include <algorithm>
#include <cmath>

#include "verify/water/rules.hpp"

namespace headwater::water_checks {
namespace {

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

/// Within a cell, the ground under a straight edge is a parabola. So its ends and its turning point decide.
void find_bare(const Inspection& inspection, Vec3 a, Vec3 b, std::vector<Flaw>& bare) {
    const auto clearance = [&](double share) {
        const Vec3 point = a + (b - a) * share;
        const double height = point.z - inspection.ground->at_local(point.plan());
        if (height > film + inspection.slack && !(inspection.sea_level && point.z <= *inspection.sea_level + film) &&
            !by_void(inspection, point.plan())) {
            bare.push_back({point.plan(), height});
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

Check check_cracks(const Inspection& inspection, const Welded& surface) {
    Check check{"cracks",
                "Each edge of the surface has two triangles, or has one and is hidden: under the ground, at sea or off "
                "the map.",
                surface.edges};
    tell(check, inspection, surface.broken,
         {.wording = "a corner is missing or has no position in {:.0f} of the triangles",
          .unit = "triangles",
          .summed = true});
    const auto bare = gather<Flaw>(surface.rim.size(), [&](std::size_t i, std::vector<Flaw>& found) {
        if (!surface.tangled) {
            find_bare(inspection, surface.points[surface.rim[i][0]], surface.points[surface.rim[i][1]], found);
        }
    });
    tell(check, inspection, bare, {.wording = "an open edge stands {:.2f} m over the ground"});
    tell(check, inspection, surface.crowded,
         {.wording = "three or more triangles share {:.2f} m of edge", .summed = true});
    return check;
}

} // namespace headwater::water_checks
