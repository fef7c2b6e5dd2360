#include "hexes/upland.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "ground/noise.hpp"
#include "network/overview.hpp"

namespace headwater {
namespace {

/// Metres that a hex stands at least over or under the sea.
constexpr double clear_of_sea = 3;
/// In hex widths. No hex further off has any weight.
constexpr double weighing_reach = 1.7;

/// One hex's own idea of the land round it. Its tilt keeps a steady slope from becoming a flight of terraces.
struct HexPlane {
    Vec2 centre;
    double height = 0;
    Vec2 tilt;
    double hills = 0;
};

/// The harmonic mean of two steps. It is 0 on a summit or at a cliff's top, so the land does not overshoot there.
double steady_rise(double first, double second) {
    return first * second > 0 ? 2 * first * second / (first + second) : 0;
}

HexPlane plane_of(const HexMap& map, Hex hex) {
    const HexLayout& layout = map.settings.layout;
    HexPlane plane{.centre = layout.centre(hex), .height = ground_of(map, hex), .hills = hills_of(map, hex)};
    for (int side = 0; side < Hex::sides / 2; ++side) {
        const double ahead = ground_of(map, hex.beyond(side)) - plane.height;
        const double behind = plane.height - ground_of(map, hex.beyond(Hex::opposite(side)));
        double rise = steady_rise(ahead, behind);
        // At the map's edge, only a slope that is steady inland runs on.
        if (std::isnan(ahead)) {
            const Hex inland = hex.beyond(Hex::opposite(side));
            rise = steady_rise(behind, ground_of(map, inland) - ground_of(map, inland.beyond(Hex::opposite(side)))) / 2;
        } else if (std::isnan(behind)) {
            const Hex inland = hex.beyond(side);
            rise = steady_rise(ahead, ground_of(map, inland.beyond(side)) - ground_of(map, inland)) / 2;
        }
        plane.tilt += layout.centre(Hex().beyond(side)) * (rise / (1.5 * square(layout.width)));
    }
    return plane;
}

std::vector<HexPlane> planes_round(const HexMap& map, Hex middle, std::map<Hex, HexPlane>& known) {
    std::vector<HexPlane> planes;
    for_each_sample(Window{middle.q, middle.r, 1, 1}.grown(2), [&](int q, int r) {
        if (steps_between(middle, {q, r}) <= 2 && map.heights.has({q, r})) {
            const auto [found, is_new] = known.try_emplace({q, r});
            planes.push_back(is_new ? found->second = plane_of(map, {q, r}) : found->second);
        }
    });
    return planes;
}

Upland weighed(std::span<const HexPlane> planes, Vec2 point, const HexSettings& settings) {
    Upland sum;
    double total = 0;
    for (const HexPlane& plane : planes) {
        const Vec2 offset = point - plane.centre;
        const double away = length(offset) / settings.layout.width;
        if (away < weighing_reach) {
            // Rounding off the least distances takes the point off each hex's centre.
            const double weight =
                square(1 - square(away / weighing_reach)) * power(square(away) + 0.04, -settings.exponent / 2);
            sum.height += weight * (plane.height + dot(plane.tilt, offset));
            sum.hills += weight * plane.hills;
            total += weight;
        }
    }
    return total > 0 ? Upland{sum.height / total, sum.hills / total} : Upland();
}

} // namespace

double ground_of(const HexMap& map, Hex hex) {
    const double height = map.heights.at(hex);
    if (!map.settings.sea_level || std::isnan(height)) {
        return height;
    }
    return map.flow(hex).water == HexWater::sea ? std::min(height, *map.settings.sea_level - clear_of_sea)
                                                : std::max(height, *map.settings.sea_level + clear_of_sea);
}

double hills_of(const HexMap& map, Hex hex) {
    const double own = ground_of(map, hex);
    double steps = 0;
    int neighbours = 0;
    for (int side = 0; side < Hex::sides; ++side) {
        if (map.heights.has(hex.beyond(side))) {
            steps += std::abs(ground_of(map, hex.beyond(side)) - own);
            ++neighbours;
        }
    }
    const double width = map.settings.layout.width;
    const double most = 0.07 * width;
    const double hills = 0.25 * std::sqrt(width) + 1.4 * steps / std::max(neighbours, 1);
    return map.settings.roughness * hills * most / length(Vec2{hills, most});
}

std::vector<Upland> upland_at(const HexMap& map, std::span<const Vec2> points) {
    const HexSettings& settings = map.settings;
    const double width = settings.layout.width;
    const auto noise_of = [&](int purpose, double size, int octaves) {
        return noise_at({.seed = stir(settings.seed, purpose), .size = size * width, .octaves = octaves, .gain = 0.56F},
                        points);
    };
    // Swaying the points keeps coasts and escarpments from following the hexes' sides.
    const std::vector<float> east = noise_of(30, 0.9, 5);
    const std::vector<float> north = noise_of(31, 0.9, 5);
    const std::vector<float> swells = noise_of(32, 0.6, 4);
    const double sway = 0.45 * width * std::min(settings.roughness, 1.0);
    std::map<Hex, HexPlane> known;
    std::map<Hex, std::vector<HexPlane>> planes;
    std::vector<Upland> uplands(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec2 swayed = points[i] + Vec2{east[i], north[i]} * sway;
        const auto [near, is_new] = planes.try_emplace(settings.layout.hex_at(swayed));
        if (is_new) {
            near->second = planes_round(map, near->first, known);
        }
        Upland& upland = uplands[i] = weighed(near->second, swayed, settings);
        if (settings.sea_level) {
            // Hills die away towards the coast, so that they neither flood the land nor dam the sea.
            const double from_sea = std::abs(upland.height - *settings.sea_level);
            upland.hills *= from_sea / (length(Vec2{from_sea, upland.hills}) + 1e-9);
        }
        upland.height += upland.hills * (swells[i] + 0.35);
    }
    return uplands;
}

double runoff_of(const HexSettings& settings, double area) {
    return per_second(settings.rainfall) * settings.runoff * settings.exaggeration * area;
}

bool makes_stream(const HexSettings& settings, double discharge) {
    return settings.rainfall * settings.runoff > 0 && discharge >= runoff_of(settings, 1e6 * settings.min_catchment);
}

} // namespace headwater
