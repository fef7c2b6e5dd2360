#include <algorithm>
#include <cstdint>

#include "verify/water/rules.hpp"

namespace headwater::water_checks {
namespace {

/// Square metres.
constexpr double least_area = 1e-9;
/// Rounding may tip an upright triangle over by this sine.
constexpr double greatest_overhang = 0.01;

/// The triangles over whose centres two layers of water show, with their share of the area.
std::vector<Flaw> doubled(const Inspection& inspection, const Welded& surface, std::span<const Vec2> centres) {
    std::vector<std::uint32_t> layers(centres.size());
    const std::vector<Hit> hits = probe(surface, centres);
    for (const Hit& hit : hits) {
        ++layers[hit.point];
    }
    std::vector<std::uint32_t> showing(centres.size());
    for (const Hit& hit : hits) {
        if (layers[hit.point] > 1 && shows(inspection, lifted(centres[hit.point], hit.height))) {
            ++showing[hit.point];
        }
    }
    std::vector<Flaw> flaws;
    for (std::size_t i = 0; i < centres.size(); ++i) {
        if (showing[i] > 1) {
            const auto [a, b, c] = surface.corners(i);
            flaws.push_back({centres[i], std::abs(cross(b - a, c - a).z) / 2 / showing[i]});
        }
    }
    return flaws;
}

} // namespace

Check check_folds(const Inspection& inspection, const Welded& surface) {
    Check check{"folds", "No triangle faces down or lacks an area, and where water shows there is one layer of it.",
                surface.triangles.size()};
    std::vector<Vec2> centres(surface.triangles.size());
    std::vector<Flaw> collapsed;
    std::vector<Flaw> overturned;
    for (std::size_t i = 0; i < centres.size(); ++i) {
        const auto [a, b, c] = surface.corners(i);
        centres[i] = (a + b + c).plan() / 3;
        const Vec3 normal = cross(b - a, c - a) * 0.5;
        if (const double area = length(normal); area < least_area) {
            collapsed.push_back({centres[i], std::max({length(b - a), length(c - b), length(a - c)})});
        } else if (normal.z < -greatest_overhang * area) {
            overturned.push_back({centres[i], area});
        }
    }
    tell(check, inspection, collapsed, {.wording = "a triangle {:.2f} m long has no area"});
    tell(check, inspection, overturned,
         {.wording = "{:.3g} m² of the surface faces down", .unit = "m²", .summed = true});
    tell(check, inspection, surface.creased,
         {.wording = "triangles that face opposite ways share {:.2f} m of edge", .summed = true});
    tell(check, inspection, doubled(inspection, surface, centres),
         {.wording = "about {:.3g} m² of water has more than one layer", .unit = "m²", .summed = true});
    if (surface.tangled) {
        const auto count = static_cast<double>(centres.size());
        tell(check, inspection, std::array{Flaw{centres.front(), count}},
             {.wording = "the surface's {:.0f} triangles lie many layers deep", .unit = "triangles"});
    }
    return check;
}

} // namespace headwater::water_checks
