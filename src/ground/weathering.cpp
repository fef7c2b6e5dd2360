#include "headwater/weathering.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/random.hpp"
#include "ground/refine.hpp"
#include "ground/spline_grid.hpp"
#include "places/kept_ground.hpp"

// Erosion runs on thinned copies of the map, between its surface and one that is `depth` lower. Only how deep it wore
// is kept, so the map's own detail stays.
namespace headwater {
namespace {

constexpr double most_weathered_nodes = 2048.0 * 2048;
constexpr double finest_weathered_spacing = 4;

/// Its north-west sample is at (0, 0), whatever the stride.
Grid thinned(const Grid& full, int stride) {
    const Vec2 cell = Vec2{full.cell_x, full.cell_y} * stride;
    return {.columns = (full.columns - 1) / stride + 1,
            .rows = (full.rows - 1) / stride + 1,
            .west = -cell.x / 2,
            .north = cell.y / 2,
            .cell_x = cell.x,
            .cell_y = cell.y};
}

/// Every `stride`th sample each way.
Heightmap thinned(const Ground& ground, int stride, const Context& context) {
    Heightmap nodes(thinned(ground.grid(), stride));
    const int band = std::max(1, 1024 / stride);
    for (int first = 0; first < nodes.grid().rows; first += band) {
        const Window part = Window{0, first, nodes.grid().columns, band}.clipped(nodes.window());
        const Heightmap read =
            ground.read({0, first * stride, ground.grid().columns, (part.rows - 1) * stride + 1}, context);
        for_each_sample(part,
                        [&](int column, int row) { nodes(column, row) = read.at(column * stride, row * stride); });
    }
    return nodes;
}

/// Every `stride`th node each way.
Heightmap thinned(const Heightmap& nodes, int stride) {
    Heightmap fewer(thinned(nodes.grid(), stride));
    for_each_sample(fewer.window(),
                    [&](int column, int row) { fewer(column, row) = nodes.at(column * stride, row * stride); });
    return fewer;
}

/// The most that each node may lose. It dies away towards the map's edge and the kept ground, so that neither is left
/// on a cliff, and is 0 at each node whose spline reaches kept ground.
Heightmap allowances(const Grid& full, int stride, const Places& places, double depth) {
    constexpr double fade = 0.3;
    constexpr double farthest = 300;
    const KeptGround kept(places, {}, full);
    Heightmap allowed(thinned(full, stride));
    const double clearance = 3 * allowed.grid().cell();
    const double reach = std::min(depth / fade, farthest);
    const Vec2 size = full.local_bounds().high;
    for_each_row_of(allowed.grid(), [&](int row) {
        for (int column = 0; column < allowed.grid().columns; ++column) {
            const Vec2 at = full.local(column * stride, row * stride);
            const double gap = std::min({at.x, at.y, size.x - at.x, size.y - at.y, kept.gap(at, reach + clearance)});
            allowed(column, row) = static_cast<float>(depth * std::clamp((gap - clearance) / reach, 0.0, 1.0));
        }
    });
    return allowed;
}

/// The sea, NoData, the map's edge and the samples beside those two keep their heights.
bool is_kept(const Heightmap& old, int column, int row, std::optional<double> sea_level) {
    bool kept = sea_level && old.at(column, row) <= *sea_level;
    for_each_sample(Window{column, row, 1, 1}.grown(1), [&](int i, int j) { kept = kept || std::isnan(old.at(i, j)); });
    return kept;
}

/// Metres worn off each sample of `old`. The uplift is such that a hillside would stand steeper than it is, so spurs
/// keep their height, while streams cut down. Level ground has no uplift, and no fall to cut with.
Heightmap wear(const Heightmap& old, const Heightmap& allowed, const Heightmap* coarser,
               const WeatheringSettings& settings, const Context& context) {
    const Grid& grid = old.grid();
    const std::uint64_t seed = stir(settings.seed, grid.columns);
    const auto sea = static_cast<float>(settings.sea_level.value_or(-std::numeric_limits<double>::infinity()));
    Heightmap ground(grid);
    Rock rock(grid.whole().size());
    for_each_row_of(grid, [&](int row) {
        const FinerRow start = finer_row(grid, row, coarser, seed);
        for (int column = 0; column < grid.columns; ++column) {
            const std::size_t slot = grid.whole().slot(column, row);
            const float height = std::isnan(old.at(column, row)) ? 0 : std::max(sea, old.at(column, row));
            const double slope = slope_at(old, column, row);
            const bool kept = is_kept(old, column, row, settings.sea_level);
            // A level cuts no deeper than a few of its cells fall, and leaves some of the depth to the finer ones.
            const auto reach = static_cast<float>(2.5 * slope * grid.cell());
            const float depth = allowed.at(column, row);
            const float worn = std::clamp(start.coarser[column], 0.0F, depth);
            const float room = std::min(reach, (depth - worn) * 0.7F);
            const float knoll = room * (0.5F + start.knolls[column]);
            ground(column, row) = kept ? height : height - worn - knoll;
            rock.uplift[slot] = static_cast<float>(slope);
            rock.lowest[slot] = height - worn - room;
            rock.highest[slot] = height;
            rock.fixed[slot] = kept ? 1 : 0;
        }
    });
    const double hillside = grid.cell() + 20;
    Erosion erosion(std::move(ground), std::move(rock), seed);
    cut_gullies(erosion,
                {.uplift = 1.8 * hillside, .creep = square(grid.cell()) / 8, .hillside = hillside, .steepest = 100},
                context);
    Heightmap worn = std::move(erosion).take();
    std::ranges::transform(old.samples(), worn.samples(), worn.samples().begin(),
                           [](float before, float after) { return before > after ? before - after : 0; });
    return worn;
}

class Weathered final : public Ground {
  public:
    Weathered(const Ground& ground, const WeatheringSettings& settings, const Places& places, const Context& context)
        : ground_(ground), settings_(settings),
          stride_(static_cast<int>(std::ceil(
              std::max(finest_weathered_spacing / ground.grid().cell(),
                       std::sqrt(static_cast<double>(ground.grid().whole().size()) / most_weathered_nodes))))),
          worn_(thinned(ground, stride_, context)) {
        const float lowest = std::reduce(worn_.samples().begin(), worn_.samples().end(), no_data,
                                         [](float a, float b) { return std::fmin(a, b); });
        base_ = std::fmax(lowest, static_cast<float>(settings.sea_level.value_or(lowest)));
        worn_ = wear_all(worn_, allowances(ground.grid(), stride_, places, settings.depth), context);
    }

    [[nodiscard]] const Grid& grid() const override { return ground_.grid(); }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        Heightmap map = ground_.read(window, context);
        const Window inside = window.clipped(grid().whole());
        std::vector<SplineTaps> columns;
        columns.reserve(static_cast<std::size_t>(inside.columns));
        for (int column = inside.column; column < inside.end_column(); ++column) {
            columns.emplace_back(1.0 * column / stride_, worn_.grid().columns);
        }
        parallel_for(inside.empty() ? 0 : static_cast<std::size_t>(inside.rows), [&](std::size_t i) {
            const int row = inside.row + static_cast<int>(i);
            std::vector<float> depths(columns.size());
            spline_row(worn_, columns, {1.0 * row / stride_, worn_.grid().rows}, depths);
            for (int column = inside.column; column < inside.end_column(); ++column) {
                // It keeps some of its height over the base, so that a coast stays where it is.
                float& height = map(column, row);
                height -= std::min(depths[column - inside.column], std::max(0.0F, 0.9F * (height - base_)));
            }
        });
        return map;
    }

  private:
    [[nodiscard]] Heightmap wear_all(const Heightmap& finest, const Heightmap& allowed, const Context& context) const {
        // Deeper valleys lie further apart.
        const double coarsest = 4 * settings_.depth;
        int stride = 1;
        while (2 * stride * finest.grid().cell() < coarsest) {
            stride *= 2;
        }
        Heightmap worn = wear(thinned(finest, stride), thinned(allowed, stride), nullptr, settings_, context);
        for (stride /= 2; stride > 0; stride /= 2) {
            context.progress("Weathering the terrain", 0.25 / stride / stride);
            worn = wear(thinned(finest, stride), thinned(allowed, stride), &worn, settings_, context);
        }
        return worn;
    }

    const Ground& ground_;
    WeatheringSettings settings_;
    int stride_;
    Heightmap worn_;
    float base_ = 0; ///< The sea's level, or the lowest ground.
};

} // namespace

std::unique_ptr<Ground> weather(const Ground& ground, const WeatheringSettings& settings, const Places& places,
                                const Context& context) {
    return std::make_unique<Weathered>(ground, settings, places, context);
}

} // namespace headwater
