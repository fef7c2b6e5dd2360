#include "network/redraw.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "headwater/solve.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

/// In widths: how far past the last point that stays the river may bend to meet the new stretch.
constexpr double lead_in = 8;

/// The part of a river that some moved points govern.
struct MovedStretch {
    Run stations;
    std::vector<Vec2> points; ///< Of the new sketch, downstream.
    bool moves_source = false;
    bool moves_mouth = false;
};

MovedStretch stretch_of(const Centreline& river, std::vector<Vec2> before, std::vector<Vec2> after) {
    const Polyline& line = river.line();
    const auto along = [&](Vec2 point) { return line.along(line.nearest(point).place); };
    if (along(before.front()) > along(before.back())) {
        std::ranges::reverse(before);
        std::ranges::reverse(after);
    }
    const auto same_first = std::ranges::mismatch(before, after).in1 - before.begin();
    const auto rest = [&](const std::vector<Vec2>& points) {
        return std::span(points).subspan(static_cast<std::size_t>(same_first)) | std::views::reverse;
    };
    const auto same_last = std::ranges::mismatch(rest(before), rest(after)).in1 - rest(before).begin();
    const std::size_t last = line.points().size() - 1;
    const auto station_past = [&](Vec2 point, double side) {
        const double width = river.station(line.nearest(point).place).width;
        return line.place_at(along(point) + side * lead_in * width).segment + (side > 0 ? 1 : 0);
    };
    return {.stations = {same_first == 0 ? 0 : station_past(before[same_first - 1], -1),
                         same_last == 0 ? last : station_past(*(before.end() - same_last), 1)},
            .points = {after.begin() + std::max<std::ptrdiff_t>(same_first - 1, 0),
                       after.end() - std::max<std::ptrdiff_t>(same_last - 1, 0)},
            .moves_source = same_first == 0,
            .moves_mouth = same_last == 0};
}

/// It is pinned to the stations that stay.
Sketch sketch_of_stretch(Sketch sketch, const Centreline& river, const MovedStretch& stretch) {
    const Station& first = river.river().stations[stretch.stations.first];
    const Station& last = river.river().stations[stretch.stations.last];
    const auto is_elsewhere = [&](Vec2 point) {
        const std::size_t segment = river.line().nearest(point).place.segment;
        return segment <= stretch.stations.first || segment + 1 >= stretch.stations.last;
    };
    std::erase_if(sketch.pins, [&](const Pin& pin) { return is_elsewhere(pin.at); });
    std::erase_if(sketch.broads,
                  [&](const Broad& broad) { return is_elsewhere(broad.from) || is_elsewhere(broad.to); });
    sketch.points = stretch.points;
    sketch.keep_direction = true;
    if (sketch.width_from_flow) {
        sketch.width = {first.width, last.width};
    }
    sketch.width_from_flow = false;
    sketch.discharge = std::max(first.discharge, 1e-4);
    sketch.depth = sketch.depth ? std::optional(Taper{first.depth, last.depth}) : std::nullopt;
    if (!stretch.moves_source) {
        sketch.points.insert(sketch.points.begin(), first.at);
        sketch.pins.insert(sketch.pins.begin(), {.at = first.at, .level = first.surface, .width = first.width});
        sketch.width.source = first.width;
    }
    if (!stretch.moves_mouth) {
        sketch.points.push_back(last.at);
        sketch.pins.push_back({.at = last.at, .level = last.surface, .width = last.width});
        sketch.width.mouth = last.width;
    }
    return sketch;
}

SolveSettings without_other_water(SolveSettings settings) {
    settings.network.reset();
    settings.springs.clear();
    settings.declared_lakes.clear();
    settings.lakes.min_area = std::numeric_limits<float>::max();
    std::erase_if(settings.places.roads, [](const Road& road) { return road.planned; });
    return settings;
}

bool meets_a_lake(std::span<const Station> stations, std::span<const Lake> lakes) {
    return std::ranges::any_of(lakes, [&](const Lake& lake) {
        Box bounds;
        std::ranges::for_each(lake.outline, [&](Vec2 point) { bounds.include(point); });
        const auto is_near = [&](const Station& station) { return bounds.contains(station.at); };
        if (std::ranges::none_of(stations, is_near)) {
            return false;
        }
        const LakeShape shape(lake, {});
        return std::ranges::any_of(stations, [&](const Station& one) { return is_near(one) && shape.near(one.at, 0); });
    });
}

/// The fresh stations start and end at the old ones that they replace, unless that is an end that has moved.
void splice(River& river, const MovedStretch& stretch, const River& fresh) {
    std::vector<Station>& stations = river.stations;
    const auto first = stations.begin() + static_cast<std::ptrdiff_t>(stretch.stations.first);
    const auto end = stations.begin() + static_cast<std::ptrdiff_t>(stretch.stations.last) + 1;
    stations.insert(stations.erase(first, end), fresh.stations.begin(), fresh.stations.end());
    river.mouth = stretch.moves_mouth ? fresh.mouth : river.mouth;
    river.spline = decimate(stations);
}

} // namespace

std::optional<Solution> with_stretch_redrawn(const Solution& solution, Redrawn sketch, const Heightmap& ground,
                                             SolveSettings settings, SolveMemory& memory, const Context& context) {
    const auto river = std::ranges::find(solution.rivers, sketch.before->name, &River::name);
    if (river == solution.rivers.end() || sketch.after->points.size() < 2) {
        return std::nullopt;
    }
    const Centreline line(*river, {});
    const MovedStretch stretch = stretch_of(line, sketch.before->points, sketch.after->points);
    const bool joins = river->mouth.into == Mouth::Into::river || river->mouth.into == Mouth::Into::lake;
    if (stretch.stations.first >= stretch.stations.last || (stretch.moves_mouth && joins) ||
        (stretch.moves_source && !river->parent.empty())) {
        return std::nullopt;
    }
    const auto old =
        std::span(river->stations).subspan(stretch.stations.first, stretch.stations.last - stretch.stations.first + 1);
    if (std::ranges::count(old, Kind::lake, &Station::kind) > 0) {
        return std::nullopt;
    }
    River fresh;
    try {
        const std::array part{sketch_of_stretch(*sketch.after, line, stretch)};
        fresh = std::move(solve(ground, part, without_other_water(std::move(settings)), &memory, context).rivers.at(0));
    } catch (const InputError&) {
        return std::nullopt; // Only the whole solve may refuse the recipe.
    }
    const auto is_at = [](const Station& one, const Station& other) { return distance(one.at, other.at) < 0.01; };
    if ((!stretch.moves_source && !is_at(fresh.stations.front(), old.front())) ||
        (!stretch.moves_mouth && !is_at(fresh.stations.back(), old.back())) ||
        meets_a_lake(fresh.stations, solution.lakes)) {
        return std::nullopt;
    }
    Solution redrawn = solution;
    River& changed = redrawn.rivers[static_cast<std::size_t>(river - solution.rivers.begin())];
    splice(changed, stretch, fresh);
    changed.sketch = sketch.after->points;
    return redrawn;
}

} // namespace headwater
