#include "network/backwater.hpp"

#include <algorithm>
#include <optional>

#include "core/centreline.hpp"
#include "network/memory.hpp"

namespace headwater {
namespace {

/// A bed that is this many metres over the ground, for this many widths, is carried on a dyke.
constexpr double highest_causeway = 1;
constexpr double shortest_causeway = 2;

const Heightmap& spills_of(const Land& land, const Overview& overview) {
    auto& known = land.memory->spills;
    if (std::vector<Body> closed = land.waters.closed_bodies(); !known || known->first != closed) {
        const Heightmap heights = overview.with_sinks({});
        known.emplace(std::move(closed), spill_levels(drain(heights), heights));
    }
    return known->second;
}

} // namespace

bool flood_backwaters(Land& land, const Overview& overview, std::span<const River> streams) {
    bool flooded = false;
    for (const River& river : streams) {
        const auto& stations = river.stations;
        const std::vector<double> along = distances_along(river);
        const auto ground = [&](const Station& station) { return land.ground().at_local(station.at); };
        const auto carried = [&](std::size_t i) {
            return stations[i].kind <= Kind::rapids &&
                   stations[i].surface - stations[i].depth - ground(stations[i]) > highest_causeway;
        };
        for (const Run run : runs_where(stations.size(), carried)) {
            const Station deepest =
                std::ranges::min(std::span(stations).subspan(run.first, run.last - run.first + 1), {}, ground);
            if (along[run.last] - along[run.first] < shortest_causeway * deepest.width ||
                land.waters.at(deepest.at) != Waters::dry) {
                continue;
            }
            const Cell cell = overview.cell_at(deepest.at);
            const Cell sample = overview.lowest_sample(cell);
            const double level =
                std::min<double>(stations[run.last].surface, spills_of(land, overview).at(cell.column, cell.row));
            if (!(level - ground(deepest) > highest_causeway) || overview.water_at(cell) != Waters::dry) {
                continue;
            }
            const Waters::Id id = land.waters.add_lake(sample.column, sample.row, level);
            if (land.waters.body(id).leaks || land.waters.area(id) < 4 * deepest.width * deepest.width) {
                land.waters.remove(id);
                continue;
            }
            land.waters.body(id).name = place_name("lake", overview.point(cell));
            flooded = true;
        }
    }
    return flooded;
}

} // namespace headwater
