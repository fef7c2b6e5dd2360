#pragma once

#include <functional>
#include <string>

#include "headwater/world.hpp"
#include "support/terrain.hpp"

namespace headwater::test {

/// A straight river at level 9 that runs east along `y`, with a station every 4 m.
inline River river_along(double y, double from, double to, double width, const std::string& name = "brook") {
    River river{.name = name, .sketch = {{from, y + 3}, {to, y - 3}}};
    for (int i = 0; from + 4 * i <= to; ++i) {
        river.stations.push_back({.at = {from + 4 * i, y},
                                  .surface = 9,
                                  .width = width,
                                  .depth = 1,
                                  .velocity = 0.5,
                                  .discharge = 2,
                                  .corridor = 2 * width});
    }
    return river;
}

/// A plain at height 10, lowered to `carved` wherever that is less.
inline World carved_plain(const Grid& grid, const std::function<double(Vec2)>& carved, std::vector<River> rivers) {
    World world{.ground = terrain_of(grid, [&](Vec2 p) { return std::min(10.0, carved(p)); }),
                .before = SparseHeights(grid.whole()),
                .solution = {.origin = grid.origin(), .rivers = std::move(rivers)}};
    for_each_sample(grid.whole(), [&](int column, int row) {
        if (world.ground.at(column, row) < 10) {
            world.before(column, row) = 10;
        }
    });
    return world;
}

/// A river runs east along y = 32 through a round lake, 6 m deep and 15 m in radius, at (40, 32). A brook joins it
/// from the north-west at x = 80, and it meets the sea at x = 100.
inline World lake_and_sea_world() {
    const auto height = [](Vec2 p) { return std::min({10.0, 3 + 0.4 * distance(p, {40, 32}), 9 + (100 - p.x) / 5}); };
    const Grid grid = Grid::plain(129, 65, 1);
    River trunk = river_along(32, 0, 112, 0.5, "trunk");
    trunk.mouth = {Mouth::Into::sea};
    for (Station& station : trunk.stations) {
        station.kind = std::abs(station.at.x - 40) < 15 ? Kind::lake : Kind::open;
        station.discharge = station.at.x < 80 ? 2 : 2.5;
    }
    River brook{.name = "brook", .mouth = {Mouth::Into::river, "trunk"}};
    for (int i = 5; i >= 0; --i) {
        brook.stations.push_back({{80 - 3.0 * i, 32 + 3.0 * i}, 9.25 + i * 0.1, 0.5, 1, 0.5, 0.5, 4});
    }
    const Lake lake{.name = "tarn", .level = 9, .outline = {{55, 32}, {40, 47}, {25, 32}, {40, 17}}};
    return {.ground = terrain_of(grid, height),
            .before = SparseHeights(grid.whole()),
            .solution = {.sea_level = 9, .rivers = {trunk, brook}, .lakes = {lake}}};
}

/// A V-shaped channel along y = 32 that runs off both sides of the map. Its water is 1 m deep and `width` wide.
inline World channel_world(const Grid& grid = Grid::plain(129, 65, 1), double width = 8.6) {
    return carved_plain(grid, [width](Vec2 p) { return 8 + std::abs(p.y - 32) / (width / 2); },
                        {river_along(32, -8, grid.local_bounds().high.x + 8, width)});
}

} // namespace headwater::test
