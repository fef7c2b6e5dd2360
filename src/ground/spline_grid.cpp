#include "ground/spline_grid.hpp"

#include <cmath>

namespace headwater {
namespace {

template <typename Value> float blend(const SplineTaps& taps, const Value& value) {
    return taps.weights[0] * value(taps.indices[0]) + taps.weights[1] * value(taps.indices[1]) +
           taps.weights[2] * value(taps.indices[2]) + taps.weights[3] * value(taps.indices[3]);
}

float down_column(const Heightmap& knots, int column, const SplineTaps& rows) {
    return blend(rows, [&](int row) { return knots.samples()[knots.window().slot(column, row)]; });
}

} // namespace

SplineTaps::SplineTaps(double index, int count) {
    const double held = std::clamp(index, -1.0, 1.0 * count);
    const int whole = static_cast<int>(held + 1) - 1;
    const auto t = static_cast<float>(held - whole);
    const float s = 1 - t;
    weights = {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6};
    for (int tap = 0; tap < 4; ++tap) {
        indices[tap] = std::clamp(whole - 1 + tap, 0, count - 1);
    }
}

float spline_at(const Heightmap& knots, Vec2 index) {
    const SplineTaps rows(index.y, knots.grid().rows);
    return blend({index.x, knots.grid().columns}, [&](int column) { return down_column(knots, column, rows); });
}

void spline_row(const Heightmap& knots, std::span<const SplineTaps> columns, const SplineTaps& row,
                std::span<float> values) {
    const int first = columns.front().indices.front();
    std::vector<float> line(static_cast<std::size_t>(columns.back().indices.back() - first + 1));
    for (std::size_t i = 0; i < line.size(); ++i) {
        line[i] = down_column(knots, first + static_cast<int>(i), row);
    }
    std::ranges::transform(columns, values.begin(), [&](const SplineTaps& taps) {
        return blend(taps, [&](int column) { return line[column - first]; });
    });
}

} // namespace headwater
