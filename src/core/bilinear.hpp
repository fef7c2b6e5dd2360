#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "headwater/geometry.hpp"

namespace headwater {

struct WeightedSample {
    int column = 0;
    int row = 0;
    double weight = 0;
};

/// The four samples round a fractional (column, row). On a whole index the neighbour has no say, so it
/// repeats the sample itself, and the map's last row and column can be read.
inline std::array<WeightedSample, 4> samples_round(Vec2 index) {
    static constexpr double farthest = 1e9;
    const auto rounded_down = [](double value) {
        const int whole = static_cast<int>(value > -farthest ? std::min(value, farthest) : -farthest);
        return whole > value ? whole - 1 : whole;
    };
    const int column = rounded_down(index.x);
    const int row = rounded_down(index.y);
    const Vec2 t{index.x - column, index.y - row};
    const int next_column = t.x > 0 ? column + 1 : column;
    const int next_row = t.y > 0 ? row + 1 : row;
    return {{{column, row, (1 - t.x) * (1 - t.y)},
             {next_column, row, t.x * (1 - t.y)},
             {column, next_row, (1 - t.x) * t.y},
             {next_column, next_row, t.x * t.y}}};
}

/// Interpolates `value(column, row)` at a fractional (column, row).
template <typename Value> double bilinear(Vec2 index, const Value& value) {
    double sum = 0;
    for (const auto& sample : samples_round(index)) {
        sum += sample.weight * value(sample.column, sample.row);
    }
    return sum;
}

} // namespace headwater
