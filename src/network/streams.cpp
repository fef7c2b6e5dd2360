#include "network/streams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "network/flows.hpp"
#include "network/routing.hpp"
#include "solve/bends.hpp"

namespace headwater {
namespace {

constexpr std::size_t most_streams = 20'000;
/// A stream crosses to a neighbour that is this near, as a share of the side of `min_catchment`, if no ground
/// higher than `low_divide` metres parts them.
constexpr double capture_share = 0.1;
constexpr double low_divide = 0.75;

/// A stream while it is traced.
struct Path {
    std::string name;
    std::vector<Vec2> points;
    std::vector<double> gains; ///< The flow that joins at each point, other than by a stream.
    std::optional<Link> into;
    std::optional<std::size_t> continues;
    bool declared = false;
    bool leaves = false;
};

class Tracer {
  public:
    Tracer(const Land& land, const Overview& overview, const Routing& routing)
        : land_(&land), overview_(&overview), routing_(&routing), claims_(overview.window(), std::nullopt),
          credited_(overview.window(), 0) {
        const double side = land.settings.network ? 1000 * std::sqrt(land.settings.network->min_catchment) : 0;
        const double metres = std::max(
            capture_share * side, 1.5 * clearance_between(land.floor_width(), land.floor_width(), land.grid().cell()));
        capture_cells_ = std::min(static_cast<int>(metres / overview.step()), 16);
    }

    std::vector<Path> paths;
    std::map<Waters::Id, Link> outlets;
    std::map<Cell, const Spring*> springs;

    void claim(Cell cell, Link by) {
        if (!claims_.at(cell.column, cell.row)) {
            claims_(cell.column, cell.row) = by;
            paths[by.course].gains[by.point] += take_flow(cell);
        }
    }

    /// Follows the water from a cell until it leaves the map or reaches water that is spoken for.
    void trace(Cell head, std::optional<std::size_t> continues) {
        const auto spring = springs.find(head);
        const bool named = spring != springs.end() && !spring->second->name.empty();
        const std::size_t course = paths.size();
        paths.push_back({.name = named ? spring->second->name : place_name("stream", overview_->point(head)),
                         .continues = continues,
                         .declared = spring != springs.end()});
        std::optional<Cell> cell = head;
        for (; cell && !paths[course].into; cell = routing_->next(*cell)) {
            Path& path = paths[course];
            path.points.push_back(overview_->point(*cell));
            path.gains.push_back(0);
            const Link here{course, path.points.size() - 1};
            const Waters::Id water = overview_->water_at(*cell);
            if (const auto outlet = outlets.find(water); outlet != outlets.end() && outlet->second.course != course) {
                path.into = outlet->second;
            } else if (const auto& claimed = claims_.at(cell->column, cell->row)) {
                path.into = claimed;
            } else if (water == Waters::dry) {
                path.into = captor(*cell, course);
            } else if (!land_->waters.body(water).closed()) {
                outlets[water] = here;
            }
            path.leaves = water == Waters::dry && !path.into;
            claim(*cell, here);
        }
        // What would have joined on the way that it no longer takes still reaches its mouth.
        for (; cell && !claims_.at(cell->column, cell->row); cell = routing_->next(*cell)) {
            paths[course].gains.back() += take_flow(*cell);
        }
    }

    [[nodiscard]] bool claimed(Cell cell) const { return claims_.at(cell.column, cell.row).has_value(); }

  private:
    /// Each cell's flow is given out once.
    double take_flow(Cell cell) {
        if (std::exchange(credited_(cell.column, cell.row), 1) != 0) {
            return 0;
        }
        const auto spring = springs.find(cell);
        return routing_->runoff_into(cell) + (spring != springs.end() ? spring->second->discharge : 0);
    }

    [[nodiscard]] bool can_cross(Cell from, Cell to) const {
        const Heightmap& heights = overview_->heights();
        const double here = heights.at(from.column, from.row);
        const int steps = std::max(std::abs(to.column - from.column), std::abs(to.row - from.row));
        for (int step = 1; step < steps; ++step) {
            const Cell between{from.column + (to.column - from.column) * step / steps,
                               from.row + (to.row - from.row) * step / steps};
            if (!(heights.at(between.column, between.row) <= here + low_divide) ||
                overview_->water_at(between) != Waters::dry) {
                return false;
            }
        }
        return heights.at(to.column, to.row) <= here && overview_->water_at(to) == Waters::dry;
    }

    /// The nearest other stream that this one would otherwise run beside.
    [[nodiscard]] std::optional<Link> captor(Cell cell, std::size_t course) const {
        std::optional<Link> best;
        int least = capture_cells_ * capture_cells_ + 1;
        for_each_sample(Window{cell.column, cell.row, 1, 1}.grown(capture_cells_), [&](int column, int row) {
            const auto& claim = claims_.at(column, row);
            const int squared = (column - cell.column) * (column - cell.column) + (row - cell.row) * (row - cell.row);
            if (claim && claim->course != course && claim->course != paths[course].continues && squared < least &&
                can_cross(cell, {column, row})) {
                least = squared;
                best = claim;
            }
        });
        return best;
    }

    const Land* land_;
    const Overview* overview_;
    const Routing* routing_;
    SparseGrid<std::optional<Link>> claims_;
    SparseGrid<std::uint8_t> credited_;
    int capture_cells_ = 0;
};

/// Whether a sketched river's water has nowhere to go yet.
bool stops_short(const Land& land, const RiverSystem& sketched, const River& river) {
    const Waters::Id lake = land.waters.at(river.stations.back().at);
    return land.settings.network && (river.mouth.into == Mouth::Into::end ||
                                     (river.mouth.into == Mouth::Into::lake && !land.waters.body(lake).closed() &&
                                      !sketched.outlets.contains(lake)));
}

std::vector<Stream> with_flows(const std::vector<Path>& paths, const std::map<Waters::Id, Link>& outlets,
                               const Land& land, const RiverSystem& sketched) {
    FlowGraph graph = graph_of(sketched, land.waters);
    const std::size_t sketches = sketched.rivers.size();
    for (std::size_t i = sketches; i < paths.size(); ++i) {
        graph.add_course(paths[i].points.size());
    }
    for (std::size_t i = sketches; i < paths.size(); ++i) {
        if (const auto into = paths[i].into) {
            graph.join(i, *into);
        }
        if (const auto from = paths[i].continues) {
            graph.join(*from, {i, 0});
        }
    }
    for (const auto& [lake, outlet] : outlets) {
        if (outlet.course >= sketches) {
            graph.divert(outlet, land.waters.body(lake).evaporated, std::nullopt);
        }
    }
    std::vector<std::vector<double>> own;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        std::partial_sum(paths[i].gains.begin(), paths[i].gains.end(), std::back_inserter(own.emplace_back()));
        graph.pour_along(i, own.back());
        if (i < sketches) {
            graph.pour_along(i, discharges_of(sketched.rivers[i]));
        }
    }
    std::vector<Stream> streams;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const Path& path = paths[i];
        std::vector<Vec2> points = path.points;
        std::vector<double> total = graph.flows(i);
        if (i >= sketches) { // One more point, so that even a stream of one cell is a line.
            const bool joins = path.into && land.waters.at(points.back()) == Waters::dry;
            points.push_back(joins ? paths[path.into->course].points[path.into->point] : points.back());
            own[i].push_back(own[i].back());
            total.push_back(total.back());
        }
        streams.push_back({.name = path.name,
                           .flow = {Polyline(points), own[i], total},
                           .trunk = path.into ? std::optional(path.into->course) : std::nullopt,
                           .continues = path.continues,
                           .declared = path.declared,
                           .leaves = path.leaves});
        if (path.into && path.into->course < sketches) {
            const Centreline& trunk = sketched.lines[path.into->course];
            constexpr double at_source = 4;
            streams[path.into->course].fed |= trunk.line().along()[path.into->point] < at_source * trunk.widest();
        }
    }
    return streams;
}

} // namespace

std::vector<std::pair<Cell, Link>> sketched_cells(const Land& land, const Overview& overview,
                                                  const RiverSystem& sketched) {
    std::vector<std::pair<Cell, Link>> cells;
    for (std::size_t i = 0; i < sketched.lines.size(); ++i) {
        const Centreline& river = sketched.lines[i];
        // The water of one that just stops must be free to run on from its end.
        const double free_end = river.river().mouth.into == Mouth::Into::end ? 3 * overview.step() : 0;
        for (const Place place : river.every(overview.step() / 3)) {
            const Vec2 point = river.line().point(place);
            const auto lake = land.waters.nearest(point, 2 * overview.step());
            if (land.grid().local_bounds().contains(point) &&
                river.line().along(place) <= river.line().length() - free_end &&
                (!lake || sketched.outlets.contains(land.waters.at(*lake)))) {
                cells.emplace_back(overview.cell_at(point), Link{i, place.segment});
            }
        }
    }
    for (const auto& [lake, outlet] : sketched.outlets) {
        const Window samples = land.waters.body(lake).window;
        const Cell first = overview.cell_at(land.grid().local(samples.column, samples.row));
        const Cell last = overview.cell_at(land.grid().local(samples.end_column() - 1, samples.end_row() - 1));
        for_each_sample({first.column, first.row, last.column - first.column + 1, last.row - first.row + 1},
                        [&](int column, int row) {
                            if (overview.water_at({column, row}) == lake) {
                                cells.emplace_back(Cell{column, row}, outlet);
                            }
                        });
    }
    return cells;
}

std::vector<Stream> find_streams(const Land& land, const Overview& overview, const RiverSystem& sketched,
                                 const Context& context) {
    const auto taken = sketched_cells(land, overview, sketched);
    std::vector<Cell> drains;
    std::ranges::transform(taken, std::back_inserter(drains), [](const auto& entry) { return entry.first; });
    std::vector<std::pair<Cell, double>> sources;
    std::map<Cell, const Spring*> springs;
    for (const Spring& spring : land.settings.springs) {
        const Cell cell = overview.cell_at(spring.at - land.grid().origin());
        if (!springs.emplace(cell, &spring).second) {
            throw InputError(fmt::format("the spring at ({:.1f}, {:.1f}) is on top of another. Make the two one",
                                         spring.at.x, spring.at.y));
        }
        sources.emplace_back(cell, spring.discharge);
    }
    std::vector<std::pair<Cell, std::size_t>> loose_ends;
    for (std::size_t i = 0; i < sketched.rivers.size(); ++i) {
        if (const River& river = sketched.rivers[i]; stops_short(land, sketched, river)) {
            loose_ends.emplace_back(overview.cell_at(river.stations.back().at), i);
            sources.emplace_back(loose_ends.back().first, river.stations.back().discharge);
        }
    }
    const Routing routing(land, overview, drains, sources, context);
    const std::vector<Cell> heads = routing.heads();
    if (heads.size() > most_streams) {
        throw InputError(
            fmt::format("min_catchment starts {} streams, and the limit is {}. Raise it", heads.size(), most_streams));
    }

    Tracer tracer(land, overview, routing);
    tracer.springs = springs;
    tracer.outlets = sketched.outlets;
    for (const Centreline& river : sketched.lines) {
        tracer.paths.push_back(
            {river.river().name, river.line().points(), std::vector<double>(river.line().points().size())});
    }
    for (const auto& [cell, link] : taken) {
        tracer.claim(cell, link);
    }
    for (const auto& [cell, river] : loose_ends) {
        if (!tracer.claimed(cell)) {
            tracer.trace(cell, river);
        }
    }
    for (const Cell head : heads) {
        context.check_cancel();
        if (!tracer.claimed(head)) {
            tracer.trace(head, std::nullopt);
        }
    }
    return with_flows(tracer.paths, tracer.outlets, land, sketched);
}

} // namespace headwater
