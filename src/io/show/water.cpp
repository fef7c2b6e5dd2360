#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"
#include "io/show/stroke.hpp"

namespace headwater::show {
namespace {

constexpr std::array<Colour, 5> by_depth{
    {{176, 216, 206}, {112, 188, 200}, {62, 150, 190}, {36, 108, 166}, {20, 66, 124}}};
constexpr Colour thin_river{40, 116, 180};
constexpr Colour tunnel{24, 66, 128};
constexpr Colour foam{246, 252, 255};

/// What a pixel takes from the stations, each from 0 to 1.
struct Marks {
    float thin = 0;
    float tunnel = 0;
    float foam = 0;
    float nearness = 0; ///< To the stretch that gave the foam, since streaks from two would blur.
    bool near_water = false;
};

void raise(float& mark, double to) { mark = std::max(mark, static_cast<float>(to)); }

double whiteness(Kind kind) {
    if (kind == Kind::fall) {
        return 1;
    }
    return kind == Kind::rapids ? 0.45 : 0;
}

/// About 1, in streaks that run with the flow. `in_river` is metres along it and across it.
double streaks(Vec2 in_river, double pixel) {
    const Vec2 drawn_out{in_river.x / 4, in_river.y};
    const double size = std::max(0.3, 2 * pixel);
    return 1 + 0.5 * noise(0, drawn_out, size) + 0.5 * noise(1, drawn_out, 2.3 * size);
}

void mark_river(SparseGrid<Marks>& marks, const Grid& frame, const River& river, double dash) {
    const double pixel = frame.cell();
    const std::vector<double> along = distances_along(river);
    for (std::size_t i = 0; i + 1 < along.size(); ++i) {
        const Station& a = river.stations[i];
        const Station& b = river.stations[i + 1];
        const double width = (a.width + b.width) / 2;
        Stroke stroke{.from = a.at - frame.origin(), .to = b.at - frame.origin()};
        const Vec2 heading = unit(b.at - a.at);
        const auto along_at = [&](int column, int row) {
            return along[i] + dot(frame.local(column, row) - stroke.from, heading);
        };
        if (a.kind == Kind::underground || b.kind == Kind::underground) {
            stroke.width = dash / 3;
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double /*t*/) {
                const double metres = along_at(column, row);
                const double inside = 0.5 + (0.55 * dash - std::abs(std::remainder(metres, 1.8 * dash))) / pixel;
                raise(marks(column, row).tunnel, cover * std::min(inside, 1.0));
            });
            continue;
        }
        const bool white = whiteness(a.kind) + whiteness(b.kind) > 0;
        // The shore of a river so narrow would break up, so a line takes over, with room for any foam inside it.
        if (const double thin = smoothstep(4, 2, width / pixel); thin > 0) {
            stroke.width = std::max(width, 0.6 * width + (white ? 1.7 : 1) * std::max(1.2 * pixel, dash / 6));
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double /*t*/) {
                raise(marks(column, row).thin, cover * thin);
            });
        }
        if (white) {
            stroke.width = std::max(width, pixel);
            for_each_pixel(frame, stroke, [&](int column, int row, double cover, double t) {
                const Vec2 off = frame.local(column, row) - mix(stroke.from, stroke.to, t);
                const double fade = smoothstep(0.7 * stroke.width + pixel / 2, 0, length(off));
                const Vec2 in_river{along_at(column, row), cross(heading, off)};
                if (Marks& mark = marks(column, row); cover * fade > mark.nearness) {
                    mark.nearness = static_cast<float>(cover * fade);
                    mark.foam = static_cast<float>(cover * fade * mix(whiteness(a.kind), whiteness(b.kind), t) *
                                                   streaks(in_river, pixel));
                }
            });
        }
    }
}

/// Marks the pixels within a cell of a sample that has a level.
void mark_water(SparseGrid<Marks>& marks, const Grid& frame, const Grid& grid, const SparseHeights& levels) {
    const double reach = grid.cell() + frame.cell() / 2;
    for (const Window tile : levels.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (!std::isnan(levels.at(column, row))) {
                const Box box = Box::around(point_of(grid, column, row) - frame.origin(), reach);
                for_each_sample(frame.samples_in(box), [&](int x, int y) { marks(x, y).near_water = true; });
            }
        });
    }
}

/// The surface that the relief is shaded from; NaN beside NoData and the map's edge.
double smooth_height(const Heightmap& ground, Vec2 index) {
    const Vec2 corner{std::floor(index.x), std::floor(index.y)};
    const std::array across = spline_weights(index.x - corner.x);
    int row = static_cast<int>(corner.y) - 1;
    double height = 0;
    for (const double row_weight : spline_weights(index.y - corner.y)) {
        int column = static_cast<int>(corner.x) - 1;
        for (const double weight : across) {
            height += row_weight * weight * ground.at(column++, row);
        }
        ++row;
    }
    return height;
}

/// The bilinear value among those of the four samples that have one; NaN if they hold under half the weight.
template <typename Samples> double among_known(const Samples& samples, Vec2 index) {
    double known = 0;
    double sum = 0;
    for (const auto& [column, row, weight] : samples_round(index)) {
        if (const double value = samples.at(column, row); !std::isnan(value)) {
            known += weight;
            sum += weight * value;
        }
    }
    return known < 0.5 ? no_data : sum / known;
}

/// Metres of water at a fractional (column, row); negative or NaN where it is dry. The smooth ground gives a shore
/// with no scallops, but may stray only `leeway` from the samples, or it would dry a narrow stream or sink a wall.
double depth_at(const Heightmap& ground, const SparseHeights& levels, Vec2 index, double leeway) {
    const double level = level_at(levels, index);
    const double depth = level - among_known(ground, index);
    const double smooth = level - smooth_height(ground, index);
    if (std::isnan(smooth) || depth < -leeway) {
        return depth;
    }
    return depth > leeway ? std::max(smooth, leeway) : smooth;
}

/// The median station in view, which sets the scale of the colours and the dashes.
Station typical_station(const Solution& solution, const Grid& frame) {
    const Box view = extent_of(frame, frame.whole());
    std::vector<double> depths;
    std::vector<double> widths;
    for (const River& river : solution.rivers) {
        for (const Station& station : river.stations) {
            if (view.grown(station.width).contains(station.at)) {
                depths.push_back(station.depth);
                widths.push_back(station.width);
            }
        }
    }
    return depths.empty() ? Station{.width = 1, .depth = 1} : Station{.width = median(widths), .depth = median(depths)};
}

struct Wetness {
    double cover = 0; ///< The share of the pixel under water.
    double depth = 0; ///< The mean over that share.
};

Wetness wetness_of(const Heightmap& ground, const SparseHeights& levels, const Grid& frame, Vec2 pixel, double leeway) {
    // A lattice turned so that no two points share a row or a column gives a shore the most shades.
    constexpr int points = 8;
    int wet = 0;
    double sum = 0;
    for (int i = 0; i < points; ++i) {
        const Vec2 at = pixel + Vec2{i + 0.5, i * 3 % points + 0.5} / points - Vec2{0.5, 0.5};
        const double depth = depth_at(ground, levels, index_of(ground.grid(), point_of(frame, at.x, at.y)), leeway);
        if (depth > 0) {
            ++wet;
            sum += depth;
        }
    }
    return {.cover = static_cast<double>(wet) / points, .depth = sum / std::max(wet, 1)};
}

} // namespace

double level_at(const SparseHeights& levels, Vec2 index) { return among_known(levels, index); }

void paint_water(Image& image, const World& world, const SparseHeights& levels) {
    const Grid& frame = image.frame();
    const Grid& grid = world.ground.grid();
    SparseGrid<Marks> marks(frame.whole(), {});
    mark_water(marks, frame, grid, levels);
    const Station typical = typical_station(world.solution, frame);
    const double side = frame.cell() * std::max(frame.columns, frame.rows);
    const double dash = std::max({6 * frame.cell(), side / 170, std::min(typical.width / 4, side / 50)});
    for (const River& river : world.solution.rivers) {
        mark_river(marks, frame, river, dash);
    }
    const double deep = 1.5 * typical.depth;
    // From afar, pale shallows would only thin the river against the land.
    const double palest = 0.5 * smoothstep(side / 60, side / 250, typical.width);

    const auto paint = [&](int column, int row) {
        const Marks& mark = marks.at(column, row);
        Wetness water;
        if (mark.near_water) {
            water = wetness_of(world.ground, levels, frame, {static_cast<double>(column), static_cast<double>(row)},
                               typical.depth / 3);
            const double shade = mix(palest, 1, water.depth / deep);
            // The bed shows through the shallows.
            const double opacity = mix(0.72, 0.95, smoothstep(0, 0.5, shade));
            image.paint(column, row, ramp(by_depth, shade), water.cover * opacity);
        }
        if (mark.thin + mark.tunnel + mark.foam == 0 ||
            std::isnan(among_known(world.ground, index_of(grid, point_of(frame, column, row))))) {
            return;
        }
        image.paint(column, row, thin_river, mark.thin);

        image.paint(column, row, foam, std::min(0.9F, mark.foam) * std::max<double>(water.cover, mark.thin));
        image.paint(column, row, tunnel, 0.9 * mark.tunnel);
    };
    const std::vector<Window> tiles = marks.tiles();
    parallel_for(tiles.size(), [&](std::size_t i) { for_each_sample(tiles[i], paint); });
}

} // namespace headwater::show
