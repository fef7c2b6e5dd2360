#include "core/centreline.hpp"
#include "verify/diff/parts.hpp"

namespace headwater::diff {
namespace {

/// Changes with no more than this many metres of unchanged river between them are one stretch.
constexpr double longest_gap = 50;
constexpr double share_of_flow = 0.01;
constexpr std::array quantities{&StretchDiff::moved, &StretchDiff::level,    &StretchDiff::width,
                                &StretchDiff::depth, &StretchDiff::velocity, &StretchDiff::discharge};

bool differs(const StretchDiff& stretch) {
    return stretch.kinds || std::ranges::any_of(quantities, [&](auto quantity) { return stretch.*quantity != 0; });
}

/// Whether a point lies past the end of a line, at the place nearest to it.
bool overhangs(const Polyline& line, Place place, Vec2 point, double tolerance) {
    const auto& points = line.points();
    const bool first = place.segment == 0 && place.t == 0;
    const bool last = place.segment + 2 == points.size() && place.t == 1;
    const double ahead = dot(point - line.point(place), heading_at(points, first ? 0 : points.size() - 1));
    return (first && ahead < -tolerance) || (last && ahead > tolerance);
}

Kind nearest_kind(const Centreline& river, Place place) {
    return river.river().stations[place.segment + (place.t < 0.5 ? 0 : 1)].kind;
}

/// Reads each river at its own stations and at those of the other, so that no ledge or bend of either is missed.
std::vector<StretchDiff> readings_of(const Centreline& before, const Centreline& after, double tolerance) {
    std::vector<StretchDiff> readings;
    const auto read = [&](Place old_place, Place place) {
        const Station a = before.station(old_place);
        const Station b = after.station(place);
        const std::array kinds{nearest_kind(before, old_place), nearest_kind(after, place)};
        const double along = after.line().along(place);
        readings.push_back({.from = along,
                            .to = along,
                            .start = b.at,
                            .end = b.at,
                            .moved = beyond(distance(a.at, b.at), tolerance),
                            .level = beyond(b.surface - a.surface, tolerance),
                            .width = beyond(b.width - a.width, tolerance),
                            .depth = beyond(b.depth - a.depth, tolerance),
                            .velocity = beyond(b.velocity - a.velocity, share_of_flow * a.velocity),
                            .discharge = beyond(b.discharge - a.discharge, share_of_flow * a.discharge),
                            .kinds = kinds[0] != kinds[1] ? std::optional(kinds) : std::nullopt});
    };
    const auto each_station = [&](const Polyline& own, const Polyline& other, const auto& visit) {
        for (const double along : own.along()) {
            const Place place = own.place_at(along);
            const Place nearest = other.nearest(own.point(place)).place;
            if (!overhangs(other, nearest, own.point(place), tolerance)) {
                visit(place, nearest);
            }
        }
    };
    each_station(before.line(), after.line(), read);
    each_station(after.line(), before.line(), [&](Place place, Place old_place) { read(old_place, place); });
    std::ranges::stable_sort(readings, {}, &StretchDiff::from);
    return readings;
}

std::vector<StretchDiff> stretches_of(std::span<const StretchDiff> readings) {
    std::vector<StretchDiff> stretches;
    for (const Run run : runs_where(readings.size(), [&](std::size_t i) { return differs(readings[i]); })) {
        if (stretches.empty() || readings[run.first].from - stretches.back().to > longest_gap) {
            stretches.push_back(readings[run.first]);
        }
        StretchDiff& stretch = stretches.back();
        stretch.to = readings[run.last].to;
        stretch.end = readings[run.last].end;
        for (std::size_t i = run.first; i <= run.last; ++i) {
            for (const auto quantity : quantities) {
                keep_greater(stretch.*quantity, readings[i].*quantity);
            }
            stretch.kinds = stretch.kinds ? stretch.kinds : readings[i].kinds;
        }
    }
    return stretches;
}

/// The share of a river's stations that lie within two widths of another's line.
double share_along(const Centreline& river, const Centreline& other) {
    if (!river.line().bounds().grown(2 * river.widest()).overlaps(other.line().bounds())) {
        return 0;
    }
    const std::vector<Station>& stations = river.river().stations;
    const auto near = std::ranges::count_if(stations, [&](const Station& station) {
        return other.line().nearest(station.at).distance <= 2 * station.width;
    });
    return static_cast<double>(near) / static_cast<double>(stations.size());
}

RiverDiff::State state_of(const Centreline& line) {
    const River& river = line.river();
    return {river.name,  line.line().length(), river.stations.front().at, river.stations.back().at,
            river.mouth, river.parent};
}

/// Fills in how a river changed, and tells whether it did.
bool measure_change(RiverDiff& diff, const Centreline& before, const Centreline& after, double tolerance) {
    const River& a = before.river();
    const River& b = after.river();
    if (a.stations != b.stations) {
        diff.source_moved = beyond(distance(a.stations.front().at, b.stations.front().at), tolerance);
        diff.mouth_moved = beyond(distance(a.stations.back().at, b.stations.back().at), tolerance);
        diff.stretches = stretches_of(readings_of(before, after, tolerance));
    }
    diff.recarved = a.carve != b.carve;
    return diff.source_moved > 0 || diff.mouth_moved > 0 || !diff.stretches.empty() || diff.recarved ||
           a.name != b.name || a.mouth != b.mouth || a.parent != b.parent;
}

std::vector<Centreline> in_map_points(const Solution& solution) {
    std::vector<Centreline> lines;
    lines.reserve(solution.rivers.size());
    for (const River& river : solution.rivers) {
        lines.emplace_back(river, Vec2{});
    }
    return lines;
}

} // namespace

std::vector<RiverDiff> compare_rivers(const Solution& before, const Solution& after, double tolerance) {
    const std::vector<Centreline> old_lines = in_map_points(before);
    const std::vector<Centreline> lines = in_map_points(after);
    const auto overlap = [&](std::size_t i, std::size_t j) {
        return std::min(share_along(old_lines[i], lines[j]), share_along(lines[j], old_lines[i]));
    };
    std::vector<RiverDiff> diffs;
    for (const Pair pair : pair_up(before.rivers, after.rivers, overlap)) {
        RiverDiff diff{.change = pair.change(),
                       .before = pair.before ? std::optional(state_of(old_lines[*pair.before])) : std::nullopt,
                       .after = pair.after ? std::optional(state_of(lines[*pair.after])) : std::nullopt};
        if (!pair.before || !pair.after ||
            measure_change(diff, old_lines[*pair.before], lines[*pair.after], tolerance)) {
            diffs.push_back(std::move(diff));
        }
    }
    return diffs;
}

} // namespace headwater::diff
