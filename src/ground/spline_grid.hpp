#pragma once

#include <array>
#include <span>
#include <vector>

#include "headwater/heightmap.hpp"

// Cubic B-splines through a whole map, which round its creases instead of ringing at them. Past its edge, it repeats
// the outermost samples.
namespace headwater {

/// The four samples of one axis that shape a fractional index.
struct SplineTaps {
    std::array<int, 4> indices{};
    std::array<float, 4> weights{};

    SplineTaps(double index, int count);
};

/// At a fractional (column, row).
[[nodiscard]] float spline_at(const Heightmap& knots, Vec2 index);

/// The same along a row, far more quickly.
void spline_row(const Heightmap& knots, std::span<const SplineTaps> columns, const SplineTaps& row,
                std::span<float> values);

} // namespace headwater
