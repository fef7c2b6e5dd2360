#pragma once

#include <cstdint>
#include <vector>

#include "core/parallel.hpp"
#include "ground/erosion.hpp"

// From one level of erosion to the next, which is twice as fine. Their grids are placed in the same points.
namespace headwater {

/// What a row of the finer level starts from.
struct FinerRow {
    std::vector<Vec2> points;
    std::vector<float> coarser; ///< Its values, swayed so that its straight streams bend. 0 if there is none.
    std::vector<float> knolls;  ///< Noise, which starts new spurs and gullies.
};

[[nodiscard]] FinerRow finer_row(const Grid& finer, int row, const Heightmap* coarser, std::uint64_t seed);

/// A few short steps, which cut new gullies and leave the larger forms in place.
void cut_gullies(Erosion& erosion, ErosionStep step, const Context& context);

/// Calls `visit(row)` for each, on any thread.
template <typename Visit> void for_each_row_of(const Grid& grid, const Visit& visit) {
    parallel_for(static_cast<std::size_t>(grid.rows), [&](std::size_t row) { visit(static_cast<int>(row)); });
}

/// Metres a metre; 0 on the map's edge and beside NoData.
[[nodiscard]] double slope_at(const Heightmap& map, int column, int row);

} // namespace headwater
