#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "solve/brief.hpp"
#include "solve/edges.hpp"
#include "solve/line.hpp"

namespace headwater {
namespace {

/// A sketch's end may lie on a bank, so it is judged by the lowest ground this near.
constexpr double end_radius = 15;
/// Ends that differ by less are level, and the river runs as drawn.
constexpr double level_within = 0.05;

double lowest_round(const Heightmap& ground, Vec2 point) {
    double lowest = ground.at_local(point);
    const Window near = ground.grid().samples_in(Box::around(point, end_radius));
    for_each_sample(near, [&](int column, int row) { lowest = std::fmin(lowest, ground.at(column, row)); });
    return lowest;
}

/// How far the pinned levels fall from the first to the last, if two are given.
std::optional<double> pinned_fall(const Sketch& sketch, const Polyline& line) {
    std::vector<std::pair<double, double>> levels;
    for (const Pin& pin : sketch.pins) {
        if (pin.level) {
            levels.emplace_back(line.along(line.nearest(pin.at).place), *pin.level);
        }
    }
    std::ranges::sort(levels);
    return levels.size() < 2 ? std::nullopt : std::optional(levels.front().second - levels.back().second);
}

std::string extent(const Box& box, Vec2 origin) {
    return fmt::format("x {:.1f} to {:.1f}, y {:.1f} to {:.1f}", box.low.x + origin.x, box.high.x + origin.x,
                       box.low.y + origin.y, box.high.y + origin.y);
}

[[noreturn]] void refuse_off_map(const Sketch& sketch, const Polyline& line, const Grid& grid) {
    throw InputError(fmt::format(
        "river '{}': the sketch lies off the map or on NoData. The sketch covers {}; the map covers {}. Give its "
        "points in the terrain's coordinates",
        sketch.name, extent(line.bounds(), grid.origin()), extent(grid.local_bounds(), grid.origin())));
}

} // namespace

Sketch downstream_sketch(const Sketch& drawn, const Heightmap& ground, const Context& context) {
    const Vec2 origin = ground.grid().origin();
    Sketch sketch = drawn;
    Line nodes;
    for (const Vec2 point : drawn.points) {
        nodes.push_back({point - origin});
    }
    for (Pin& pin : sketch.pins) {
        pin.at -= origin;
    }
    for (Broad& broad : sketch.broads) {
        broad.from -= origin;
        broad.to -= origin;
    }
    if (cut_loops(nodes) > 0) {
        context.notice(fmt::format("river '{}': the sketch crosses itself, so its loops are left out", sketch.name));
    }
    if (nodes.size() < 2) {
        throw InputError(
            fmt::format("river '{}': a sketch needs two different points or more, and two different ends. Add a point",
                        sketch.name));
    }
    sketch.points = points_of(nodes);

    const Polyline line(sketch.points);
    const auto on_map = stretches_on_map(line, ground);
    if (on_map.empty()) {
        refuse_off_map(sketch, line, ground.grid());
    }
    const double ground_fall = lowest_round(ground, line.point(line.place_at(on_map.front().from))) -
                               lowest_round(ground, line.point(line.place_at(on_map.back().to)));
    const auto pinned = pinned_fall(sketch, line);
    if (!sketch.keep_direction && (pinned ? *pinned < 0 : ground_fall < -level_within)) {
        std::ranges::reverse(sketch.points);
        context.notice(fmt::format("river '{}': the sketch is drawn uphill by {:.2f} m, so it is reversed: its last "
                                   "point is the source. Set keep_direction to prevent this",
                                   sketch.name, -pinned.value_or(ground_fall)));
    }
    return sketch;
}

} // namespace headwater
