#include "solve/brief.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/centreline.hpp"
#include "solve/edges.hpp"
#include "solve/line.hpp"

namespace headwater {
namespace {

/// All in widths of the river.
constexpr double overrun_widths = 2.5;
constexpr double mouth_snaps_to_edge = 2;
constexpr double farthest_off_map = 6;

Line part_of(const Polyline& line, Stretch stretch) {
    Line part{{line.point(line.place_at(stretch.from))}};
    for (std::size_t i = 0; i < line.points().size(); ++i) {
        if (line.along()[i] > stretch.from && line.along()[i] < stretch.to) {
            part.push_back({line.points()[i]});
        }
    }
    part.push_back({line.point(line.place_at(stretch.to))});
    return part;
}

/// Where the sketch leaves the map by more than a width and comes back, so must the river.
void pin_excursions(Line& line, const Box& map, double width) {
    LineNode* farthest = nullptr;
    const auto outside = [&](const LineNode& node) { return distance(node.at, map.clamp(node.at)); };
    for (LineNode& node : line) {
        node.at = map.grown(farthest_off_map * width).clamp(node.at);
        if (outside(node) > width && (farthest == nullptr || outside(node) > outside(*farthest))) {
            farthest = &node;
        } else if (outside(node) == 0 && farthest != nullptr) {
            std::exchange(farthest, nullptr)->hold = LineNode::Hold::pinned;
        }
    }
}

/// Drawn points near the pin give way, or a finely drawn sketch would reach it by a spike.
void bend_through(Line& line, Vec2 pin, double width) {
    const Polyline polyline(points_of(line));
    const auto nearest = polyline.nearest(pin);
    const double along = polyline.along(nearest.place);
    Line bent;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const double gap = std::abs(polyline.along()[i] - along);
        const bool end = i == 0 || i + 1 == line.size();
        if (line[i].pinned() || gap > (end ? width : 2 * nearest.distance + width)) {
            bent.push_back(line[i]);
        }
        if (i == nearest.place.segment) {
            bent.push_back({pin, LineNode::Hold::pinned});
        }
    }
    if (nearest.place.t == 0 && nearest.place.segment == 0 && bent.size() > 1 && bent[1].at == pin) {
        std::swap(bent[0], bent[1]);
    }
    line = bent;
}

std::vector<double> asked_widths(const Brief& brief) {
    std::vector widths{brief.sketch.width.source, brief.sketch.width.mouth};
    for (const Pin& pin : brief.sketch.pins) {
        widths.push_back(pin.width.value_or(widths.front()));
    }
    return widths;
}

void check_room(const Brief& brief, const Line& line, const Heightmap& ground) {
    const double length = line.size() < 2 ? 0 : distances_along(points_of(line)).back();
    if (length < 2 * brief.widest()) {
        throw InputError(brief.about(
            fmt::format("only {:.1f} m of the sketch lie on the map, less than twice the river's width of {:.1f} m. "
                        "Draw it longer, or make it narrower",
                        length, brief.widest())));
    }
    for (const Pin& pin : brief.sketch.pins) {
        const Vec2 at = pin.at + ground.grid().origin();
        const double offset = Polyline(brief.sketch.points).nearest(pin.at).distance;
        if (offset > std::max(brief.sketch.corridor, 200.0) + brief.widest()) {
            throw InputError(brief.about(fmt::format(
                "the pin at ({:.1f}, {:.1f}) is {:.0f} m from the sketch. Move it nearer, or widen the corridor", at.x,
                at.y, offset)));
        }
    }
}

/// Those that are meant: at an end that meets an edge, and round a stop.
std::vector<Stretch> stretches_off_map(const Brief& brief) {
    std::vector<Stretch> stretches;
    double from = 0;
    auto on_map = stretches_on_map(brief.guide, brief.land->waters.bed());
    on_map.push_back({brief.guide.length(), brief.guide.length()});
    for (const Stretch stretch : on_map) {
        const bool at_end = (from == 0 && brief.enters) || (stretch.from == brief.guide.length() && brief.leaves);
        const auto stop = std::ranges::upper_bound(brief.stops, from);
        if (at_end || (stop != brief.stops.end() && *stop < stretch.from)) {
            stretches.push_back({from, stretch.from});
        }
        from = stretch.to;
    }
    return stretches;
}

std::vector<Stretch> stretches_in_water(const Brief& brief) {
    const auto steps = static_cast<std::size_t>(std::ceil(brief.guide.length() / brief.cell));
    const auto along = [&](std::size_t step) { return static_cast<double>(step) * brief.cell; };
    const auto wet = [&](std::size_t step) {
        return brief.land->waters.at(brief.guide.point(brief.guide.place_at(along(step)))) != Waters::dry;
    };
    std::vector<Stretch> stretches;
    for (const Run run : runs_where(steps + 1, wet)) {
        stretches.push_back({along(run.first), along(run.last)});
    }
    return stretches;
}

} // namespace

double Brief::narrowest() const { return std::max(floor_width(), std::ranges::min(asked_widths(*this))); }
double Brief::widest() const { return std::max(floor_width(), std::ranges::max(asked_widths(*this))); }

double Brief::corridor_at(double along) const {
    constexpr double funnel = 1.2;
    double corridor = sketch.corridor;
    const auto next = std::ranges::lower_bound(stops, along);
    if (next != stops.end()) {
        corridor = std::min(corridor, funnel * (*next - along) + cell);
    }
    if (next != stops.begin()) {
        corridor = std::min(corridor, funnel * (along - *(next - 1)) + cell);
    }
    return corridor;
}

bool Brief::within(const std::vector<Stretch>& stretches, double along, double offset) const {
    // Off to one side, a slanting edge or shore is met earlier or later than on the guide.
    const double slack = offset + 2 * std::max({sketch.width.source, sketch.width.mouth, floor_width()});
    return std::ranges::any_of(stretches,
                               [&](Stretch gap) { return along >= gap.from - slack && along <= gap.to + slack; });
}

std::string Brief::about(const std::string& text) const { return fmt::format("river '{}': {}", sketch.name, text); }

Brief brief_for(Sketch sketch, const Land& land, std::optional<FlowPlan> flow) {
    if (sketch.width_from_flow && (flow || sketch.discharge)) {
        const std::vector<double> flows = flow ? flow->total : std::vector{sketch.discharge.value_or(0)};
        sketch.width = {width_for(flows.front()), width_for(std::ranges::max(flows))};
    }
    const Heightmap& ground = land.waters.bed();
    const Polyline drawn(sketch.points);
    Brief brief{.sketch = std::move(sketch),
                .land = &land,
                .cell = land.grid().cell(),
                .guide = drawn,
                .flow = std::move(flow)};
    const Box map = ground.grid().local_bounds();

    const auto drawn_on_map = stretches_on_map(drawn, ground);
    Line line = drawn_on_map.empty() ? Line{} : part_of(drawn, {drawn_on_map.front().from, drawn_on_map.back().to});
    check_room(brief, line, ground);
    pin_excursions(line, map, brief.widest());
    for (const Pin& pin : brief.sketch.pins) {
        if (pin.position) {
            bend_through(line, pin.at, brief.narrowest());
        }
    }

    const double source_width = std::max(brief.sketch.width.source, brief.floor_width());
    const double mouth_width = std::max(brief.sketch.width.mouth, brief.floor_width());
    if (const auto exit = exit_from(line.front().at, ground, 1.5 * brief.cell, overrun_widths * source_width)) {
        brief.enters = true;
        line.insert(line.begin(), {exit->beyond});
    }
    if (const auto exit =
            exit_from(line.back().at, ground, mouth_snaps_to_edge * mouth_width, overrun_widths * mouth_width)) {
        brief.leaves = true;
        line.push_back({exit->beyond});
    }
    cut_loops(line);
    check_room(brief, line, ground);

    brief.guide = Polyline(points_of(line));
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i].pinned()) {
            brief.stops.push_back(brief.guide.along()[i]);
        }
    }
    brief.off_map = stretches_off_map(brief);
    brief.in_water = stretches_in_water(brief);
    return brief;
}

} // namespace headwater
