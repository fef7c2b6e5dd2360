#include "headwater/neighbourhood.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "carve/draft.hpp"
#include "carve/zones.hpp"
#include "core/along.hpp"
#include "core/parallel.hpp"
#include "water/ledges.hpp"
#include "water/spray.hpp"
#include "water/surface/plots.hpp"

namespace headwater {
namespace {

/// Metres up and down a river from which a segment's section, ledges, foam and culverts are worked out.
double lead_of(const Segment& segment, Need need, double cell) {
    return 120 + 6 * segment.width + 12 * cell + (need == Need::shows ? spray_budget_reach : 0);
}

/// The runs of segments that are needed, or that lead to those.
std::vector<Run> needed_runs(const River& river, std::span<const Need> needs, const Grid& grid) {
    std::vector<bool> kept(needs.size());
    for (const bool downstream : {true, false}) {
        double lead = 0;
        for (std::size_t step = 0; step < needs.size(); ++step) {
            const std::size_t i = downstream ? step : needs.size() - 1 - step;
            if (lead <= 0 && needs[i] == Need::none) {
                continue;
            }
            const Segment segment = segment_of(river, i, grid);
            kept[i] = true;
            // A face is known only whole, so it uses up none of the lead.
            const bool face =
                river.stations[i].surface - river.stations[i + 1].surface > 0.99 * ledge_slope * segment.length;
            lead -= face ? 0 : segment.length;
            lead = std::max(lead, needs[i] == Need::none ? 0 : lead_of(segment, needs[i], grid.cell()));
        }
    }
    return runs_where(kept.size(), [&](std::size_t i) { return kept[i]; });
}

/// Two arms of one river share their earthworks, as two rivers do not. So passes that come that close stay in one
/// piece.
std::vector<Run> pieces_of(const River& river, std::span<const Need> needs, const Grid& grid) {
    const std::vector<Run> runs = needed_runs(river, needs, grid);
    std::vector<Box> felt(runs.size());
    for (std::size_t k = 0; k < runs.size(); ++k) {
        for (std::size_t i = runs[k].first; i <= runs[k].last; ++i) {
            if (needs[i] != Need::none) {
                const Segment segment = segment_of(river, i, grid);
                const double reach = shaping_reach(segment.corridor, std::max(10.0, segment.length), grid.cell());
                include(felt[k], segment.box.grown(segment.corridor + reach + plot_side * grid.cell()));
            }
        }
    }
    std::vector<Run> pieces;
    for (std::size_t k = 0; k < runs.size(); ++k) {
        if (pieces.empty() || pieces.back().last < runs[k].first) {
            pieces.push_back(runs[k]);
        }
        for (std::size_t later = k + 1; later < runs.size(); ++later) {
            pieces.back().last = std::max(pieces.back().last, felt[k].overlaps(felt[later]) ? runs[later].last : 0);
        }
    }
    return pieces;
}

std::vector<River> cut_river(const River& river, std::span<const Run> pieces, Vec2 origin) {
    std::vector<Vec2> points(pieces.empty() ? 0 : pieces.back().first + 1);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = river.stations[i].at - origin;
    }
    const std::vector<double> along = distances_along(points);
    std::vector<River> cut;
    cut.reserve(pieces.size());
    for (const auto [first, last] : pieces) {
        const auto stations = std::span(river.stations).subspan(first, last + 2 - first);
        const double fall = summable(river.stations.front().surface) - summable(stations.front().surface);
        cut.push_back(stations.size() == river.stations.size() ? river
                                                               : River{.name = river.name,
                                                                       .mouth = river.mouth,
                                                                       .parent = river.parent,
                                                                       .carve = river.carve,
                                                                       .stations = {stations.begin(), stations.end()},
                                                                       .run_before = river.run_before + along[first],
                                                                       .fall_before = river.fall_before + fall});
        if (!river.texture_runs.empty()) {
            const auto runs = std::span(river.texture_runs).subspan(first, stations.size());
            cut.back().texture_runs.assign(runs.begin(), runs.end());
        }
    }
    return cut;
}

template <typename Item, typename Holds>
std::vector<Item> those_where(const std::vector<Item>& all, const Holds& holds) {
    std::vector<Item> some;
    std::ranges::copy_if(all, std::back_inserter(some), holds);
    return some;
}

/// Adds the places, the crossings and the gradings that come into a local box.
void add_places(Solution& cut, const Solution& solution, const Box& box, double cell) {
    const auto touches = [&](std::span<const Vec2> points, double radius) {
        return box_of(points, solution.origin).grown(radius + 2 * cell).overlaps(box);
    };
    cut.places.areas = those_where(solution.places.areas, [&](const ProtectedArea& area) {
        return std::ranges::any_of(area.parts, [&](const Polygon& part) { return touches(part.outline, 0); });
    });
    cut.places.named =
        those_where(solution.places.named, [&](const NamedPlace& place) { return touches({&place.at, 1}, 0); });
    cut.gradings =
        those_where(solution.gradings, [&](const Grading& grading) { return touches(grading.footprint, 0); });
    // A bridge anywhere on a straight moves the points at which the rest of that straight is divided.
    std::map<std::string_view, Box> straights;
    for (const Road& road : solution.places.roads) {
        for (std::size_t i = 0; i + 1 < road.points.size(); ++i) {
            if (const auto ends = std::span(road.points).subspan(i, 2); touches(ends, road.width)) {
                include(straights[road.name], box_of(ends, solution.origin).grown(road.width));
            }
        }
    }
    cut.places.roads =
        those_where(solution.places.roads, [&](const Road& road) { return straights.contains(road.name); });
    cut.crossings = those_where(solution.crossings, [&](const RoadCrossing& crossing) {
        const auto near = straights.find(crossing.road);
        return near != straights.end() &&
               near->second.grown(crossing.span).contains(crossing.at.plan() - solution.origin);
    });
}

} // namespace

Neighbourhood neighbourhood_of(const Solution& solution, const Grid& grid, Window window) {
    const Zones zones = zones_of(solution, grid, window);
    const auto touches = [&](const Ring& ring) {
        return box_of(ring, solution.origin).grown(2 * grid.cell()).overlaps(zones.ground);
    };
    Neighbourhood around{
        .ground = grid.samples_in(zones.ground.grown(grid.cell() / 2)),
        .solution = {.seed = solution.seed,
                     .origin = solution.origin,
                     .world = solution.world,
                     .ground_hash = solution.ground_hash,
                     .ground_squares = solution.ground_squares,
                     .tunnel_cover = solution.tunnel_cover,
                     .sea_level = solution.sea_level,
                     .lakes = those_where(solution.lakes, [&](const Lake& lake) { return touches(lake.outline); }),
                     .hollows = those_where(solution.hollows, touches)},
        .shaped = grid.samples_in(zones.shaped.grown(grid.cell() / 2))};
    add_places(around.solution, solution, zones.places, grid.cell());
    std::vector<std::vector<River>> rivers(solution.rivers.size());
    parallel_for(rivers.size(), [&](std::size_t i) {
        rivers[i] = cut_river(solution.rivers[i], pieces_of(solution.rivers[i], zones.needs[i], grid), solution.origin);
    });
    for (std::vector<River>& pieces : rivers) {
        std::ranges::move(pieces, std::back_inserter(around.solution.rivers));
    }
    return around;
}

} // namespace headwater
