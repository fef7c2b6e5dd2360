#include <algorithm>
#include <cmath>
#include <vector>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"
#include "io/show/pixel_rows.hpp"

namespace headwater::show {
namespace {

/// Metres up for each metre east and north.
Vec2 slope_at(const Heightmap& heights, int column, int row) {
    const double here = heights.at(column, row);
    return Vec2{rise_through(heights.at(column - 1, row), here, heights.at(column + 1, row)),
                rise_through(heights.at(column, row + 1), here, heights.at(column, row - 1))} /
           heights.grid().cell();
}

Exposure exposure_for(const Heightmap& heights) {
    const Window window = heights.window();
    std::vector<double> levels;
    std::vector<double> slopes;
    for (int row = 0; row < window.rows; row += 1 + window.rows / 200) {
        for (int column = 0; column < window.columns; column += 1 + window.columns / 200) {
            if (!std::isnan(heights.at(column, row))) {
                levels.push_back(heights.at(column, row));
                slopes.push_back(length(slope_at(heights, column, row)));
            }
        }
    }
    if (levels.empty()) {
        return {};
    }
    std::ranges::sort(levels);
    const std::size_t outliers = levels.size() / 200;
    const double relief = levels[levels.size() - 1 - outliers] - levels[outliers];
    // Only real mountains reach the palest tint, yet a flood plain still gets some of the run.
    return {.lowest = levels[outliers],
            .range = std::max(relief, std::sqrt(250 * (relief + 1))),
            .gain = std::clamp(0.42 / (median(slopes) + 0.01), 1.2, 4.0)};
}

/// The mean height within about `reach` pixels.
Heightmap surroundings(const Heightmap& heights, int reach) {
    const Grid& frame = heights.grid();
    Grid coarse = frame;
    coarse.columns = 1 + frame.columns / reach;
    coarse.rows = 1 + frame.rows / reach;
    coarse.cell_x *= static_cast<double>(frame.columns) / coarse.columns;
    coarse.cell_y *= static_cast<double>(frame.rows) / coarse.rows;
    return resampled(resampled(heights, coarse), frame);
}

} // namespace

Image shaded_relief(const Heightmap& ground, const Grid& frame, const Context& context) {
    const double middle = ground.at(point_of(frame, frame.columns / 2.0, frame.rows / 2.0));
    const Heightmap heights = resampled(ground, frame, std::isnan(middle) ? 0 : middle);
    const Exposure exposure = exposure_for(heights);
    const int reach = 2 + std::max(frame.columns, frame.rows) / 80;
    const Heightmap around = surroundings(heights, reach);

    const std::vector<float> no_heights(static_cast<std::size_t>(frame.columns), no_data);
    Image image(frame);
    parallel_for(static_cast<std::size_t>(frame.rows), context, "Drawing", [&](std::size_t number) {
        const int row = static_cast<int>(number);
        const auto line = [&](int which) {
            return which >= 0 && which < frame.rows ? row_of(heights, frame.whole(), which) : std::span(no_heights);
        };
        std::vector<float> own(no_heights.size() + 2, no_data);
        std::ranges::copy(line(row), own.begin() + 1);
        std::vector<Colour> colours(no_heights.size());
        shade_row(
            {line(row - 1), own, line(row + 1), row_of(around, frame.whole(), row), frame.cell(), reach * frame.cell()},
            exposure, colours);
        for (std::size_t i = 0; i < colours.size(); ++i) {
            image.set(static_cast<int>(i), row, std::isnan(own[i + 1]) ? blank : colours[i]);
        }
    });
    return image;
}

} // namespace headwater::show
