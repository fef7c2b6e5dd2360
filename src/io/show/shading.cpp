#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"

namespace headwater::show {
namespace {

constexpr std::array<Colour, 6> by_height{
    {{141, 170, 118}, {162, 182, 128}, {187, 194, 143}, {208, 201, 158}, {214, 197, 165}, {230, 222, 207}}};
constexpr Colour bare_earth{182, 164, 126};
constexpr Colour shadow{38, 52, 66};
constexpr Colour sunlight{255, 250, 226};

struct Lamp {
    Vec2 towards; ///< The level part of the unit vector to the lamp.
    double up = 0;
    double share = 0;
};

/// The sun in the north-west, and weaker lamps so that no slope's direction hides it.
constexpr std::array<Lamp, 3> lamps{{
    {.towards = {-0.55, 0.55}, .up = 0.63, .share = 0.56},
    {.towards = {-0.68, -0.2}, .up = 0.7, .share = 0.22},
    {.towards = {0.2, 0.68}, .up = 0.7, .share = 0.22},
}};

/// Metres up for each metre east and north. Beside NoData it looks to one side only.
Vec2 slope_at(const Heightmap& heights, int column, int row) {
    const double here = heights.at(column, row);
    const auto rise = [here](double before, double after) {
        if (std::isnan(before)) {
            return std::isnan(after) ? 0 : after - here;
        }
        return std::isnan(after) ? here - before : (after - before) / 2;
    };
    return Vec2{rise(heights.at(column - 1, row), heights.at(column + 1, row)),
                rise(heights.at(column, row + 1), heights.at(column, row - 1))} /
           heights.grid().cell();
}

/// How the tint and the light suit the ground in view.
struct Exposure {
    double lowest = 0;
    double range = 1; ///< Metres that the whole run of tints spans.
    double gain = 1;  ///< Exaggerates gentle ground.
};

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

/// 0 on level ground, negative in shade and positive in the sun.
double light_on(Vec2 slope) {
    // Steep ground is eased, so that it keeps its detail beside an exaggerated plain.
    const Vec2 eased = slope / std::sqrt(1 + length(slope));
    const double upright = 1 / std::sqrt(1 + dot(eased, eased));
    double light = 0;
    for (const Lamp& lamp : lamps) {
        light += lamp.share * ((lamp.up - dot(eased, lamp.towards)) * upright - lamp.up);
    }
    return light;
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

    Image image(frame);
    parallel_for(static_cast<std::size_t>(frame.rows), context, "Drawing", [&](std::size_t number) {
        const int row = static_cast<int>(number);
        for (int column = 0; column < frame.columns; ++column) {
            const double height = heights.at(column, row);
            if (std::isnan(height)) {
                image.set(column, row, blank);
                continue;
            }
            const Vec2 slope = slope_at(heights, column, row);
            const Colour tint = blend(ramp(by_height, (height - exposure.lowest) / exposure.range), bare_earth,
                                      0.65 * smoothstep(0.2, 1.5, length(slope) * exposure.gain));
            // Hollows see less of the sky, and crests more.
            const double stands = (height - around.at(column, row)) * exposure.gain / (reach * frame.cell());
            const double sky = std::isnan(stands) ? 0 : 0.2 * stands / (0.4 + std::abs(stands));
            const double light = light_on(slope * exposure.gain) + sky;
            image.set(column, row,
                      light > 0 ? blend(tint, sunlight, std::min(1.0, 2.1 * light))
                                : blend(tint, shadow, -1.65 * light / (1 - light)));
        }
    });
    return image;
}

} // namespace headwater::show
