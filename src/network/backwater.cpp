#include "network/backwater.hpp"

#include <algorithm>
#include <optional>

#include "core/centreline.hpp"
#include "core/north_first.hpp"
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
    const auto ground = [&](const Station& station) { return land.ground().at_local(station.at); };
    const auto is_carried = [&](const Station& station) {
        return station.kind <= Kind::rapids && station.surface - station.depth - ground(station) > highest_causeway;
    };
    std::vector<std::vector<Run>> causeways(streams.size());
    const auto northing = [&](std::size_t i) { return middle_of(streams[i].stations).at.y; };
    parallel_for_north_first(streams.size(), northing, [&](std::size_t i) {
        causeways[i] =
            runs_where(streams[i].stations.size(), [&](std::size_t k) { return is_carried(streams[i].stations[k]); });
    });
    bool flooded = false;
    for (std::size_t i = 0; i < streams.size(); ++i) {
        const auto& stations = streams[i].stations;
        const std::vector<double> along = causeways[i].empty() ? std::vector<double>() : distances_along(streams[i]);
        for (const Run run : causeways[i]) {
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
