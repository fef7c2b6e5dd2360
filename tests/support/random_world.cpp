#include "support/random_world.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/random.hpp"
#include "support/terrain.hpp"

namespace headwater::test {
namespace {

class Dice {
  public:
    explicit Dice(std::uint64_t seed) : seed_(seed) {}
    double between(double low, double high) { return mix(low, high, (random_at(seed_, ++throws_, 0) + 1) / 2); }
    /// Each order of magnitude is as likely as the next.
    double spanning(double low, double high) { return low * power(high / low, between(0, 1)); }
    bool one_in(double count) { return between(0, count) < 1; }

  private:
    std::uint64_t seed_;
    std::int64_t throws_ = 0;
};

Heightmap random_ground(Dice& dice, std::uint64_t seed, int scale) {
    const double cell = dice.spanning(0.5, 12);
    Grid grid = Grid::plain(scale * static_cast<int>(dice.between(140, 260)),
                            scale * static_cast<int>(dice.between(140, 260)), cell);
    grid.cell_y *= dice.one_in(5) ? dice.between(0.7, 1) : 1;
    grid.west += dice.one_in(2) ? dice.between(-1e6, 1e6) : 0;
    const double base = dice.between(-500, 3000);
    const double size = cell * dice.between(25, 120);
    const double relief = dice.one_in(8) ? 0 : size * dice.spanning(0.002, 0.35);
    const Vec2 tilt = Vec2{dice.between(-1, 1), dice.between(-1, 1)} * dice.spanning(0.0005, 0.3);
    const double step = dice.one_in(5) ? dice.spanning(0.1, 2) : 0;
    const bool holed = dice.one_in(5);
    return terrain_of(grid, [&](Vec2 p) -> double {
        double z = base + dot(tilt, p);
        for (int octave = 0; octave < 5; ++octave) {
            z += std::ldexp(relief, -octave) * noise(stir(seed, octave), p, std::ldexp(size, -octave));
        }
        z = step > 0 ? std::round(z / step) * step : z;
        return holed && noise(seed, p, 14 * cell) > 0.8 ? no_data : z;
    });
}

Sketch random_sketch(Dice& dice, const Grid& grid) {
    const Vec2 extent = grid.local_bounds().high;
    const double cell = grid.cell();
    const auto anywhere = [&](double from, double to) {
        return grid.origin() + Vec2{dice.between(from, to) * extent.x, dice.between(0.05, 0.95) * extent.y};
    };
    Sketch sketch;
    const int points = static_cast<int>(dice.between(2, 6));
    for (int i = 0; i < points; ++i) {
        const double share = mix(0.08, 0.95, i / (points - 1.0));
        sketch.points.push_back(anywhere(share - 0.12, share + 0.12));
    }
    sketch.width.source = cell * dice.spanning(0.5, 7);
    sketch.width.mouth = sketch.width.source * dice.between(1, 1.8);
    sketch.corridor = dice.one_in(3) ? 200 : cell * dice.between(0, 40);
    if (dice.one_in(4)) {
        sketch.depth = {dice.spanning(0.2, 4), dice.spanning(0.2, 4)};
    }
    if (dice.one_in(4)) {
        sketch.meander = dice.between(0, 2);
        sketch.variation = dice.between(0, 2);
    }
    if (dice.one_in(4)) {
        sketch.carve = {.style = dice.one_in(2) ? BankStyle::embanked : BankStyle::natural,
                        .bank_slope = dice.between(1, 6),
                        .blend_slope = dice.between(2, 30)};
    }
    if (dice.one_in(5)) {
        sketch.pins.push_back({.at = mix(sketch.points[0], sketch.points[1], 0.6) + Vec2{0, 5 * cell}});
    }
    if (dice.one_in(8)) {
        sketch.broads.push_back({mix(sketch.points[0], sketch.points[1], 0.4), sketch.points[1]});
    }
    return sketch;
}

void add_network(Dice& dice, RandomWorld& world) {
    const Grid& grid = world.ground.grid();
    const double square_kilometres = static_cast<double>(grid.whole().size()) * grid.cell_x * grid.cell_y / 1e6;
    world.sketches.resize(dice.one_in(3) ? 1 : 0);
    world.settings.network = {.min_catchment = square_kilometres / dice.between(10, 50),
                              .exaggeration = dice.spanning(1, 1500)};
    world.settings.lakes = {.min_area = square_kilometres / dice.spanning(30, 500),
                            .min_depth = dice.spanning(0.5, 4),
                            .evaporation = dice.one_in(4) ? dice.between(500, 8000) : 0};
    std::vector<float> heights;
    std::ranges::copy_if(world.ground.samples(), std::back_inserter(heights), [](float z) { return !std::isnan(z); });
    std::ranges::sort(heights);
    if (world.sketches.empty() && dice.one_in(2)) {
        world.settings.sea_level = heights[heights.size() / 6];
    }
}

Vec2 random_point(Dice& dice, const Grid& grid) {
    const Vec2 extent = grid.local_bounds().high;
    return grid.origin() + Vec2{dice.between(0, extent.x), dice.between(0, extent.y)};
}

Road random_road(Dice& dice, const Grid& grid, int number) {
    Road road{.name = "road-" + std::to_string(number), .width = dice.between(3, 12), .planned = dice.one_in(2)};
    for (const double north : {-0.1, 0.5, 1.1}) {
        road.points.push_back({random_point(dice, grid).x, grid.origin().y + north * grid.local_bounds().high.y});
    }
    if (dice.one_in(2)) {
        road.crossing = road.planned ? static_cast<CrossingKind>(dice.between(0, 3)) : CrossingKind::bridge;
    }
    return road;
}

ProtectedArea random_area(Dice& dice, const Grid& grid) {
    const Vec2 centre = random_point(dice, grid);
    const double size = grid.cell() * dice.spanning(2, 40);
    Ring ring;
    for (int corner = 0; corner < 5; ++corner) {
        ring.push_back(centre + Vec2{sine_of_turns(0.25 + corner / 5.0), sine_of_turns(corner / 5.0)} *
                                    (size * dice.between(0.4, 1)));
    }
    return {"town", {{ring, {}}}};
}

} // namespace

RandomWorld random_world(std::uint64_t seed, int scale) {
    Dice dice(seed);
    RandomWorld world{random_ground(dice, seed, scale), {}, {.seed = seed}};
    for (int i = dice.one_in(4) ? 2 : 1; i > 0; --i) {
        world.sketches.push_back(random_sketch(dice, world.ground.grid()));
        world.sketches.back().name = "river-" + std::to_string(i);
    }
    if (dice.one_in(4)) {
        world.settings.tunnel_cover = dice.one_in(2) ? std::nullopt : std::optional(dice.between(1, 8));
    }
    if (seed % 3 == 0) {
        add_network(dice, world);
    }
    return world;
}

RandomWorld random_settled_world(std::uint64_t seed, int scale) {
    RandomWorld world = random_world(seed, scale);
    Dice dice(stir(seed, 99));
    Places& places = world.settings.places;
    for (int i = dice.one_in(3) ? 2 : 1; i > 0; --i) {
        places.roads.push_back(random_road(dice, world.ground.grid(), i));
    }
    if (dice.one_in(2)) {
        places.areas.push_back(random_area(dice, world.ground.grid()));
    }
    return world;
}

} // namespace headwater::test
