#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"
#include "headwater/flood.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"

namespace headwater {
namespace {

constexpr std::array<show::Colour, 4> flood_colours{{{168, 208, 240}, {104, 160, 226}, {66, 108, 200}, {48, 60, 150}}};
/// Metres of water that take the darkest colour.
constexpr double darkest_flood = 6;
/// The rivers and the relief show through it.
constexpr double flood_opacity = 0.75;

/// Metres of water at a fractional (column, row); 0 or less, or NaN, on dry ground.
double flood_depth_at(const Heightmap& ground, const FloodDepths& depths, Vec2 index) {
    const auto samples = samples_round(index);
    double wet = 0;
    double level = 0;
    for (const auto& [column, row, weight] : samples) {
        if (const double depth = depths.at(column, row); depth > 0) {
            wet += weight;
            level += weight * (ground.at(column, row) + depth);
        }
    }
    double sum = 0;
    for (const auto& [column, row, weight] : samples) {
        // Dry ground that lies under the level, behind a wall, is taken to stand just over it.
        const double depth = depths.at(column, row);
        sum += wet > 0 ? weight * (depth > 0 ? depth : std::fmin(-0.01, level / wet - ground.at(column, row))) : 0;
    }
    return sum;
}

void paint_flood(show::Image& image, const Heightmap& ground, const FloodDepths& depths, const Context& context) {
    const Grid& frame = image.frame();
    constexpr std::array<Vec2, 4> points{{{-0.375, -0.125}, {-0.125, 0.375}, {0.125, -0.375}, {0.375, 0.125}}};
    parallel_for(static_cast<std::size_t>(frame.rows), context, "Drawing the flood", [&](std::size_t line) {
        for_each_sample({0, static_cast<int>(line), frame.columns, 1}, [&](int column, int row) {
            const Vec2 centre = show::point_of(frame, column, row) - ground.grid().origin();
            if (!depths.touches(ground.grid().samples_in(Box::around(centre, frame.cell() + ground.grid().cell())))) {
                return;
            }
            double wet = 0;
            double sum = 0;
            for (const Vec2 point : points) {
                const Vec2 index =
                    show::index_of(ground.grid(), show::point_of(frame, column + point.x, row + point.y));
                if (const double depth = flood_depth_at(ground, depths, index); depth > 0) {
                    ++wet;
                    sum += depth;
                }
            }
            if (wet > 0) {
                image.paint(column, row, show::ramp(flood_colours, std::sqrt(sum / wet / darkest_flood)),
                            flood_opacity * wet / points.size());
            }
        });
    });
}

} // namespace

std::string flood_png(const World& world, const FloodDepths& depths, int pixels, const Context& context) {
    constexpr int most_pixels = 16384;
    if (pixels < 1 || pixels > most_pixels) {
        throw InputError(fmt::format("a flood of {} pixels cannot be drawn: give 1 to {}", pixels, most_pixels));
    }
    const Grid frame = show::frame_over(show::extent_of(world.ground.grid(), world.ground.window()), pixels);
    show::Image image = show::shaded_relief(world.ground, frame, context);
    show::paint_water(image, world, water_levels(world.ground, world.solution));
    paint_flood(image, world.ground, depths, context);
    show::paint_places(image, world.solution);
    show::paint_scale_bar(image);
    return image.png();
}

} // namespace headwater
