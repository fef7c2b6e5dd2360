#include "water/foam.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace headwater {
namespace {

// In metres.
constexpr double patch_size = 1.3;
constexpr double farthest_wake = 60;

} // namespace

double wake_of(const Ledge& ledge) { return std::min(0.6 + 2.5 * std::sqrt(ledge.drop), farthest_wake / 2); }

Whiteness::Whiteness(const Scene& scene, std::size_t river, double along) {
    const Centreline& line = scene.rivers[river];
    const std::size_t i = line.line().place_at(along).segment;
    const auto& stations = line.river().stations;
    const double slope =
        (stations[i].surface - stations[i + 1].surface) / (line.line().along()[i + 1] - line.line().along()[i]);
    strength = std::sqrt(smoothstep(0.025, ledge_slope, slope));
    solid = smoothstep(ledge_slope / 2, 2 * ledge_slope, slope) / 2;
    const auto above = scene.ledges[river].between(along - farthest_wake, along);
    if (!above.empty()) {
        const Ledge& ledge = above.back();
        const double left = smoothstep(wake_of(ledge), 0, along - ledge.landing);
        strength = std::max(strength, left * mix(0.8, 1, ledge.blend));
        solid = std::max(solid, left * square(square(ledge.blend)));
    }
}

double Whiteness::at(Vec2 point, std::uint64_t seed) const {
    return strength > 0 ? strength * mix(smoothstep(-0.6, 0.4, noise(stir(seed, 7), point, patch_size)), 1, solid) : 0;
}

} // namespace headwater
