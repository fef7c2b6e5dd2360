#include "network/sketched.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <ranges>
#include <tuple>

#include "core/shapes.hpp"
#include "network/finish.hpp"
#include "network/memory.hpp"
#include "solve/edges.hpp"
#include "solve/river.hpp"

namespace headwater {
namespace {

/// How near to other water a mouth is drawn when it is meant to join it.
double meant_to_join(const Sketch& sketch, double other_width) { return 20 + 2 * sketch.width.mouth + other_width; }

bool ends_on(const Sketch& sketch, const Polyline& other, double other_width) {
    return other.bounds().grown(meant_to_join(sketch, other_width)).contains(sketch.points.back()) &&
           other.nearest(sketch.points.back()).distance < meant_to_join(sketch, other_width);
}

/// A river that is drawn ending on another comes after it.
std::vector<std::size_t> trunks_first(std::span<const Sketch> sketches) {
    std::vector<std::vector<std::size_t>> trunks(sketches.size());
    for (std::size_t trunk = 0; trunk < sketches.size(); ++trunk) {
        const Polyline line(sketches[trunk].points);
        for (std::size_t i = 0; i < sketches.size(); ++i) {
            if (i != trunk && ends_on(sketches[i], line, sketches[trunk].width.mouth)) {
                trunks[i].push_back(trunk);
            }
        }
    }
    std::vector<std::size_t> order;
    std::vector<bool> placed(sketches.size());
    while (order.size() < sketches.size()) {
        // Of two that end on each other, the wider is the trunk.
        const auto rank = [&](std::size_t i) {
            const bool waits = std::ranges::any_of(trunks[i], [&](std::size_t trunk) { return !placed[trunk]; });
            return std::tuple(static_cast<bool>(placed[i]), waits, -sketches[i].width.mouth);
        };
        std::size_t next = 0;
        for (std::size_t i = 1; i < sketches.size(); ++i) {
            next = rank(i) < rank(next) ? i : next;
        }
        placed[next] = true;
        order.push_back(next);
    }
    return order;
}

/// Leads a sketch that ends on another's, or just short of a shore, on to where that water really is.
void lead_to_water(Sketch& sketch, const Land& land, std::span<const Drawn> drawn, const RiverSystem& system) {
    const Vec2 mouth = sketch.points.back();
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Centreline& trunk = system.lines[i];
        if (ends_on(sketch, drawn[i].brief.guide, trunk.widest()) || ends_on(sketch, trunk.line(), trunk.widest())) {
            const Station nearest = trunk.station(trunk.line().nearest(mouth).place);
            if (nearest.kind != Kind::overrun && distance(nearest.at, mouth) > 1) {
                sketch.points.push_back(nearest.at);
                return;
            }
        }
    }
    const auto shore = land.waters.nearest(mouth, meant_to_join(sketch, 0));
    if (shore && land.waters.at(mouth) == Waters::dry) {
        sketch.points.push_back(*shore + unit(*shore - mouth) * sketch.width.mouth);
    }
}

/// Before its line is known, a sketch is taken to carry the greatest flow that passes near it.
FlowPlan likely_flow(const Sketch& sketch, const Land& land, const Overview& overview, const Heightmap& flows) {
    const Polyline line(sketch.points);
    const int radius = static_cast<int>(std::min(sketch.corridor / 2, 50.0) / overview.step());
    const double exaggeration = land.settings.network.value_or(NetworkSettings{}).exaggeration;
    std::vector<Vec2> points;
    std::vector<double> total;
    double most = 0;
    for (const Stretch stretch : stretches_on_map(line, land.waters.bed())) {
        const int steps = static_cast<int>(std::ceil((stretch.to - stretch.from) / ((radius + 1) * overview.step())));
        for (int step = 0; step <= steps; ++step) {
            const double along = mix(stretch.from, stretch.to, static_cast<double>(step) / steps);
            points.push_back(line.point(line.place_at(along)));
            const Cell cell = overview.cell_at(points.back());
            // Its last stretch is near whatever it joins.
            const bool mouth = line.length() - along < 3 * (radius + 1) * overview.step() && !total.empty();
            for_each_sample(mouth ? Window{} : Window{cell.column, cell.row, 1, 1}.grown(radius),
                            [&](int column, int row) { most = std::fmax(most, flows.at(column, row)); });
            total.push_back(most * exaggeration + sketch.discharge.value_or(0));
        }
    }
    return {Polyline(points), std::vector(total.size(), sketch.discharge.value_or(0)), total};
}

Line line_of(const Brief& brief, const Context& context) {
    return recalled("find", brief, {}, 0, [&] { return line_for_sketch(brief, context); });
}

std::vector<Depression> undrained_depressions(const Land& land, const Overview& overview, const Context& context) {
    if (land.memory->depressions) {
        return *land.memory->depressions;
    }
    const Heightmap heights = overview.with_sinks({});
    const Drainage drainage = drain(heights, context);
    Heightmap spills = spill_levels(drainage, heights);
    land.memory->spills.emplace(land.waters.closed_bodies(), spills.copy());
    std::vector<Depression> depressions = depressions_of(heights, drainage, std::move(spills), land);
    land.memory->depressions = depressions;
    return depressions;
}

/// A hollow that an earlier river has cut through holds no lake for a later one.
void drain_where_cut(Waters& waters, std::vector<Waters::Id>& lakes, const RiverSystem& system) {
    for (const River& river : system.rivers) {
        for (const Station& station : river.stations) {
            const Waters::Id id = waters.at(station.at);
            if (station.surface < waters.body(id).level && std::erase(lakes, id) > 0) {
                waters.remove(id);
            }
        }
    }
}

/// Each is tried if the one before leaves a sketch no room.
enum class Resort : std::uint8_t { none, own_source, narrow_corridor, as_drawn };

/// With its points on the map a width inside the edges, but for its ends.
Sketch kept_inside(Sketch sketch, const Land& land) {
    const Box map = land.grid().local_bounds();
    const double width = std::max({sketch.width.source, sketch.width.mouth, land.floor_width()});
    const Box inside = map.grown(-std::min(width, 0.4 * std::min(map.high.x, map.high.y)));
    const Polyline line(sketch.points);
    const std::vector<Stretch> on_map = stretches_on_map(line, land.waters.bed());
    std::vector<Vec2> points = subdivided(part_between(line, on_map.front().from, on_map.back().to), 2 * width);
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        points[i] = inside.clamp(points[i]);
    }
    points.erase(std::ranges::unique(points).begin(), points.end());
    sketch.points = points.size() > 1 ? points : sketch.points;
    return sketch;
}

Sketch sketch_for(Sketch sketch, Resort resort, const Land& land) {
    if (resort >= Resort::narrow_corridor) {
        sketch.corridor = resort == Resort::as_drawn
                              ? 0
                              : std::min(sketch.corridor / 2, 2 * std::max(sketch.width.mouth, land.floor_width()));
        sketch.meander = 0;
    }
    return resort == Resort::as_drawn ? kept_inside(std::move(sketch), land) : sketch;
}

struct SketchSetting {
    Land* land = nullptr;
    const Overview* overview = nullptr;
    const std::vector<Depression>* depressions = nullptr;
    std::optional<FlowPlan> flow;
};

/// Adds the river, and the lakes that it crosses.
Drawn add_sketch(RiverSystem& system, const Sketch& sketch, Resort resort, const SketchSetting& setting,
                 const Context& context) {
    Land& land = *setting.land;
    std::vector<Waters::Id> lakes;
    if (resort != Resort::as_drawn) {
        lakes = fill_crossed(land, *setting.overview, *setting.depressions, Polyline(sketch.points));
        drain_where_cut(land.waters, lakes, system);
    }
    Drawn river{.brief = brief_for(sketch, land, setting.flow)};
    river.line = line_of(river.brief, context);
    const Course course(river.line, river.brief);
    if (settle_crossed(land, river.line, lakes, std::max({course.flows.back(), course.total_flows.back(), 1e-6}))) {
        river.brief = brief_for(sketch, land, setting.flow);
        river.line = line_of(river.brief, context);
    }
    river.brief.may_branch = resort == Resort::none;
    add_river(system, meeting_for(river, system), context);
    return river;
}

void tell_of_resort(const Drawn& river, Resort resort, const Centreline& solved, const Context& context) {
    const Brief& brief = river.brief;
    if (resort >= Resort::narrow_corridor) {
        context.notice(brief.about(
            "it is kept close to its sketch, since other water or an edge leaves no room on the best line"));
    }
    const Polyline line(points_of(river.line));
    const double skipped = line.along(line.nearest(solved.line().points().front()).place);
    if (skipped > 4 * brief.widest() && brief.land->waters.at(solved.line().points().front()) == Waters::dry) {
        context.notice(brief.about(
            fmt::format("its first {:.0f} m lie in or against other water, so it starts below them", skipped)));
    }
}

/// `led` is the sketch with its way on to other water, if it has one. If nothing helps, it throws what stopped the
/// river as it was asked for.
Drawn add_sketch_somehow(RiverSystem& system, const Sketch& led, const Sketch& unled, const SketchSetting& setting,
                         const Context& context) {
    Waters& waters = setting.land->waters;
    const std::vector<Waters::Id> earlier_lakes = waters.lakes();
    std::exception_ptr first_refusal;
    std::vector<std::pair<const Sketch*, Resort>> tries;
    for (const Sketch* sketch : led == unled ? std::vector{&led} : std::vector{&led, &unled}) {
        for (const Resort resort : {Resort::none, Resort::own_source, Resort::narrow_corridor, Resort::as_drawn}) {
            tries.emplace_back(sketch, resort);
        }
    }
    for (const auto& [sketch, resort] : tries) {
        try {
            Drawn river = add_sketch(system, sketch_for(*sketch, resort, *setting.land), resort, setting, context);
            tell_of_resort(river, resort, system.lines.back(), context);
            return river;
        } catch (const InputError&) {
            first_refusal = first_refusal ? first_refusal : std::current_exception();
        }
        const std::vector<Waters::Id> lakes = waters.lakes();
        for (const Waters::Id lake : lakes | std::views::reverse) {
            if (!std::ranges::binary_search(earlier_lakes, lake)) {
                waters.remove(lake);
            }
        }
    }
    std::rethrow_exception(first_refusal);
}

} // namespace

Meeting meeting_for(const Drawn& drawn, const RiverSystem& system) {
    std::optional<Meeting> meeting = meet_others(drawn.brief, drawn.line, system);
    if (!meeting) {
        throw InputError(drawn.brief.about("all of it, or all but a few widths, lies in or against another river, a "
                                           "lake or the sea. Move it, or remove it"));
    }
    return std::move(*meeting);
}

std::vector<Drawn> solve_sketches(Land& land, const Overview& overview, std::span<const Sketch> sketches,
                                  RiverSystem& system, const Context& context) {
    if (sketches.empty()) {
        return {};
    }
    std::vector<Sketch> downstream;
    for (const Sketch& sketch : sketches) {
        downstream.push_back(downstream_sketch(sketch, land.waters.bed(), context));
    }
    const Context quiet{.cancel = context.cancel};
    const std::vector<Depression> depressions = undrained_depressions(land, overview, quiet);
    std::optional<Heightmap> flows;

    std::vector<Drawn> drawn;
    for (const std::size_t i : trunks_first(downstream)) {
        context.progress("Solving the sketches",
                         static_cast<double>(drawn.size()) / static_cast<double>(sketches.size()));
        Sketch sketch = downstream[i];
        lead_to_water(sketch, land, drawn, system);
        std::optional<FlowPlan> flow;
        if (sketch.width_from_flow && land.settings.network) {
            flows =
                flows ? std::move(*flows) : accumulate(drain(overview.with_sinks({}), quiet), overview.runoff(), quiet);
            flow = likely_flow(sketch, land, overview, *flows);
        }
        drawn.push_back(
            add_sketch_somehow(system, sketch, downstream[i], {&land, &overview, &depressions, flow}, context));
        drawn.back().sketch = i;
    }
    return drawn;
}

} // namespace headwater
