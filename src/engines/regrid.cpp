#include "engines/regrid.hpp"

#include <algorithm>
#include <cmath>

#include "core/centreline.hpp"
#include "headwater/ground_squares.hpp"
#include "headwater/identity.hpp"

namespace headwater {

Solution solution_on(Solution solution, const Heightmap& ground) {
    const Grid& grid = ground.grid();
    for (River& river : solution.rivers) {
        const Centreline line(river, {});
        std::vector<Station> stations;
        for (const Place place : line.every(std::max(10.0, 2 * grid.cell()) * 1.0005)) {
            const bool solved = place.t == 0 || place.t == 1;
            Station& station = stations.emplace_back(
                solved ? river.stations[place.segment + static_cast<std::size_t>(place.t)] : line.station(place));
            const double wider = std::max(0.0, 2 * grid.cell() - station.width);
            station.width += wider;
            station.corridor += 2 * wider;
        }
        river.stations = std::move(stations);
    }
    solution.origin = grid.origin();
    solution.ground_squares = ground_squares_of(ground);
    solution.ground_hash = hash_of_squares(solution.ground_squares, grid);
    solution.world = world_id(solution);
    return solution;
}

} // namespace headwater
