#pragma once

#include <functional>

#include "headwater/heightmap.hpp"

namespace headwater::test {

/// A plain map whose height at each point is given in closed form.
inline Heightmap terrain_of(const Grid& grid, const std::function<double(Vec2)>& height) {
    Heightmap map(grid);
    for_each_sample(grid.whole(), [&](int column, int row) {
        map(column, row) = static_cast<float>(height(grid.local(column, row)));
    });
    return map;
}

} // namespace headwater::test
