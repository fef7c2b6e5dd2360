#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "headwater/drainage.hpp"

namespace headwater::test {

inline Heightmap map_of(const Grid& grid, const std::function<double(int column, int row)>& height) {
    Heightmap map(grid);
    for_each_sample(grid.whole(), [&](int c, int r) { map(c, r) = static_cast<float>(height(c, r)); });
    return map;
}

inline std::uint8_t direction_at(const Drainage& drainage, int column, int row) {
    const Window whole = drainage.grid.whole();
    return whole.contains(column, row) ? drainage.directions[whole.slot(column, row)] : Drainage::none;
}

/// Whether water may leave the map from this sample.
inline bool is_way_out(const Heightmap& ground, int column, int row) {
    return ground.at(column, row) == sink || std::ranges::any_of(Drainage::steps, [&](const auto& step) {
               return std::isnan(ground.at(column + step[0], row + step[1]));
           });
}

/// Fills the depressions by a priority flood from the ways out.
inline Heightmap flooded(const Heightmap& ground) {
    using Entry = std::pair<float, std::array<int, 2>>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore;
    Heightmap levels = map_of(ground.grid(), [](int, int) { return no_data; });
    const auto reach = [&](int column, int row, float level) {
        if (!std::isnan(ground.at(column, row)) && std::isnan(levels.at(column, row))) {
            levels(column, row) = std::max(level, ground.at(column, row));
            shore.push({levels(column, row), {column, row}});
        }
    };
    for_each_sample(ground.window(), [&](int column, int row) {
        if (is_way_out(ground, column, row)) {
            reach(column, row, sink);
        }
    });
    while (!shore.empty()) {
        const auto [level, at] = shore.top();
        shore.pop();
        for (const auto [across, down] : Drainage::steps) {
            reach(at[0] + across, at[1] + down, level);
        }
    }
    return levels;
}

inline int crossings(const Drainage& drainage) {
    int count = 0;
    for_each_sample(drainage.grid.whole(), [&](int c, int r) {
        const bool falling = direction_at(drainage, c, r) == 1 || direction_at(drainage, c + 1, r + 1) == 5;
        const bool rising = direction_at(drainage, c + 1, r) == 3 || direction_at(drainage, c, r + 1) == 7;
        count += falling && rising ? 1 : 0;
    });
    return count;
}

inline bool same_samples(const Heightmap& a, const Heightmap& b) {
    return std::ranges::equal(a.samples(), b.samples(),
                              [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

} // namespace headwater::test
