#include <cmath>
#include <cstdint>

#include "verify/water/rules.hpp"

namespace headwater::water_checks {
namespace {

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

Check check_layers(const Inspection& inspection, const Welded& surface) {
    Check check{"layers", "Where water shows over the ground, there is one layer of it.", surface.triangles.size()};
    std::vector<Vec2> centres(surface.triangles.size());
    for (std::size_t i = 0; i < centres.size(); ++i) {
        const auto [a, b, c] = surface.corners(i);
        centres[i] = (a + b + c).plan() / 3;
    }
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
