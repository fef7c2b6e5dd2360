#include "network/automatic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/north_first.hpp"
#include "network/finish.hpp"
#include "network/memory.hpp"
#include "solve/passage.hpp"
#include "solve/river.hpp"

namespace headwater {
namespace {

/// In widths: room for a meander and its drift.
constexpr double stream_corridor = 5;
/// In widths: a stream that is any shorter would be only a notch in its trunk's bank.
constexpr double shortest_stream = 4;

double northing_of(const Stream& stream) { return middle_of(stream.flow.path.points()).y; }

/// What a stream is asked to be. Unset if it is too short to be anything.
std::optional<Brief> brief_of(const Stream& stream, const Land& land, const Overview& overview,
                              const RiverSystem& sketched) {
    const NetworkSettings network = land.settings.network.value_or(NetworkSettings{});
    const double source_width = std::max(land.floor_width(), width_for(stream.flow.total.front()));
    const double widest = std::max(land.floor_width(), width_for(std::ranges::max(stream.flow.total)));
    Sketch sketch{.name = stream.name,
                  .points = stream.flow.path.points(),
                  .corridor = stream_corridor * widest + 2 * overview.step(),
                  .width_from_flow = true,
                  .meander = network.meander,
                  .variation = network.variation,
                  .carve = land.settings.carve};
    if (stream.continues) {
        sketch.points.front() = sketched.rivers[*stream.continues].stations.back().at;
    } else if (const auto edge = land.voids.nearest(sketch.points.front(), 2 * source_width); edge && stream.declared) {
        sketch.points.insert(sketch.points.begin(), *edge);
    }
    if (const auto edge = land.voids.nearest(sketch.points.back(), 3 * overview.step()); edge && stream.leaves) {
        sketch.points.push_back(*edge);
    }
    if (stream.flow.path.length() < shortest_stream * widest) {
        return std::nullopt;
    }
    Brief brief = brief_for(std::move(sketch), land, stream.flow);
    brief.drawn = false;
    return brief;
}

Line line_along(const Line& path, const Brief& brief, double step, const Context& context) {
    return recalled("find", brief, path, step, [&] { return line_for_stream(path, brief, step, context); });
}

Line nodes_of(std::span<const Vec2> points) {
    Line line(points.size());
    std::ranges::transform(points, line.begin(), [](Vec2 point) { return LineNode{point}; });
    return line;
}

/// A long tributary of a sketched river, without its last stretch. Its line is found apart from that stretch, so
/// that it stays as it is when the sketch moves.
std::optional<Stream> upper_part(Stream stream, std::size_t sketches) {
    constexpr std::size_t cells_a_stretch = 32;
    const auto& points = stream.flow.path.points();
    if (stream.trunk.value_or(sketches) >= sketches || points.size() < 5 * cells_a_stretch) {
        return std::nullopt;
    }
    const std::size_t count = (points.size() / cells_a_stretch - 1) * cells_a_stretch;
    stream.flow.path = Polyline({points.begin(), points.begin() + static_cast<std::ptrdiff_t>(count)});
    stream.flow.own.resize(count);
    stream.flow.total.resize(count);
    return stream;
}

Line line_of(const Brief& brief, const std::optional<Brief>& upper, double step, const Context& context) {
    if (!upper) {
        return line_along(nodes_of(brief.guide.points()), brief, step, context);
    }
    Line line = line_along(nodes_of(upper->guide.points()), *upper, step, context);
    // Its loose end is found again with the rest.
    constexpr std::size_t loose_nodes = 24;
    line.resize(line.size() - std::min(loose_nodes, line.size() / 2));
    Line rest(line.end() - 2, line.end());
    line.resize(line.size() - 2);
    rest[0].hold = rest[1].hold = LineNode::Hold::pinned;
    const auto nearest = brief.guide.nearest(rest[1].at);
    const Place next = brief.guide.place_at(brief.guide.along(nearest.place) + 2 * nearest.distance + step);
    std::ranges::copy(nodes_of(std::span(brief.guide.points()).subspan(next.segment + 1)), std::back_inserter(rest));
    rest = line_along(rest, brief, step, context);
    for (const LineNode& node : rest) {
        line.push_back({node.at, node.pinned() ? LineNode::Hold::anchor : node.hold});
    }
    return line;
}

/// The streams' lines, each carried on by its trunk's, so that it finds water even if that trunk was cut short.
class Lines {
  public:
    Lines(const std::vector<Stream>& streams, std::vector<Line> lines) : streams_(&streams), lines_(std::move(lines)) {}

    [[nodiscard]] Line onward(std::size_t stream, const Brief& brief, const RiverSystem& system) const {
        Line line = lines_[stream];
        const auto arrived = [&](Vec2 point) {
            const Waters::Id water = brief.land->waters.at(point);
            return water != Waters::dry ? brief.land->waters.body(water).closed() || system.outlets.contains(water)
                                        : is_crowded(point, brief.floor_width(), brief, system);
        };
        for (auto trunk = (*streams_)[stream].trunk; trunk && !arrived(line.back().at);
             trunk = (*streams_)[*trunk].trunk) {
            const Line& way = lines_[*trunk];
            const Polyline path(points_of(way));
            const auto nearest = path.nearest(line.back().at);
            std::size_t next = path.place_at(path.along(nearest.place) + nearest.distance).segment + 1;
            for (; next < way.size() && !arrived(line.back().at); ++next) {
                line.push_back({way[next].at});
            }
        }
        return recalled("carry on", brief, line, 0, [&] {
            cut_loops(line);
            return resampled_by_width(line, brief, 0.5);
        });
    }

  private:
    const std::vector<Stream>* streams_;
    std::vector<Line> lines_;
};

/// Returns the river's number; unset if there is no room for it.
std::optional<std::size_t> add_stream(RiverSystem& system, const Stream& stream, const Brief& brief, Line line,
                                      const Context& context) {
    const Context quiet{.cancel = context.cancel};
    while (true) {
        const auto meeting = line.size() < 3 ? std::nullopt : meet_others(brief, line, system);
        // The only river that a stream may start in is the one that it carries on, from its very end.
        const auto at_end = [&](const River& parent) {
            return distance(parent.stations.back().at, meeting->line.front().at) < brief.cell;
        };
        if (!meeting || (meeting->parent && (!stream.continues || !at_end(system.rivers[*meeting->parent])))) {
            return std::nullopt;
        }
        try {
            return add_river_and_delta(system, *meeting, quiet);
        } catch (const Blocked& blocked) {
            const Vec2 at = blocked.at + brief.land->grid().origin();
            context.notice(brief.about(
                fmt::format("it is left out above ({:.1f}, {:.1f}), where {} lies lower than the water that it joins",
                            at.x, at.y, brief.land->kept.nearest_owner(blocked.at))));
            auto below = line.begin() +
                         static_cast<std::ptrdiff_t>(Polyline(points_of(line)).nearest(blocked.at).place.segment) + 1;
            below = std::find_if(below, line.end(), [&](const LineNode& node) {
                return brief.land->kept.intrusion(node.at, brief.widest()) == 0;
            });
            line.erase(line.begin(), below);
        } catch (const InputError&) {
            if (meeting->lakes.empty()) {
                return std::nullopt;
            }
            // Its last lake lies under the water that it would drain into, so it ends there.
            while (!line.empty() && brief.land->waters.at(line.back().at) != meeting->lakes.back()) {
                line.pop_back();
            }
            line.resize(line.empty() ? 0 : line.size() - 1);
        }
    }
}

/// Streams are added in turn, since each may run into an earlier one. Few do, so those whose trunks are finished are
/// first solved side by side, each as if alone, for the memory to recall. Returns the stream after the last.
std::size_t rehearse_from(std::size_t first, const RiverSystem& system, std::span<const Stream> streams,
                          std::span<const std::optional<Brief>> briefs, const Lines& ways, const Context& context) {
    const std::size_t count = std::min(streams.size() - first, 8 + first / 2);
    const auto northing = [&](std::size_t k) { return northing_of(streams[first + k]); };
    parallel_for_north_first(count, northing, [&](std::size_t k) {
        context.check_cancel();
        const std::size_t i = first + k;
        const std::optional<Brief>& brief = briefs[i];
        try {
            const Line line = brief && streams[i].trunk.value_or(0) < std::max<std::size_t>(first, 1)
                                  ? ways.onward(i, *brief, system)
                                  : Line();
            if (const auto meeting = brief && line.size() >= 3 ? meet_others(*brief, line, system) : std::nullopt) {
                rehearse_river(system, *meeting, context);
            }
        } catch (const InputError&) {
            return; // Only its real turn may refuse the recipe.
        }
    });
    return first + count;
}

/// The sketched river that a stream carries on from ends in it, instead of giving it a share.
void hand_over(RiverSystem& system, std::size_t sketched, std::size_t stream, const Waters& waters) {
    River& first = system.rivers[sketched];
    River& second = system.rivers[stream];
    const auto nearest = system.lines[stream].line().nearest(first.stations.back().at);
    const bool level =
        std::abs(system.lines[stream].station(nearest.place).surface - first.stations.back().surface) < 0.04;
    if (first.mouth.into == Mouth::Into::end && second.parent == first.name && level &&
        system.lines[stream].beyond_edge(nearest) < 0 &&
        !graph_of(system, waters).leads({stream, 0}, {sketched, first.stations.size()})) {
        first.mouth = {Mouth::Into::river, second.name};
        second.parent.clear();
    }
}

/// A new lake whose shore a lower river has cut away would run out into it.
void drain_beside(Waters& waters, const RiverSystem& sketched, std::span<const Waters::Id> earlier) {
    constexpr double least_drop = 0.3;
    const double cell = waters.bed().grid().cell();
    for (const River& river : sketched.rivers) {
        for (const Station& station : river.stations) {
            const auto shore =
                station.kind < Kind::lake ? waters.nearest(station.at, station.width / 2 + 1.5 * cell) : std::nullopt;
            if (const Waters::Id id = shore ? waters.at(*shore) : Waters::dry;
                id != Waters::dry && !waters.body(id).sea && !std::ranges::binary_search(earlier, id) &&
                waters.body(id).level > station.surface + least_drop) {
                waters.remove(id);
            }
        }
    }
}

void add_lakes(Land& land, const Overview& overview, const RiverSystem& sketched, const Context& context) {
    std::vector<Cell> drains;
    for (const auto& [cell, link] : sketched_cells(land, overview, sketched)) {
        drains.push_back(cell);
    }
    std::vector<std::pair<Cell, double>> springs;
    for (const Spring& spring : land.settings.springs) {
        const Vec2 local = spring.at - land.grid().origin();
        if (std::isnan(land.ground().at_local(land.grid().local_bounds().clamp(local))) ||
            !land.grid().local_bounds().grown(overview.step()).contains(local)) {
            throw InputError(
                fmt::format("the spring at ({:.1f}, {:.1f}) is off the map or on NoData. Move it onto the ground",
                            spring.at.x, spring.at.y));
        }
        springs.emplace_back(overview.cell_at(local), spring.discharge);
    }
    for (const River& river : sketched.rivers) {
        if (river.mouth.into == Mouth::Into::end || river.mouth.into == Mouth::Into::lake) {
            springs.emplace_back(overview.cell_at(river.stations.back().at), river.stations.back().discharge);
        }
    }
    const std::vector<Waters::Id> earlier = land.waters.lakes();
    fill_depressions(land, overview, drains, springs, context);
    drain_beside(land.waters, sketched, earlier);
}

} // namespace

RiverSystem solve_network(Land& land, const Overview& overview, std::vector<Drawn>& drawn, const RiverSystem& sketched,
                          std::vector<Seep>& seeps, const Context& context) {
    const Context quiet{.cancel = context.cancel};
    context.progress("Filling the lakes", 0);
    add_lakes(land, overview, sketched, quiet);
    context.progress("Finding the streams", 0);
    const std::vector<Stream> streams = find_streams(land, overview, sketched, quiet);

    std::vector<std::optional<Brief>> briefs(streams.size());
    std::vector<Line> lines(streams.size());
    const auto order = north_first(streams.size(), [&](std::size_t i) { return northing_of(streams[i]); });
    parallel_for(streams.size(), context, "Fitting the streams' lines", [&](std::size_t k) {
        const std::size_t i = order[k];
        lines[i] = nodes_of(streams[i].flow.path.points());
        try {
            briefs[i] = i < drawn.size() ? std::nullopt : brief_of(streams[i], land, overview, sketched);
            if (const auto& brief = briefs[i]) {
                const auto upper = upper_part(streams[i], drawn.size());
                lines[i] = line_of(*brief, upper ? brief_of(*upper, land, overview, sketched) : std::nullopt,
                                   overview.step(), quiet);
            }
        } catch (const InputError&) { // Nobody asked for this stream, so one with no room is left out.
            briefs[i].reset();
        }
    });
    const Lines ways(streams, lines);

    RiverSystem system;
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        Brief& brief = drawn[i].brief;
        brief.flow = streams[i].flow;
        brief.fed = streams[i].fed;
        for (double& own : brief.flow->own) {
            own += brief.sketch.discharge.value_or(0);
        }
        numbers.push_back(add_river_and_delta(system, meeting_for(drawn[i], system), quiet));
    }
    for (std::size_t i = drawn.size(), rehearsed = i; i < streams.size(); ++i) {
        context.progress("Solving the streams", static_cast<double>(i) / static_cast<double>(streams.size()));
        rehearsed = i < rehearsed ? rehearsed : rehearse_from(i, system, streams, briefs, ways, quiet);
        const Stream& stream = streams[i];
        const auto& brief = briefs[i];
        if (const auto number =
                brief ? add_stream(system, stream, *brief, ways.onward(i, *brief, system), context) : std::nullopt) {
            if (stream.continues) {
                hand_over(system, numbers[*stream.continues], *number, land.waters);
            }
            continue;
        }
        if (stream.trunk) {
            seeps.push_back({stream.flow.path.points().back(), stream.flow.own.back()});
        }
        if (stream.declared) {
            context.notice(fmt::format("the spring of '{}' is too near to other water, or to where its water leaves "
                                       "the map, to have a river of its own",
                                       stream.name));
        }
    }
    return system;
}

} // namespace headwater
