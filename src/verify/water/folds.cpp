#include <algorithm>

#include "verify/water/rules.hpp"

namespace headwater::water_checks {
namespace {

/// Square metres.
constexpr double least_area = 1e-9;
/// Rounding may tip an upright triangle over by this sine.
constexpr double greatest_overhang = 0.01;

} // namespace

Check check_folds(const Inspection& inspection, const Welded& surface) {
    Check check{"folds", "No triangle faces down or lacks an area.", surface.triangles.size()};
    std::vector<Flaw> collapsed;
    std::vector<Flaw> overturned;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        const auto [a, b, c] = surface.corners(i);
        const Vec2 centre = (a + b + c).plan() / 3;
        const Vec3 normal = cross(b - a, c - a) * 0.5;
        if (const double area = length(normal); area < least_area) {
            collapsed.push_back({centre, std::max({length(b - a), length(c - b), length(a - c)})});
        } else if (normal.z < -greatest_overhang * area) {
            overturned.push_back({centre, area});
        }
    }
    tell(check, inspection, collapsed, {.wording = "a triangle {:.2f} m long has no area"});
    tell(check, inspection, overturned,
         {.wording = "{:.3g} m² of the surface faces down", .unit = "m²", .summed = true});
    tell(check, inspection, surface.creased,
         {.wording = "triangles that face opposite ways share {:.2f} m of edge", .summed = true});
    return check;
}

} // namespace headwater::water_checks
