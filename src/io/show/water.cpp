#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/bilinear.hpp"
#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "io/show/frame.hpp"
#include "io/show/marks.hpp"
#include "io/show/picture.hpp"

namespace headwater::show {
namespace {

constexpr std::array<Colour, 5> by_depth{
    {{176, 216, 206}, {112, 188, 200}, {62, 150, 190}, {36, 108, 166}, {20, 66, 124}}};
constexpr std::array<Colour, 3> by_flow{{{66, 144, 200}, {40, 116, 180}, {20, 76, 146}}};
constexpr Colour tunnel{24, 66, 128};
constexpr Colour foam{246, 252, 255};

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
    if (std::isnan(level)) {
        return level;
    }
    const double depth = level - among_known(ground, index);
    const double smooth = level - smooth_height(ground, index);
    if (std::isnan(smooth) || depth < -leeway) {
        return depth;
    }
    return depth > leeway ? std::max(smooth, leeway) : smooth;
}

struct Wetness {
    double cover = 0; ///< The share of the pixel under water.
    double depth = 0; ///< The mean over that share.
};

Wetness wetness_of(const Heightmap& ground, const SparseHeights& levels, const Grid& frame, Vec2 centre,
                   double leeway) {
    const Vec2 middle = index_of(ground.grid(), centre);
    const Vec2 samples_across{frame.cell() / ground.grid().cell_x, -frame.cell() / ground.grid().cell_y};
    const auto index_at = [&](Vec2 offset) {
        return middle + Vec2{offset.x * samples_across.x, offset.y * samples_across.y};
    };
    // Most of a sea is far from any shore, and needs no search for one.
    const auto depth_by = [&](Vec2 corner) {
        const Vec2 outward = index_at(corner) + Vec2{corner.x + 0.5, 0.5 - corner.y};
        const auto column = static_cast<int>(outward.x);
        const auto row = static_cast<int>(outward.y);
        return levels.at(column, row) - ground.at(column, row);
    };
    constexpr std::array<Vec2, 4> corners{{{-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}}};
    if (std::ranges::all_of(corners, [&](Vec2 corner) { return depth_by(corner) > leeway; })) {
        // Only a picture that shows single cells needs the smooth ground.
        const double depth = samples_across.x > 1 ? level_at(levels, middle) - among_known(ground, middle)
                                                  : depth_at(ground, levels, middle, leeway);
        if (depth > 0) {
            return {.cover = 1, .depth = depth};
        }
    }
    // A lattice turned so that no two points share a row or a column gives a shore the most shades.
    constexpr int points = 8;
    int wet = 0;
    double sum = 0;
    for (int i = 0; i < points; ++i) {
        const Vec2 offset = Vec2{i + 0.5, i * 3 % points + 0.5} / points - Vec2{0.5, 0.5};
        const double depth = depth_at(ground, levels, index_at(offset), leeway);
        if (depth > 0) {
            ++wet;
            sum += depth;
        }
    }
    return {.cover = static_cast<double>(wet) / points, .depth = sum / std::max(wet, 1)};
}

/// The lakes and the sea, which are coloured on a scale of their own and hide the lines of rivers.
class StillWater {
  public:
    StillWater(const World& world, const SparseHeights& levels, const Grid& frame) : world_(&world), levels_(&levels) {
        for (const Lake& lake : world.solution.lakes) {
            surfaces_.push_back(static_cast<float>(lake.level));
        }
        if (world.solution.sea_level) {
            surfaces_.push_back(static_cast<float>(*world.solution.sea_level));
        }
        std::ranges::sort(surfaces_);
        const int step = 1 + std::max(frame.columns, frame.rows) / 256;
        for_each_sample({0, 0, frame.columns / step, frame.rows / step}, [&](int column, int row) {
            deepest_ = std::max(deepest_, depth(point_of(frame, column * step, row * step)));
        });
    }

    /// Over the uncarved ground, so that a channel cut at a lake's level stays a river. 0 in any other place.
    [[nodiscard]] double depth(Vec2 point) const {
        if (surfaces_.empty()) {
            return 0;
        }
        for (const WeightedSample& sample : samples_round(index_of(world_->ground.grid(), point))) {
            const float level = levels_->at(sample.column, sample.row);
            if (is_surface(level)) {
                const bool carved = world_->before.touches({sample.column - 1, sample.row - 1, 3, 3});
                const double floor = carved ? world_->old_height(point) : world_->ground.at(point);
                return std::fmax(0, level - (std::isnan(floor) ? world_->ground.at(sample.column, sample.row) : floor));
            }
        }
        return 0;
    }

    /// The root keeps a pond's depths apart beside a deep sea.
    [[nodiscard]] double shade(double depth) const { return mix(0.14, 1, std::sqrt(depth / deepest_)); }

  private:
    /// A river that crosses a lake gives its own level there, which may differ in the last digits.
    [[nodiscard]] bool is_surface(float level) const {
        constexpr float slack = 0.002F;
        const auto next = std::ranges::lower_bound(surfaces_, level - slack);
        return next != surfaces_.end() && std::abs(*next - level) <= slack;
    }

    const World* world_;
    const SparseHeights* levels_;
    std::vector<float> surfaces_; ///< Sorted.
    double deepest_ = 5;          ///< At least this, or a flooded flat would look like an abyss.
};

} // namespace

double level_at(const SparseHeights& levels, Vec2 index) { return among_known(levels, index); }

void paint_water(Image& image, const World& world, const SparseHeights& levels) {
    const Grid& frame = image.frame();
    const Grid& grid = world.ground.grid();
    const RiverScale scale = river_scale(world.solution, frame);
    const SparseGrid<Marks> marks = marks_of(world, levels, frame, scale);
    const StillWater still(world, levels, frame);
    const double deep = 1.5 * scale.depth;
    // From afar, pale shallows would only thin the river against the land.
    const double palest = 0.5 * smoothstep(scale.side / 60, scale.side / 250, scale.width);

    const auto paint = [&](int column, int row) {
        const Marks& mark = marks.at(column, row);
        const Vec2 point = point_of(frame, column, row);
        Wetness water;
        double flowing = 1;
        if (mark.near_water) {
            water = wetness_of(world.ground, levels, frame, point, scale.depth / 3);
            const bool is_still = water.cover > 0 && still.depth(point) > 0;
            flowing = is_still ? 1 - water.cover : 1;
            const double shade = mix(mix(palest, 1, std::min(1.0, water.depth / deep)), still.shade(water.depth),
                                     is_still ? 1 : mark.broad);
            // The bed shows through the shallows.
            const double opacity = mix(0.72, 0.95, smoothstep(0, 0.5, shade));
            image.paint(column, row, ramp(by_depth, shade), water.cover * (is_still ? 0.97 : opacity));
        }
        if (mark.thin + mark.tunnel + mark.foam == 0 || std::isnan(among_known(world.ground, index_of(grid, point)))) {
            return;
        }
        image.paint(column, row, ramp(by_flow, mark.size), mark.thin * flowing);
        image.paint(column, row, foam, std::min(0.9F, mark.foam) * std::max<double>(water.cover, mark.thin) * flowing);
        image.paint(column, row, tunnel, 0.9 * mark.tunnel);
    };
    const std::vector<Window> tiles = marks.tiles();
    parallel_for(tiles.size(), [&](std::size_t i) { for_each_sample(tiles[i], paint); });
}

} // namespace headwater::show
