#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/random.hpp"
#include "ground/landform.hpp"
#include "hexes/routes.hpp"

namespace headwater {
namespace {

/// A flat map's ranges and coasts, drawn out so that a range spans several hexes. The sea is under 0.
void raise_hexes(HexHeights& map, const HexRelief& relief, const HexLayout& layout, std::uint64_t seed) {
    const HexLayout shrunk{.width = 2600 / std::clamp(1.2 * relief.rings, 3.0, 40.0), .flat_top = layout.flat_top};
    const double radius = std::max(1, relief.rings) * shrunk.width;
    const Vec2 uphill = seeded_heading(stir(seed, 20));
    for (int r = -relief.rings; r <= relief.rings; ++r) {
        const int first = -relief.rings - std::min(r, 0);
        std::vector<Vec2> points;
        for (int q = first; q <= relief.rings - std::max(r, 0); ++q) {
            points.push_back(shrunk.centre({q, r}));
        }
        const Tectonics land = tectonics_at(points, std::vector<float>(points.size()), relief.landform,
                                            Box::around({}, 1.08 * radius), seed);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const bool on_edge = steps_between({first + static_cast<int>(i), r}, {}) == relief.rings;
            const double inland =
                on_edge && has_coast(relief.landform) ? std::min(land.inland[i], -0.1F) : land.inland[i];
            const double regional =
                has_coast(relief.landform) ? 0.4 * inland : 0.3 * (1 + dot(points[i], uphill) / radius);
            map.heights[map.range.slot(first + static_cast<int>(i), r)] =
                static_cast<float>(inland > 0 ? land.uplift[i] + regional : std::max(inland / 2, -0.3) - 0.02);
        }
    }
}

/// Fills the basins that noise leaves, and sinks the hexes that much water passes, so that the map drains.
void wear_hexes(HexHeights& map, std::uint64_t seed) {
    const HexRoutes routes = route_hexes(map, {}, seed);
    const auto below = [&](Hex hex) { return hex.beyond(routes.exits[slot_of(map, hex)]); };
    std::vector<float> gathered(map.heights.size(), 1);
    for (const Hex hex : std::views::reverse(routes.upstream)) {
        if (map.has(below(hex))) {
            gathered[slot_of(map, below(hex))] += gathered[slot_of(map, hex)];
        }
    }
    for (const Hex hex : routes.upstream) {
        float& height = map.heights[slot_of(map, hex)];
        if (height > 0 && map.has(below(hex))) {
            const float base = std::max(0.0F, map.at(below(hex)));
            height = base + std::max(height - base, 0.05F) / std::sqrt(gathered[slot_of(map, hex)]);
        }
    }
    // A few hexes on the rivers sink under their outlets, and will hold lakes.
    for (const Hex hex : routes.upstream) {
        const float outlet = map.at(below(hex));
        if (outlet > 0.05F && gathered[slot_of(map, hex)] > 1 && random_at(stir(seed, 21), hex.q, hex.r) > 0.7) {
            map.heights[slot_of(map, hex)] = outlet - 0.025F;
        }
    }
}

} // namespace

HexHeights generate_hexes(const HexRelief& relief, const HexLayout& layout, std::uint64_t seed) {
    HexHeights map{.range = Window{0, 0, 1, 1}.grown(relief.rings)};
    map.heights.assign(map.range.size(), no_data);
    raise_hexes(map, relief, layout, seed);
    wear_hexes(map, seed);
    float lowest = has_coast(relief.landform) ? 0 : std::numeric_limits<float>::infinity();
    float highest = 0;
    for (const float height : map.heights) {
        lowest = std::fmin(lowest, std::max(height, 0.0F));
        highest = std::fmax(highest, height);
    }
    for (float& height : map.heights) {
        const double share = highest > lowest ? (height - lowest) / (highest - lowest) : height - lowest;
        height = static_cast<float>(std::round(100 * relief.relief * std::max(share, -0.25)) / 100);
    }
    return map;
}

} // namespace headwater
