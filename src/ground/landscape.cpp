#include "ground/landscape.hpp"

#include "core/random.hpp"

namespace headwater {
namespace {

/// Hills are shaped this far past the map, so that its edge cuts through ordinary land.
constexpr double margin = 200;

/// A small map shows part of a wider landscape, since squeezing the whole relief into it would make cliffs.
Box drained_area(const Box& map, double relief) {
    const Vec2 size = map.high - map.low;
    const double least_width = std::min(16 * relief, 16'000.0);
    return map.grown(std::max(4 * margin, (least_width - std::min(size.x, size.y)) / 2));
}

} // namespace

Landscape::Landscape(const Box& map, std::span<const Sketch> sketches, std::uint64_t seed, double relief)
    : seed_(stir(seed, 1)), ruggedness_(ruggedness_of(relief)),
      valleys_(plan_valleys(sketches, map, stir(seed, 2), relief), stir(seed, 3), relief),
      hills_(grow_streams(drained_area(map, relief), valleys_, stir(seed, 4), relief), map.grown(margin),
             stir(seed, 5)) {}

Landscape::Spot Landscape::at(Vec2 point) const {
    const auto floor = valleys_.floor_at(point);
    const double upland = floor ? smoothstep(0, Valleys::wall_width, floor->outside) : 1;
    const Vec2 turned = point * 0.6 + left_of(point) * 0.8; // Off the axes, which noise would otherwise show.
    const double bumps = 1.3 * noise(stir(seed_, 1), turned, 45) + 0.55 * noise(stir(seed_, 2), point, 19);
    const double hills = hills_.height_at(point) + ruggedness_ * bumps;
    return {.height = (floor ? mix(floor->height, hills, upland) : hills) + valleys_.sills_at(point),
            .roughness = ruggedness_ * mix(0.01, 0.1, upland)};
}

} // namespace headwater
