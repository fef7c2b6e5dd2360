#include "ground/refine.hpp"

#include "core/random.hpp"
#include "ground/noise.hpp"
#include "ground/spline_grid.hpp"

namespace headwater {

FinerRow finer_row(const Grid& finer, int row, const Heightmap* coarser, std::uint64_t seed) {
    const auto count = static_cast<std::size_t>(finer.columns);
    const double spacing = finer.cell();
    FinerRow result{.points = std::vector<Vec2>(count), .coarser = std::vector<float>(count)};
    for (int column = 0; column < finer.columns; ++column) {
        result.points[column] = finer.origin() + finer.local(column, row);
    }
    const auto noise_of = [&](int purpose, double cells) {
        return noise_at({.seed = stir(seed, purpose), .size = cells * spacing, .octaves = 2}, result.points);
    };
    const std::vector<float> east = noise_of(1, 8);
    const std::vector<float> north = noise_of(2, 8);
    result.knolls = noise_of(3, 5);
    for (std::size_t i = 0; coarser != nullptr && i < count; ++i) {
        const Vec2 swayed = result.points[i] + Vec2{east[i], north[i]} * (3 * spacing);
        result.coarser[i] = spline_at(*coarser, coarser->grid().index(swayed - coarser->grid().origin()));
    }
    return result;
}

void cut_gullies(Erosion& erosion, ErosionStep step, const Context& context) {
    // Gullies under this size settle sooner, and have the most samples.
    const int steps = erosion.ground().grid().cell() < 16 ? 4 : 6;
    step.time = 0.25;
    for (int count = 0; count < steps; ++count) {
        context.check_cancel();
        erosion.advance(step);
    }
}

double slope_at(const Heightmap& map, int column, int row) {
    const double slope = length(Vec2{(map.at(column + 1, row) - map.at(column - 1, row)) / map.grid().cell_x,
                                     (map.at(column, row + 1) - map.at(column, row - 1)) / map.grid().cell_y});
    return slope > 0 ? slope / 2 : 0;
}

} // namespace headwater
