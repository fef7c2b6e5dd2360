#include "network/clashes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/maths.hpp"
#include "water/openings.hpp"

namespace headwater {
namespace {

/// Metres. It is less than the checks allow, since ledges are yet to be cut.
constexpr double one_level = 0.15;

bool is_cut(const Station& station) { return station.kind <= Kind::broad; }

bool are_joined(const River& a, const River& b) {
    const auto meets = [](const River& one, const River& other) {
        return one.mouth.name == other.name || one.parent == other.name;
    };
    return meets(a, b) || meets(b, a);
}

/// Whether the river stands over the other here, and the other's channel is where this one's bank would be.
bool spills_into(const Centreline& river, Place place, const Centreline& other, double cell) {
    const Station station = river.station(place);
    const double reach = bank_reach(cell);
    return std::ranges::any_of(std::array{1, -1}, [&](int side) {
        const auto probe = [&](double share) {
            return station.at + river.left(place) * (side * (station.width / 2 + share * reach));
        };
        const auto is_taken = [&](double share) {
            const auto nearest = other.line().nearest(probe(share));
            const Station there = other.station(nearest.place);
            return is_cut(there) && other.beyond_edge(nearest) < std::numbers::sqrt2 * cell &&
                   there.surface < station.surface;
        };
        return is_taken(1) && is_taken(0.75) && is_taken(0.5) &&
               !opens_into(river, place, other, probe(1), reach, one_level);
    });
}

/// Whether the middle half of the river's own water lies against the other's, at another level. Where one ends in the
/// other or branches from it, they share what is nearer to the other.
bool steps_into(const Centreline& river, Place place, const Centreline& other, double cell) {
    const bool joined = are_joined(river.river(), other.river());
    const Station station = river.station(place);
    const double along = river.line().along(place);
    if (joined && std::min(along, river.line().length() - along) < station.width) {
        return false;
    }
    const auto hold = [&](double width, double offset) {
        return square(width / 2 + bank_reach(cell)) - square(offset);
    };
    const auto own =
        levels_near(river, place, joined && station.kind != Kind::open ? station.width : station.width / 4);
    return std::ranges::any_of(std::array{-0.25, 0.0, 0.25}, [&](double across) {
        const auto nearest = other.line().nearest(station.at + river.left(place) * (across * station.width));
        const Station there = other.station(nearest.place);
        return is_cut(there) && other.beyond_edge(nearest) < cell &&
               (!joined || hold(there.width, nearest.distance) <= hold(station.width, across * station.width)) &&
               (there.surface < own.first - one_level || there.surface > own.second + one_level);
    });
}

bool bends_tightly(const Centreline& river, Place place) {
    constexpr double tightest = 0.9;
    const Polyline& line = river.line();
    const double along = line.along(place);
    const double width = river.station(place).width;
    const double span = 0.65 * width;
    return along > span && along + span < line.length() &&
           std::abs(curvature(line.point(line.place_at(along - span)), line.point(place),
                              line.point(line.place_at(along + span)))) *
                   width >
               tightest;
}

/// Calls `visit` with places all along the parts of `river` that come within `gap` of `other`.
template <typename Visit>
void walk_beside(const Centreline& river, const Centreline& other, double gap, double cell, const Visit& visit) {
    for (double along = 0; along <= river.line().length();) {
        const Place place = river.line().place_at(along);
        const double spare = other.line().nearest(river.line().point(place)).distance - gap;
        if (spare < 0 && river.station(place).kind <= Kind::fall) {
            visit(place);
        }
        along += std::max(spare, cell / 2);
    }
}

} // namespace

Clashes clashes_of(const River& river, std::span<const Centreline> finished, double cell) {
    const Centreline own(river, {});
    Clashes found;
    for (std::size_t i = 0; i < finished.size(); ++i) {
        const Centreline& other = finished[i];
        const double gap = (own.widest() + other.widest()) / 2 + bank_reach(cell) + cell;
        if (!other.line().bounds().grown(gap).overlaps(own.line().bounds())) {
            continue;
        }
        const std::size_t before = found.spills + found.steps;
        const auto compare = [&](const Centreline& one, const Centreline& with) {
            walk_beside(one, with, gap, cell, [&](Place place) {
                found.spills += spills_into(one, place, with, cell) ? 1 : 0;
                found.steps += steps_into(one, place, with, cell) ? 1 : 0;
            });
        };
        for (const Polyline::Crossing& crossing : are_joined(river, other.river())
                                                      ? std::vector<Polyline::Crossing>()
                                                      : own.line().crossings(other.line())) {
            found.spills += own.station(crossing.first).kind != Kind::lake ? 1 : 0;
        }
        compare(own, other);
        compare(other, own);
        // The turn into a junction is pinned at one end, so it cannot always be eased.
        walk_beside(own, other, 2 * gap, cell,
                    [&](Place place) { found.steps += bends_tightly(own, {place.segment, 0}) ? 1 : 0; });
        if (found.spills + found.steps > before) {
            found.rivers.insert(i);
        }
    }
    return found;
}

} // namespace headwater
