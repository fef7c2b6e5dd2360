#include "headwater/neighbourhood.hpp"

#include "headwater/carve.hpp"

namespace headwater {

Neighbourhood neighbourhood_of(const Solution& solution, const Grid& grid, Window window) {
    return {window.grown(carve_margin(grid, solution)).clipped(grid.whole()), solution};
}

} // namespace headwater
