#include "io/show/frame.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "io/show/pixel_rows.hpp"

namespace headwater::show {
namespace {

/// The samples along one axis that make a pixel. It has none if it lies off the map.
struct Taps {
    std::size_t first = 0;
    std::vector<double> weights;
};

/// For a pixel `span` samples wide, centred on a fractional index among `count` samples.
Taps taps_at(double centre, double span, int count) {
    const double low = std::max(centre - span / 2, -0.5);
    const double high = std::min(centre + span / 2, count - 0.5);
    if (high - low < 0.499 * std::min<double>(span, count)) {
        return {};
    }
    const int parts = static_cast<int>(std::ceil(high - low));
    std::map<int, double> weights;
    for (int part = 0; part < parts; ++part) {
        const double place = mix(low, high, (part + 0.5) / parts);
        int sample = static_cast<int>(std::floor(place)) - 1;
        for (const double weight : spline_weights(place - std::floor(place))) {
            // Past the edge the last slope carries on, or the picture would have a level rim.
            const int edge = std::clamp(sample, 0, count - 1);
            weights[edge] += 2 * weight / parts;
            weights[std::clamp(2 * edge - sample, 0, count - 1)] -= weight / parts;
            ++sample;
        }
    }
    Taps taps{.first = static_cast<std::size_t>(weights.begin()->first)};
    for (const auto& [sample, weight] : weights) {
        taps.weights.push_back(weight);
    }
    return taps;
}

/// Weighted sums along a row, of the heights and of the weights that met a height.
struct RowSums {
    std::vector<double> heights;
    std::vector<double> known; ///< Empty if all did.
};

RowSums blend_rows(const Heightmap& map, const Taps& rows, std::size_t first_column, std::size_t columns) {
    const auto stride = static_cast<std::size_t>(map.window().columns);
    RowSums sums{.heights = std::vector<double>(columns)};
    if (!rows.weights.empty()) {
        add_rows(map.samples().subspan(rows.first * stride + first_column), stride, rows.weights, sums.heights);
        if (std::ranges::count_if(sums.heights, [](double sum) { return std::isnan(sum); }) == 0) {
            return sums;
        }
    }
    sums = {std::vector<double>(columns), std::vector<double>(columns)};
    std::size_t row = rows.first;
    for (const double weight : rows.weights) {
        const auto samples = map.samples().subspan(row++ * stride + first_column, columns);
        for (std::size_t i = 0; i < columns; ++i) {
            const bool known = !std::isnan(samples[i]);
            sums.heights[i] += weight * (known ? samples[i] : 0.0F);
            sums.known[i] += weight * (known ? 1.0F : 0.0F);
        }
    }
    return sums;
}

} // namespace

Box extent_of(const Grid& grid, Window window) {
    return {point_of(grid, window.column - 0.5, window.end_row() - 0.5),
            point_of(grid, window.end_column() - 0.5, window.row - 0.5)};
}

Grid frame_over(const Box& area, int pixels) {
    const Vec2 size = area.high - area.low;
    const double pixel = std::max(size.x, size.y) / pixels;
    const auto count = [pixel](double metres) { return std::max(1, static_cast<int>(std::lround(metres / pixel))); };
    return {count(size.x), count(size.y), area.low.x, area.high.y, pixel, pixel, {}};
}

double round_step(double limit) {
    double decade = 1;
    while (decade > limit) {
        decade /= 10;
    }
    while (decade * 10 <= limit) {
        decade *= 10;
    }
    if (decade * 5 <= limit) {
        return decade * 5;
    }
    return decade * 2 <= limit ? decade * 2 : decade;
}

Heightmap resampled(const Heightmap& map, const Grid& onto, double datum) {
    const Grid& grid = map.grid();
    const Window window = map.window();
    std::vector<Taps> across;
    auto first = static_cast<std::size_t>(window.columns);
    std::size_t end = 0;
    for (int column = 0; column < onto.columns; ++column) {
        const double centre = index_of(grid, point_of(onto, column, 0)).x - window.column;
        const Taps& taps = across.emplace_back(taps_at(centre, onto.cell_x / grid.cell_x, window.columns));
        if (!taps.weights.empty()) {
            first = std::min(first, taps.first);
            end = taps.first + taps.weights.size();
        }
    }

    Heightmap result(onto);
    parallel_for(static_cast<std::size_t>(onto.rows), [&](std::size_t number) {
        const int row = static_cast<int>(number);
        const double centre = index_of(grid, point_of(onto, 0, row)).y - window.row;
        const Taps rows = taps_at(centre, onto.cell_y / grid.cell_y, window.rows);
        const RowSums sums = blend_rows(map, rows, first, std::max(first, end) - first);
        int column = 0;
        for (const Taps& taps : across) {
            const auto blended = [&](std::span<const double> values) {
                return std::inner_product(taps.weights.begin(), taps.weights.end(), &values[taps.first - first], 0.0);
            };
            const double whole = taps.weights.empty() ? 0 : 1;
            const double known = sums.known.empty() || whole == 0 ? whole : blended(sums.known);
            result(column++, row) = known > 0.6 ? static_cast<float>(blended(sums.heights) / known - datum) : no_data;
        }
    });
    return result;
}

} // namespace headwater::show
