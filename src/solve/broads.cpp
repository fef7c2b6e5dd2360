#include "solve/broads.hpp"

#include <algorithm>
#include <optional>

#include "core/parallel.hpp"
#include "solve/site.hpp"
#include "solve/surface.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

/// Water this far over its bank would need a noticeable dyke.
double noticeable(double depth) { return std::max(0.75, depth / 3); }
constexpr double shortest_in_widths = 2;
constexpr double film = 0.005;
/// Spread water is still water, so its surface may hardly slope.
constexpr double steepest_found = 0.003;
constexpr double steepest_declared = 0.03;

struct Spread {
    Run reach;
    Flood flood;
    bool ends = true; ///< False if it was still growing when the search gave up.
};

/// Lengthens the reach until it holds every station that its water touches.
std::optional<Spread> spread_from(const Centreline& river, Run reach, const Heightmap& ground) {
    constexpr int most_rounds = 8;
    const FloodRules rules{
        .shallowest = film, .limit = [](const Station& s) { return farthest_spread(s.width); }, .ends_at_escape = true};
    for (int round = 0; round < most_rounds; ++round) {
        Flood flood = flood_round(river, reach, ground, rules);
        if (flood.escape) {
            return std::nullopt;
        }
        Run touched = reach;
        for (const FloodedSample& sample : flood.samples) {
            if (river.beyond_edge(sample.nearest) > bank_reach(ground.grid().cell())) {
                const std::size_t segment = sample.nearest.place.segment;
                touched = {std::min(touched.first, segment), std::max(touched.last, segment + 1)};
            }
        }
        if (touched.first == reach.first && touched.last == reach.last) {
            return Spread{reach, std::move(flood)};
        }
        reach = touched;
    }
    return Spread{.reach = reach, .ends = false};
}

void mark(River& river, const Spread& spread, double cell) {
    for (std::size_t i = spread.reach.first; i <= spread.reach.last; ++i) {
        river.stations[i].kind = std::max(river.stations[i].kind, Kind::broad);
    }
    for (const FloodedSample& sample : spread.flood.samples) {
        for (const std::size_t i : {sample.nearest.place.segment, sample.nearest.place.segment + 1}) {
            river.stations[i].corridor = std::max(river.stations[i].corridor, sample.nearest.distance + 2 * cell);
        }
    }
}

} // namespace

std::vector<bool> mark_broads(River& river, const Course& course, const Heightmap& ground) {
    const Centreline line(river, {});
    const auto& stations = river.stations;
    const auto metres = [&](Run part) { return course.along[part.last] - course.along[part.first]; };
    const auto is_gentler = [&](Run part, double depth, double slope) {
        return stations[part.first].surface - stations[part.last].surface < noticeable(depth) + slope * metres(part);
    };
    for (const Run declared : course.broads) {
        const auto spread = spread_from(line, declared, ground);
        if (spread && spread->ends && is_gentler(spread->reach, stations[declared.first].depth, steepest_declared)) {
            mark(river, *spread, ground.grid().cell());
        }
    }
    const auto perched = [&](std::size_t i) {
        const double bank = cross_section({ground, nullptr}, stations[i].at, course.left(i), stations[i].width).bank;
        return stations[i].surface - bank > noticeable(stations[i].depth) && stations[i].kind == Kind::open;
    };
    std::size_t endless_to = 0; // A run on a flood plain that had no end would only find the same.
    for (const Run run : runs_where(stations.size(), perched)) {
        if (run.first < endless_to || stations[run.first].kind == Kind::broad ||
            metres(run) < shortest_in_widths * stations[run.first].width) {
            continue;
        }
        const auto spread = spread_from(line, run, ground);
        if (spread && !spread->ends) {
            endless_to = spread->reach.last;
        } else if (spread && is_gentler(spread->reach, stations[run.first].depth, steepest_found)) {
            mark(river, *spread, ground.grid().cell());
        }
    }
    std::vector<bool> spreads;
    spreads.reserve(stations.size());
    for (const Station& station : stations) {
        spreads.push_back(station.kind == Kind::broad);
    }
    return spreads;
}

void embank_leaking_broads(std::span<River> rivers, const Waters& waters) {
    constexpr double same_level = 0.05;
    const Heightmap& ground = waters.bed();
    std::vector<Centreline> lines;
    for (const River& river : rivers) {
        lines.emplace_back(river, Vec2{});
    }
    const double cell = ground.grid().cell();
    parallel_for(rivers.size(), [&](std::size_t i) {
        const std::vector<Run> reaches = reaches_of(rivers[i], Kind::broad);
        const Box spread = lines[i].line().bounds().grown(lines[i].widest_corridor() + 2 * cell);
        std::vector<const Centreline*> near;
        for (const Centreline& other : std::span(lines).first(reaches.empty() ? 0 : lines.size())) {
            if (&other != &lines[i] && other.line().bounds().grown(other.widest_corridor()).overlaps(spread)) {
                near.push_back(&other);
            }
        }
        const auto drained = [&](const FloodedSample& sample) {
            const Vec2 point = ground.grid().local(sample.column, sample.row);
            const double level = lines[i].station(sample.nearest.place).surface;
            if (const Waters::Id still = waters.at(sample.column, sample.row);
                still != Waters::dry && std::abs(waters.body(still).level - level) > same_level) {
                return true;
            }
            return std::ranges::any_of(near, [&](const Centreline* other) {
                return other->line().bounds().grown(other->widest_corridor() + 2 * cell).contains(point) &&
                       std::ranges::any_of(other->covering(point, 2 * cell), [&](std::size_t segment) {
                           return other->river().stations[segment + 1].surface < level - same_level;
                       });
            });
        };
        for (const Run reach : reaches) {
            const Flood flood = flood_round(lines[i], reach, ground,
                                            {.shallowest = film, .limit = &Station::corridor, .ends_at_escape = true});
            if (flood.escape || std::ranges::any_of(flood.samples, drained)) {
                for (std::size_t station = reach.first; station <= reach.last; ++station) {
                    rivers[i].stations[station].kind = Kind::open;
                }
            }
        }
    });
}

} // namespace headwater
