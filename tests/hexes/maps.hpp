#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "core/random.hpp"
#include "headwater/carve.hpp"
#include "headwater/hex_map.hpp"
#include "headwater/verify_water.hpp"
#include "hexes/routes.hpp"

namespace headwater::test {

/// The hexes within `rings` steps of 0,0, at `height(hex)`.
template <typename Height> HexHeights hexes_from(int rings, const Height& height) {
    HexHeights map{.range = Window{0, 0, 1, 1}.grown(rings)};
    for_each_sample(map.range, [&](int q, int r) {
        map.heights.push_back(steps_between({q, r}, {}) <= rings ? static_cast<float>(height(Hex{q, r})) : no_data);
    });
    return map;
}

/// A hex world, baked whole.
struct BakedHexes {
    explicit BakedHexes(const HexMap& map)
        : uncarved(hex_ground(map)->read(grid_of(map).whole(), {})),
          world{uncarved.copy(), SparseHeights(), hex_rivers(map, uncarved.window())} {
        world.before = carve(uncarved, world.solution);
        exchange(world.ground, world.before);
    }

    [[nodiscard]] std::string faults() const {
        std::vector<Check> checks = verify(world, fingerprints_of(uncarved, world.solution));
        const Water water = build_water(world.ground, world.solution);
        std::ranges::move(verify_water(world, std::span(&water.surface, 1), water.patches), std::back_inserter(checks));
        std::string text;
        for (const Check& check : checks) {
            text += check.faults.empty() ? "" : check.name + ": " + describe(check.faults.front()) + "\n";
        }
        return text;
    }

    Heightmap uncarved;
    World world;
};

/// From a level plain to heights that know nothing of each other, with every setting somewhere in its range.
inline HexMap random_hex_map(std::uint64_t seed) {
    int draws = 0;
    const auto chance = [&] { return (1 + random_at(seed, 1000, ++draws)) / 2; };
    const double width = std::round(500 + 5000 * square(square(chance())));
    HexSettings settings{.seed = seed,
                         .layout = {width, chance() < 0.5},
                         .cell_size = width / (128 + 100 * chance()),
                         .exponent = 1 + 7 * square(chance()),
                         .roughness = seed % 7 == 0 ? 0 : 3 * square(chance()),
                         .min_catchment = square(width / 1000) * mix(0.03, 1.2, square(chance())),
                         .exaggeration = seed % 5 == 0 ? 1000 * chance() : 10};
    const double relief = seed % 11 == 0 ? 0 : 0.3 * width * square(chance());
    const int outlet = static_cast<int>(Hex::sides * chance());
    const int rings = seed % 3 == 0 ? 2 : 1;
    HexHeights heights = hexes_from(rings, [&](Hex hex) -> double {
        if (seed % 2 == 0) {
            return hex != Hex() && chance() < 0.1 ? no_data : relief * chance();
        }
        // A funnel, so that up to five rivers meet in the middle.
        return hex == Hex().beyond(outlet) ? 0
                                           : relief * (hex == Hex() ? 0.1 : 0.5 * steps_between(hex, {}) + chance());
    });
    if (seed % 4 < 2) {
        settings.sea_level = 0.5 * relief * chance();
    }
    std::vector<FixedRiver> fixed;
    if (const Hex far = Hex().beyond(Hex::opposite(outlet));
        seed % 5 == 1 && !settings.sea_level && heights.has(far) && heights.has(Hex().beyond(outlet)) && rings == 1) {
        fixed.push_back({"fixed", {Hex().beyond(outlet), {}, far, far.beyond(Hex::opposite(outlet))}, 5 * chance()});
    }
    if (seed % 4 == 3 && fixed.empty()) {
        // The two beside the outlet would drain straight to it.
        fixed.push_back({"left", {Hex().beyond((outlet + 1) % Hex::sides), {}, Hex().beyond(outlet)}});
        fixed.push_back({"right", {Hex().beyond((outlet + 5) % Hex::sides), {}}});
    }
    return solve_hexes(std::move(heights), settings, std::move(fixed));
}

} // namespace headwater::test
