#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>
#include <utility>

#include "core/parallel.hpp"
#include "hexes/lattice.hpp"
#include "hexes/routes.hpp"
#include "hexes/upland.hpp"

namespace headwater {
namespace {

/// Metres a metre, between the centres of hexes.
constexpr double least_hex_fall = 0.0002;
/// Cubic metres a second. A fixed river is drawn from its source, even with no rain.
constexpr double least_spring = 0.05;

void mark_sea(HexMap& map) {
    const HexHeights& heights = map.heights;
    std::vector<Hex> pending;
    const auto flood = [&](Hex hex) {
        if (map.flow(hex).water == HexWater::river && map.settings.sea_level &&
            heights.at(hex) < *map.settings.sea_level) {
            map.flows[slot_of(heights, hex)].water = HexWater::sea;
            pending.push_back(hex);
        }
    };
    for_each_hex(heights, [&](Hex hex) {
        map.flows[slot_of(heights, hex)].water = HexWater::river;
        for (int side = 0; side < Hex::sides; ++side) {
            if (!heights.has(hex.beyond(side))) {
                flood(hex);
            }
        }
    });
    while (!pending.empty()) {
        const Hex hex = pending.back();
        pending.pop_back();
        for (int side = 0; side < Hex::sides; ++side) {
            flood(hex.beyond(side));
        }
    }
}

[[noreturn]] void refuse_fixed(const FixedRiver& river, Hex hex, std::string_view why) {
    throw InputError(fmt::format("river '{}': at hex [{}, {}], {}", river.name, hex.q, hex.r, why));
}

/// The side by which a fixed river leaves its hex of this number, which is not its last.
int fixed_side(const HexMap& map, const FixedRiver& river, std::size_t number) {
    const Hex hex = river.hexes[number];
    const Hex next = river.hexes[number + 1];
    if (map.flow(hex).water == HexWater::sea) {
        refuse_fixed(river, hex, "it is in the sea already. End it there; its hexes run from the source");
    }
    for (int side = 0; side < Hex::sides; ++side) {
        if (hex.beyond(side) == next) {
            return side;
        }
    }
    refuse_fixed(river, hex,
                 fmt::format("the next hex, [{}, {}], is no neighbour. List every hex that it passes", next.q, next.r));
}

std::vector<std::uint8_t> forced_exits(const HexMap& map) {
    std::vector<std::uint8_t> exits(map.flows.size(), any_side);
    for (const FixedRiver& river : map.fixed) {
        if (river.hexes.size() < 2) {
            throw InputError(fmt::format("river '{}': it needs two hexes or more", river.name));
        }
        if (std::ranges::count(map.fixed, river.name, &FixedRiver::name) > 1 || river.name.starts_with("river_") ||
            river.name.starts_with("stream_")) {
            throw InputError(fmt::format("river '{}': another river has that name, or may get it. Choose one that is "
                                         "unique, and starts with neither 'river_' nor 'stream_'",
                                         river.name));
        }
        for (std::size_t i = 0; i + 1 < river.hexes.size(); ++i) {
            if (!map.heights.has(river.hexes[i])) {
                refuse_fixed(river, river.hexes[i], "the map has no such hex. Only the last may be off the map");
            }
            const auto side = static_cast<std::uint8_t>(fixed_side(map, river, i));
            std::uint8_t& exit = exits[slot_of(map.heights, river.hexes[i])];
            if (exit != any_side && exit != side) {
                refuse_fixed(river, river.hexes[i],
                             "it leaves by another side than a river before it did. A hex has one exit, so change one");
            }
            exit = side;
        }
    }
    return exits;
}

HexRoutes routes_of(const HexMap& map) {
    HexHeights ground = map.heights;
    for_each_hex(map.heights,
                 [&](Hex hex) { ground.heights[slot_of(ground, hex)] = static_cast<float>(ground_of(map, hex)); });
    HexRoutes routes = route_hexes(ground, forced_exits(map), map.settings.seed);
    for (const FixedRiver& river : map.fixed) {
        if (routes.exits[slot_of(ground, river.hexes.front())] == any_side) {
            refuse_fixed(river, river.hexes.back(),
                         "its water finds no way on but back into itself. Lead it to the sea, the map's edge or open "
                         "land");
        }
    }
    return routes;
}

bool holds_lake(const HexMap& map, const HexRoutes& routes, Hex hex) {
    const double floor = ground_of(map, hex);
    bool lowest = map.flow(hex).water == HexWater::river &&
                  routes.passes[slot_of(map.heights, hex)] - floor >= map.settings.lake_depth;
    for (int side = 0; side < Hex::sides && lowest; ++side) {
        lowest = !(ground_of(map, hex.beyond(side)) < floor);
    }
    return lowest;
}

/// The number of the river that leaves a hex, given its discharge and the rivers that enter. `fixed` is that of the
/// first fixed river that starts there, or 0.
std::uint32_t leaving_river(const HexMap& map, Hex hex, std::uint32_t fixed) {
    const auto carried_on = [&](const HexFlow& flow) {
        if (flow.river > map.fixed.size()) {
            return false;
        }
        const auto passed = std::span(map.fixed[flow.river - 1].hexes);
        return std::ranges::count(passed.first(passed.size() - 1), hex) > 0;
    };
    std::optional<HexFlow> main;
    for (int side = 0; side < Hex::sides; ++side) {
        const HexFlow flow = map.flow(hex.beyond(side));
        if (flow.river != 0 && flow.exit == Hex::opposite(side) &&
            (!main || std::pair(carried_on(flow), flow.discharge) > std::pair(carried_on(*main), main->discharge))) {
            main = flow;
        }
    }
    const auto born_here = static_cast<std::uint32_t>(map.fixed.size() + 1 + slot_of(map.heights, hex));
    if (map.flow(hex).water == HexWater::lake && fixed == 0) {
        return main || makes_stream(map.settings, map.flow(hex).discharge) ? born_here : 0;
    }
    if (main && (fixed == 0 || (carried_on(*main) && map.flow(hex).water != HexWater::lake))) {
        return main->river;
    }
    if (fixed != 0) {
        return fixed;
    }
    return makes_stream(map.settings, map.flow(hex).discharge) ? born_here : 0;
}

void gather_hexes(HexMap& map, const HexRoutes& routes) {
    std::map<Hex, std::uint32_t> sources;
    std::vector<double> entering(map.flows.size());
    for (std::size_t i = 0; i < map.fixed.size(); ++i) {
        sources.emplace(map.fixed[i].hexes.front(), static_cast<std::uint32_t>(i + 1));
        entering[slot_of(map.heights, map.fixed[i].hexes.front())] += std::max(map.fixed[i].discharge, least_spring);
    }
    const double runoff = runoff_of(map.settings, area_of_hex(map.settings.layout.width));
    for (const Hex hex : std::views::reverse(routes.upstream)) {
        const std::size_t slot = slot_of(map.heights, hex);
        HexFlow& flow = map.flows[slot];
        flow.exit = routes.exits[slot];
        if (flow.water == HexWater::sea) {
            continue;
        }
        flow.water = holds_lake(map, routes, hex) ? HexWater::lake : HexWater::river;
        flow.discharge = static_cast<float>(entering[slot] + runoff);
        flow.river = leaving_river(map, hex, sources.contains(hex) ? sources.at(hex) : 0);
        if (const Hex next = hex.beyond(flow.exit); map.heights.has(next)) {
            entering[slot_of(map.heights, next)] += flow.discharge;
        }
    }
}

/// Each river leaves its hex under the lowest upland on its way out.
void sink_exits(HexMap& map, const Context& context) {
    const HexLattice lattice(map);
    const Window range = map.heights.range;
    parallel_for(static_cast<std::size_t>(range.rows), context, "Routing the hexes", [&](std::size_t line) {
        std::vector<Hex> hexes;
        std::vector<Vec2> points;
        for_each_sample(Window{range.column, range.row + static_cast<int>(line), range.columns, 1}, [&](int q, int r) {
            if (map.flow({q, r}).water < HexWater::sea) {
                hexes.push_back({q, r});
                points.insert(points.end(), {map.settings.layout.centre({q, r}), lattice.gate({q, r}).crossing.at});
            }
        });
        const std::vector<Upland> uplands = upland_at(map, points);
        for (std::size_t i = 0; i < hexes.size(); ++i) {
            const auto floor = [&](std::size_t k) { return uplands[k].height - incision_of(uplands[k].hills); };
            map.flows[slot_of(map.heights, hexes[i])].level =
                static_cast<float>(std::min(floor(2 * i), floor(2 * i + 1)));
        }
    });
}

/// From the sources down. A river that meets higher land cuts through it, so the hexes keep their heights.
void cut_through_passes(HexMap& map, const HexRoutes& routes) {
    const double fall = least_hex_fall * map.settings.layout.width;
    for (const Hex hex : std::views::reverse(routes.upstream)) {
        const HexFlow flow = map.flow(hex);
        if (const Hex next = hex.beyond(flow.exit); flow.water < HexWater::sea && map.heights.has(next)) {
            float& level = map.flows[slot_of(map.heights, next)].level;
            level = std::min(level, static_cast<float>(flow.level - fall));
        }
    }
}

/// From the mouths up, since no river can be cut under the sea.
void stand_over_sea(HexMap& map, const HexRoutes& routes, double sea_level) {
    const double fall = least_hex_fall * map.settings.layout.width;
    for (const Hex hex : routes.upstream) {
        HexFlow& flow = map.flows[slot_of(map.heights, hex)];
        const HexFlow next = map.flow(hex.beyond(flow.exit));
        if (flow.water == HexWater::sea || next.water == HexWater::sea) {
            flow.level = static_cast<float>(sea_level);
        } else {
            const double below = next.water == HexWater::none ? sea_level : next.level;
            flow.level = std::max(flow.level, static_cast<float>(below + fall));
        }
    }
}

} // namespace

HexMap solve_hexes(HexHeights heights, const HexSettings& settings, std::vector<FixedRiver> fixed,
                   const Context& context) {
    HexMap map{.settings = settings, .heights = std::move(heights), .fixed = std::move(fixed)};
    map.flows.resize(map.heights.heights.size());
    context.progress("Routing the hexes", 0);
    mark_sea(map);
    const HexRoutes routes = routes_of(map);

    gather_hexes(map, routes);
    sink_exits(map, context);
    cut_through_passes(map, routes);
    if (settings.sea_level) {
        stand_over_sea(map, routes, *settings.sea_level);
    }
    return map;
}

} // namespace headwater
