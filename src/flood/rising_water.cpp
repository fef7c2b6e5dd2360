#include "flood/rising_water.hpp"

#include <algorithm>

#include "core/maths.hpp"
#include "core/parallel.hpp"
#include "water/channels.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

constexpr std::string_view finding_water = "Finding the water";
/// In cells: how far outside a channel `water_levels` gives its level.
constexpr double channel_fringe = 1.5;

// A rise fades over this many widths above a mouth, and at least this many metres. A metre of height counts as 20.
constexpr double estuary_widths = 20;
constexpr double shortest_estuary = 200;
constexpr double estuary_steepness = 20;

bool is_on_a_river(const Lake& lake, const Solution& solution) {
    const LakeShape shape(lake, {});
    return std::ranges::any_of(solution.rivers, [&](const River& river) {
        return river.name == lake.outlet || river.mouth == Mouth{Mouth::Into::lake, lake.name} ||
               std::ranges::any_of(river.stations, [&](const Station& station) {
                   return std::abs(station.surface - lake.level) < 0.05 && shape.near(station.at, station.width);
               });
    });
}

/// The gentler of the slopes above and below a place, so that a fall does not tilt the reaches beside it.
double fall_a_metre(const Centreline& river, double along, double span) {
    const Polyline& line = river.line();
    span = std::min(span, line.length());
    const auto from = [&](double start) {
        start = std::clamp(start, 0.0, line.length() - span);
        return (river.station(line.place_at(start)).surface - river.station(line.place_at(start + span)).surface) /
               span;
    };
    return span > 0 ? std::min(from(along - span), from(along)) : 0;
}

void tilt_along_river(Gauge& gauge, const Channels& channels, double cell) {
    const std::vector<InChannel> near = channels.near(gauge.at, channel_fringe * cell);
    if (near.empty()) {
        return;
    }
    const InChannel& in = *std::ranges::min_element(near, {}, &InChannel::beyond);
    const Centreline& river = channels.rivers()[in.river];
    const double span = 4 * in.station.width + 4 * cell;
    gauge.gradient = left_of(river.left(in.place)) * fall_a_metre(river, in.along, span);
    gauge.lowest = std::min(gauge.level, river.river().stations.back().surface);
    gauge.highest = std::max(gauge.level, river.river().stations.front().surface);
}

} // namespace

std::array<int, 2> sample_nearest(const Grid& grid, Vec2 point) {
    const Vec2 index = grid.index(point - grid.origin());
    const auto whole = [](double value, int count) {
        return static_cast<int>(std::fmin(std::fmax(std::round(value), -1), count));
    };
    return {whole(index.x, grid.columns), whole(index.y, grid.rows)};
}

RiseShares::RiseShares(const Solution& solution) {
    for (const River& river : solution.rivers) {
        if (river.mouth.into == Mouth::Into::sea) {
            const Station& last = river.stations.back();
            estuaries_.push_back({lifted(last.at - solution.origin, last.surface),
                                  std::max(shortest_estuary, estuary_widths * last.width)});
        }
    }
}

double RiseShares::at(Vec3 point) const {
    double share = 1;
    for (const auto& [mouth, reach] : estuaries_) {
        Vec3 gap = point - mouth;
        gap.z *= estuary_steepness;
        if (dot(gap, gap) < square(reach)) {
            share = std::min(share, smoothstep(0, reach, length(gap)));
        }
    }
    return share;
}

FirstFlood own_water(const World& world, const Context& context) {
    const Grid& grid = world.ground.grid();
    const Solution& solution = world.solution;
    const SparseHeights levels = water_levels(world.ground, solution);
    const SparseHeights blank(grid.whole());
    FirstFlood own{.rise = blank, .reference = blank, .share = blank, .standing = blank};
    const auto is_wet = [&](int column, int row) { return world.ground.at(column, row) < levels.at(column, row); };

    SparseGrid<std::uint8_t> in_lake(grid.whole(), 0);
    for (const Lake& lake : solution.lakes) {
        const bool rises = is_on_a_river(lake, solution);
        // The water reaches a sample past the outline where the ground is low enough.
        for_each_lake_sample(lake, grid, [&](int column, int row) {
            for_each_sample(Window{column, row, 1, 1}.grown(1), [&](int c, int r) {
                if (is_wet(c, r) && levels.at(c, r) == static_cast<float>(lake.level)) {
                    in_lake(c, r) = 1;
                    if (!rises) {
                        own.standing(c, r) = levels.at(c, r);
                    }
                }
            });
        });
    }

    const std::vector<Centreline> rivers = centrelines_of(solution);
    const Channels channels(rivers, channel_fringe * grid.cell());
    const RiseShares shares(solution);
    const float sea = solution.sea_level ? static_cast<float>(*solution.sea_level) : no_data;
    const std::vector<Window> tiles = levels.tiles();
    parallel_for(tiles.size(), context, finding_water, [&](std::size_t i) {
        for_each_sample(tiles[i], [&](int column, int row) {
            if (!is_wet(column, row) || !std::isnan(own.standing.at(column, row))) {
                return;
            }
            const Vec2 point = grid.local(column, row);
            const float level = levels.at(column, row);
            const bool is_sea = level == sea && in_lake.at(column, row) == 0 &&
                                channels.near(point, channel_fringe * grid.cell()).empty();
            own.rise(column, row) = 0;
            own.reference(column, row) = level;
            own.share(column, row) = is_sea ? 0 : static_cast<float>(shares.at(lifted(point, level)));
        });
    });
    return own;
}

std::vector<Gauge> gauges_of(const World& world, const FirstFlood& own, const Context& context) {
    const Grid& grid = world.ground.grid();
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    const Channels channels(rivers, channel_fringe * grid.cell());
    const std::vector<Window> tiles = own.rise.tiles();
    std::vector<std::vector<Gauge>> by_tile(tiles.size());
    parallel_for(tiles.size(), context, finding_water, [&](std::size_t i) {
        for_each_sample(tiles[i], [&](int column, int row) {
            const auto is_land = [&](std::array<int, 2> step) {
                return own.rise.at(column + step[0], row + step[1]) != 0 &&
                       !std::isnan(world.ground.at(column + step[0], row + step[1]));
            };
            if (own.rise.at(column, row) == 0 && std::ranges::any_of(flood_steps, is_land)) {
                const double level = own.reference.at(column, row);
                by_tile[i].push_back({grid.local(column, row), level, own.share.at(column, row), {}, level, level});
                tilt_along_river(by_tile[i].back(), channels, grid.cell());
            }
        });
    });
    std::vector<Gauge> gauges;
    for (const std::vector<Gauge>& some : by_tile) {
        gauges.insert(gauges.end(), some.begin(), some.end());
    }
    return gauges;
}

} // namespace headwater
