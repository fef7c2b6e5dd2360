#include "headwater/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "carve/sections.hpp"
#include "core/north_first.hpp"
#include "headwater/ground_squares.hpp"
#include "network/automatic.hpp"
#include "network/backwater.hpp"
#include "network/banked_lakes.hpp"
#include "network/details.hpp"
#include "network/lake_gaps.hpp"
#include "network/memory.hpp"
#include "network/outline.hpp"
#include "places/crossings.hpp"
#include "solve/broads.hpp"
#include "solve/channel.hpp"
#include "water/hollows.hpp"

namespace headwater {
namespace {

/// The sketched rivers in the user's order, then the others.
std::vector<River> in_order(std::vector<River> solved, std::span<const Sketch> sketches) {
    std::map<std::string, std::size_t> places;
    for (const Sketch& sketch : sketches) {
        places.emplace(sketch.name, places.size());
    }
    std::vector<River> rivers(sketches.size());
    for (River& river : solved) {
        const auto place = places.find(river.name);
        if (place != places.end()) {
            river.sketch = sketches[place->second].points;
        }
        (place != places.end() ? rivers[place->second] : rivers.emplace_back()) = std::move(river);
    }
    return rivers;
}

std::vector<Lake> lakes_of(const Waters& waters, const std::map<Waters::Id, std::string>& outlets) {
    const std::vector<Waters::Id> ids = waters.lakes();
    std::vector<Lake> lakes(ids.size());
    parallel_for(ids.size(), [&](std::size_t i) {
        lakes[i] = outlined(waters, ids[i]);
        if (const auto outlet = outlets.find(ids[i]); outlet != outlets.end()) {
            lakes[i].outlet = outlet->second;
        }
    });
    return lakes;
}

std::set<std::string> names_given(std::span<const Sketch> sketches, std::span<const Spring> springs) {
    std::set<std::string> names;
    for (const Sketch& sketch : sketches) {
        names.insert(sketch.name);
    }
    for (const Spring& spring : springs) {
        names.insert(spring.name);
    }
    return names;
}

/// Solves the streams again while doing so shows hollows that they cannot drain.
RiverSystem with_streams(Land& land, const Overview& overview, std::vector<Drawn>& drawn, const RiverSystem& sketched,
                         std::vector<Seep>& seeps, const Context& context) {
    constexpr int most_rounds = 3;
    for (int round = 1;; ++round) {
        std::vector<std::string> notices;
        Context held = context;
        held.on_notice = [&](const std::string& text) { notices.push_back(text); };
        seeps.clear();
        RiverSystem system = solve_network(land, overview, drawn, sketched, seeps, held);
        std::vector<River> streams;
        std::ranges::copy_if(system.rivers, std::back_inserter(streams), [&](const River& river) {
            return std::ranges::count(sketched.rivers, river.name, &River::name) == 0;
        });
        embank_leaking_broads(streams, land.waters);
        if (round == most_rounds || !flood_backwaters(land, overview, streams)) {
            std::ranges::for_each(notices, [&](const std::string& text) { context.notice(text); });
            return system;
        }
    }
}

/// The files refer to rivers and lakes by name.
template <typename Named> void refuse_twins(const std::vector<Named>& all) {
    std::set<std::string> names;
    for (const Named& one : all) {
        if (!names.insert(one.name).second) {
            throw InputError(fmt::format(
                "the name '{}' is used twice, perhaps by water that was found automatically. Choose another",
                one.name));
        }
    }
}

/// The ground of the roads that bridge their rivers, or all other kept ground.
KeptGround kept_by(const Places& places, bool bridges, const Grid& grid) {
    Places chosen{.areas = bridges ? std::vector<ProtectedArea>() : places.areas};
    std::ranges::copy_if(places.roads, std::back_inserter(chosen.roads),
                         [&](const Road& road) { return (road.crossing == CrossingKind::bridge) == bridges; });
    return {chosen, {}, grid};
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
    SolveMemory memory;
    return solve(ground, sketches, settings, &memory, context);
}

Solution solve(const Heightmap& ground, std::span<const Sketch> sketches, const SolveSettings& settings,
               SolveMemory* memory, const Context& context) {
    context.progress("Surveying the ground", 0);
    Land land{settings,
              memory->voids ? *memory->voids : Voids(ground),
              Waters(ground),
              kept_by(settings.places, false, ground.grid()),
              kept_by(settings.places, true, ground.grid()),
              memory};
    memory->begin(settings);
    memory->voids = land.voids;
    if (settings.sea_level) {
        land.waters.add_sea(*settings.sea_level);
    }
    add_declared_lakes(land);
    const Overview overview(land);

    RiverSystem system;
    std::vector<Drawn> drawn = solve_sketches(land, overview, sketches, system, context);
    std::vector<Seep> seeps;
    if (settings.network || !settings.springs.empty()) {
        system = with_streams(land, overview, drawn, system, seeps, context);
    }
    context.progress("Finishing the rivers", 0);
    sum_flows(system, land.waters, seeps);

    PartedRivers parted = part_at_lakes(system, land.waters, names_given(sketches, settings.springs));

    const std::vector<std::uint64_t> squares =
        memory->ground_squares ? *memory->ground_squares : ground_squares_of(ground);
    Solution solution{.seed = settings.seed,
                      .origin = ground.grid().origin(),
                      .ground_hash = hash_of_squares(squares, ground.grid()),
                      .ground_squares = squares,
                      .tunnel_cover = settings.tunnel_cover,
                      .sea_level = settings.sea_level,
                      .lakes = lakes_of(land.waters, parted.outlets),
                      .places = settings.places};
    refuse_twins(parted.rivers);
    refuse_twins(solution.lakes);
    solution.rivers = in_order(std::move(parted.rivers), sketches);
    tell_of_mouths(std::span(solution.rivers).first(sketches.size()), context);
    embank_leaking_broads(solution.rivers, land.waters);
    fit_rivers_to_roads(solution.rivers, land);
    add_details(solution.rivers, sketches, land);
    embank_leaking_broads(solution.rivers, land.waters); // A widened pool may cut the sill that held a broad.
    const auto northing = [&](std::size_t i) { return middle_of(solution.rivers[i].stations).at.y; };
    parallel_for_north_first(solution.rivers.size(), northing, [&](std::size_t i) {
        River& river = solution.rivers[i];
        tidy_levels(river.stations);
        fit_corridor(river, ground, {settings.seed, settings.sea_level});
    });
    add_crossings(solution, land, context);
    parallel_for(solution.rivers.size(), [&](std::size_t i) {
        River& river = solution.rivers[i];
        for (Station& station : river.stations) {
            station.at += solution.origin;
        }
        river.spline = decimate(river.stations);
    });
    fit_lakes_to_banks(solution, ground);
    solution.hollows = hollows_of(ground, solution, context);
    memory->ground_squares = squares;
    memory->end();
    return solution;
}

} // namespace headwater
