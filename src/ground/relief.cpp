#include "headwater/relief.hpp"

#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "ground/landscape.hpp"
#include "ground/size_limit.hpp"

namespace headwater {
namespace {

/// The landscape is evaluated about this many metres apart, and interpolated between.
constexpr double knot_spacing = 8;
/// A larger map is a landscape of this size, enlarged, so that planning it takes a bounded time.
constexpr double largest_landscape = 32'000;
constexpr int tile_size = 512;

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

/// Cubic B-spline weights, which round the landscape's creases instead of ringing at them.
std::array<double, 4> spline_weights(double t) {
    const double s = 1 - t;
    return {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6};
}

class Relief final : public Ground {
  public:
    Relief(const ReliefSettings& settings, std::uint64_t seed, std::span<const Sketch> sketches)
        : grid_(grid_for(settings)), seed_(seed),
          enlargement_(std::max(
              {1.0, grid_.local_bounds().high.x / largest_landscape, grid_.local_bounds().high.y / largest_landscape})),
          step_(std::max(1, static_cast<int>(std::lround(knot_spacing * enlargement_ / settings.cell_size)))),
          landscape_({{0, 0}, grid_.local_bounds().high / enlargement_}, shrunk(sketches, enlargement_), seed,
                     settings.relief) {
        for (int phase = 0; phase < step_; ++phase) {
            weights_.push_back(spline_weights(static_cast<double>(phase) / step_));
        }
    }

    [[nodiscard]] const Grid& grid() const override { return grid_; }

    [[nodiscard]] Heightmap read(Window window, const Context& context) const override {
        const Window inside = window.clipped(grid_.whole());
        std::vector<Window> tiles;
        for (int row = inside.row; row < inside.end_row(); row += tile_size) {
            for (int column = inside.column; column < inside.end_column(); column += tile_size) {
                tiles.push_back(Window{column, row, tile_size, tile_size}.clipped(inside));
            }
        }
        Heightmap map(grid_, inside);
        parallel_for(tiles.size(), context, "Generating the terrain", [&](std::size_t i) { fill(tiles[i], map); });
        return inside == window ? std::move(map) : map.copy(window);
    }

  private:
    void fill(Window tile, Heightmap& map) const {
        const int first_column = tile.column / step_ - 1;
        const int first_row = tile.row / step_ - 1;
        const Window knots{first_column, first_row, (tile.end_column() - 1) / step_ + 3 - first_column,
                           (tile.end_row() - 1) / step_ + 3 - first_row};
        std::vector<Landscape::Spot> spots(knots.size());
        for_each_sample(knots, [&](int column, int row) {
            spots[knots.slot(column, row)] = landscape_.at(grid_.local(column * step_, row * step_) / enlargement_);
        });
        std::vector<Landscape::Spot> line(static_cast<std::size_t>(knots.columns));
        for (int row = tile.row; row < tile.end_row(); ++row) {
            for (int column = knots.column; column < knots.end_column(); ++column) {
                line[column - knots.column] = blend(row, [&](int knot) { return spots[knots.slot(column, knot)]; });
            }
            for (int column = tile.column; column < tile.end_column(); ++column) {
                const auto spot = blend(column, [&](int knot) { return line[knot - knots.column]; });
                map(column, row) = static_cast<float>(spot.height + spot.roughness * grain_at(column, row));
            }
        }
    }

    /// Interpolates along one axis, at a sample's index.
    template <typename SpotAt> [[nodiscard]] Landscape::Spot blend(int index, const SpotAt& spot_at) const {
        Landscape::Spot sum;
        int knot = index / step_ - 1;
        for (const double weight : weights_[index % step_]) {
            const Landscape::Spot spot = spot_at(knot++);
            sum.height += weight * spot.height;
            sum.roughness += weight * spot.roughness;
        }
        return sum;
    }

    /// Detail finer than the knots.
    [[nodiscard]] double grain_at(int column, int row) const {
        const Vec2 point = grid_.local(column, row) / enlargement_;
        return noise(seed_, point * 0.8 + left_of(point) * 0.6, 0.6 * knot_spacing);
    }

    Grid grid_;
    std::uint64_t seed_;
    double enlargement_;
    int step_; ///< Samples from one knot to the next.
    Landscape landscape_;
    std::vector<std::array<double, 4>> weights_;
};

} // namespace

std::unique_ptr<Ground> generate_relief(const ReliefSettings& settings, std::uint64_t seed,
                                        std::span<const Sketch> sketches, const Context& /*context*/) {
    return std::make_unique<Relief>(settings, seed, sketches);
}

} // namespace headwater
