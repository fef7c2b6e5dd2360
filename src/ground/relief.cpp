#include "headwater/relief.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "ground/landscape.hpp"
#include "ground/noise.hpp"
#include "ground/size_limit.hpp"
#include "ground/spline_grid.hpp"

namespace headwater {
namespace {

/// A larger map is a landscape of this size, enlarged, so that planning it takes a bounded time.
constexpr double largest_landscape = 32'000;

Grid grid_for(const ReliefSettings& settings) {
    const double columns = std::max(1.0, std::round(settings.size.x / settings.cell_size)) + 1;
    const double rows = std::max(1.0, std::round(settings.size.y / settings.cell_size)) + 1;
    check_map_size(columns, rows, "The generated terrain", "Set a smaller `size` or a larger `cell_size`.");
    return Grid::plain(static_cast<int>(columns), static_cast<int>(rows), settings.cell_size);
}

std::vector<Sketch> shrunk(std::span<const Sketch> sketches, double enlargement) {
    std::vector<Sketch> result(sketches.begin(), sketches.end());
    for (Sketch& sketch : result) {
        sketch.width = {sketch.width.source / enlargement, sketch.width.mouth / enlargement};
        for (Vec2& point : sketch.points) {
            point = point / enlargement;
        }
    }
    return result;
}

/// The landscape's knots, interpolated, with noise for what is finer than they are.
class Relief final : public Ground {
  public:
    Relief(const ReliefSettings& settings, std::uint64_t seed, std::span<const Sketch> sketches, const Context& context)
        : grid_(grid_for(settings)),
          enlargement_(std::max({1.0, settings.size.x / largest_landscape, settings.size.y / largest_landscape})),
          landscape_(raise_landscape({.size = settings.size / enlargement_,
                                      .cell_size = settings.cell_size / enlargement_,
                                      .relief = settings.relief,
                                      .landform = settings.landform},
                                     seed, shrunk(sketches, enlargement_), context)),
          grain_{.seed = seed, .size = 14, .octaves = 3, .gain = 0.4F} {}

    [[nodiscard]] const Grid& grid() const override { return grid_; }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        const Window inside = window.clipped(grid_.whole());
        Heightmap map(grid_, inside);
        std::vector<SplineTaps> columns;
        columns.reserve(static_cast<std::size_t>(inside.columns));
        for (int column = inside.column; column < inside.end_column(); ++column) {
            columns.emplace_back(knot_index(column, 0).x, landscape_.heights.grid().columns);
        }
        parallel_for(inside.empty() ? 0 : static_cast<std::size_t>(inside.rows), context, "Generating the terrain",
                     [&](std::size_t i) { fill_row(inside.row + static_cast<int>(i), columns, map); });
        return inside == window ? std::move(map) : map.copy(window);
    }

  private:
    [[nodiscard]] Vec2 knot_index(int column, int row) const {
        const Grid& knots = landscape_.heights.grid();
        return knots.index(grid_.local(column, row) / enlargement_ - knots.origin());
    }

    void fill_row(int row, std::span<const SplineTaps> columns, Heightmap& map) const {
        const int first = map.window().column;
        const SplineTaps rows(knot_index(0, row).y, landscape_.heights.grid().rows);
        const std::span<float> heights = map.samples().subspan(map.window().slot(first, row), columns.size());
        std::vector<float> roughness(columns.size());
        std::vector<Vec2> points(columns.size());
        const double shrink = 1 / enlargement_;
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = grid_.local(first + static_cast<int>(i), row) * shrink;
        }
        spline_row(landscape_.heights, columns, rows, heights);
        spline_row(landscape_.roughness, columns, rows, roughness);
        const std::vector<float> grain = noise_at(grain_, points);
        for (std::size_t i = 0; i < heights.size(); ++i) {
            heights[i] += roughness[i] * grain[i];
        }
    }

    Grid grid_;
    double enlargement_;
    Landscape landscape_;
    Fractal grain_;
};

} // namespace

std::unique_ptr<Ground> generate_relief(const ReliefSettings& settings, std::uint64_t seed,
                                        std::span<const Sketch> sketches, const Context& context) {
    return std::make_unique<Relief>(settings, seed, sketches, context);
}

} // namespace headwater
