#include "headwater/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "carve/sections.hpp"
#include "core/parallel.hpp"
#include "network/automatic.hpp"
#include "network/outline.hpp"
#include "solve/broads.hpp"

namespace headwater {
namespace {

/// The sketched rivers in the user's order, then the others.
std::vector<River> in_order(RiverSystem system, std::span<const Sketch> sketches) {
    std::map<std::string, std::size_t> places;
    for (const Sketch& sketch : sketches) {
        places.emplace(sketch.name, places.size());
    }
    std::vector<River> rivers(sketches.size());
    for (River& river : system.rivers) {
        const auto place = places.find(river.name);
        if (place != places.end()) {
            river.sketch = sketches[place->second].points;
        }
        (place != places.end() ? rivers[place->second] : rivers.emplace_back()) = std::move(river);
    }
    return rivers;
}

std::vector<Lake> lakes_of(const Waters& waters, const RiverSystem& system) {
    const std::vector<Waters::Id> ids = waters.lakes();
    std::vector<Lake> lakes(ids.size());
    parallel_for(ids.size(), [&](std::size_t i) {
        lakes[i] = outlined(waters, ids[i]);
        if (const auto outlet = system.outlets.find(ids[i]); outlet != system.outlets.end()) {
            lakes[i].outlet = system.rivers[outlet->second.course].name;
        }
    });
    return lakes;
}

void tell_of_mouths(std::span<const River> sketched, const Context& context) {
    for (const River& river : sketched) {
        if (river.mouth.into == Mouth::Into::river || river.mouth.into == Mouth::Into::lake) {
            context.notice(fmt::format("river '{}': ends in {} '{}', after {:.0f} m", river.name,
                                       river.mouth.into == Mouth::Into::river ? "river" : "lake", river.mouth.name,
                                       distances_along(river).back()));
        }
    }
}

} // namespace

Solution solve(const Heightmap& ground, std::span<const Sketch> sketches, const SolveSettings& settings,
               const Context& context) {
    Land land(ground, settings);
    if (settings.sea_level) {
        land.waters.add_sea(*settings.sea_level);
    }
    add_declared_lakes(land);
    const Overview overview(land);

    RiverSystem system;
    std::vector<Drawn> drawn = solve_sketches(land, overview, sketches, system, context);
    std::vector<Seep> seeps;
    if (settings.network || !settings.springs.empty()) {
        system = solve_network(land, overview, drawn, system, seeps, context);
    }
    sum_flows(system, land.waters, seeps);

    Solution solution{.seed = settings.seed,
                      .origin = ground.grid().origin(),
                      .ground_hash = hash_of(ground),
                      .tunnel_cover = settings.tunnel_cover,
                      .sea_level = settings.sea_level,
                      .lakes = lakes_of(land.waters, system)};
    solution.rivers = in_order(std::move(system), sketches);
    tell_of_mouths(std::span(solution.rivers).first(sketches.size()), context);
    embank_leaking_broads(solution.rivers, ground);
    parallel_for(solution.rivers.size(), [&](std::size_t i) {
        River& river = solution.rivers[i];
        fit_corridor(river, ground, {settings.seed, settings.sea_level});
        for (Station& station : river.stations) {
            station.at += solution.origin;
        }
        river.spline = decimate(river.stations);
    });
    return solution;
}

} // namespace headwater
