#include <cmath>
#include <vector>

#include "drainage/routing.hpp"

namespace headwater::drainage {
namespace {

/// What turns a drop into a slope, up to a common factor. None is under 1, so the least drop cannot round to 0.
std::array<float, 8> slope_factors(const Grid& grid) {
    const double diagonal = std::sqrt(grid.cell_x * grid.cell_x + grid.cell_y * grid.cell_y);
    const auto across = static_cast<float>(diagonal / grid.cell_x);
    const auto down = static_cast<float>(diagonal / grid.cell_y);
    return {across, 1, down, 1, across, 1, down, 1};
}

/// A row and the two beside it, with NoData beyond the map's edge.
std::vector<float> rows_around(const Routing& routing, int row) {
    const Lattice& lattice = routing.lattice;
    const Window padded = Window{0, row, lattice.columns(), 1}.grown(1);
    std::vector<float> heights(padded.size(), no_data);
    for (int near = std::max(0, row - 1); near < std::min(lattice.rows(), row + 2); ++near) {
        std::copy_n(&routing.heights[lattice.cell(0, near)], lattice.columns(), &heights[padded.slot(0, near)]);
    }
    return heights;
}

} // namespace

void descend(const Routing& routing, const Grid& grid, const Context& context) {
    routing.lattice.for_each_row(context, "Finding slopes", [&](int row) {
        const std::array factors = slope_factors(grid);
        const std::ptrdiff_t columns = grid.columns;
        const std::vector<float> heights = rows_around(routing, row);
        const float* centre = &heights[columns + 3];
        Direction* directions = &routing.directions[routing.lattice.cell(0, row)];
        // This loop has no branch, so it vectorises. A slope to or from NoData is NaN, and never the steepest.
        for (std::ptrdiff_t column = 0; column < columns; ++column) {
            const float height = centre[column];
            int best = height == sink ? Drainage::outlet : unrouted;
            best = std::isnan(height) ? Drainage::none : best;
            float steepest = 0;
            for (const Direction direction : straight_first) {
                const auto [across, down] = Drainage::steps[direction];
                const float slope = (height - centre[column + down * (columns + 2) + across]) * factors[direction];
                best += (direction - best) & -static_cast<int>(slope > steepest);
                steepest = std::max(steepest, slope);
            }
            directions[column] = static_cast<Direction>(best);
        }
    });
}

} // namespace headwater::drainage
