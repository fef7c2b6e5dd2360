#include "network/finish.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "network/clashes.hpp"
#include "network/delta.hpp"
#include "network/memory.hpp"
#include "network/shared_levels.hpp"
#include "solve/river.hpp"

namespace headwater {
namespace {

Mouth mouth_of(const Meeting& meeting, const RiverSystem& system) {
    const Land& land = *meeting.brief.land;
    if (meeting.trunk) {
        return {Mouth::Into::river, system.rivers[*meeting.trunk].name};
    }
    if (meeting.into != Waters::dry) {
        const Body& body = land.waters.body(meeting.into);
        return {body.sea ? Mouth::Into::sea : Mouth::Into::lake, body.name};
    }
    const Vec2 end = meeting.line.back().at;
    return {land.voids.nearest(end, 1.5 * land.grid().cell()) ? Mouth::Into::edge : Mouth::Into::end, {}};
}

/// A river that is solved, but not yet part of the system.
struct Candidate {
    Candidate(Meeting met, const RiverSystem& system, const Context& context) : meeting(std::move(met)) {
        meeting.line = as_stations(meeting.line, meeting.brief);
        share_levels(meeting, system);
        river = recalled_river(
            meeting.line, meeting.brief,
            {.on_notice = [this](const std::string& text) { notices.push_back(text); }, .cancel = context.cancel});
        river.mouth = mouth_of(meeting, system);
        river.parent = meeting.parent ? system.rivers[*meeting.parent].name : "";
        clashes = clashes_of(river, system.lines, meeting.brief.cell);
    }

    Meeting meeting;
    std::vector<std::string> notices;
    River river;
    Clashes clashes;
};

/// The other ways in, the most natural first.
std::vector<Aim> other_aims(std::size_t trunk, std::set<std::size_t> in_the_way) {
    std::vector<Aim> aims;
    in_the_way.erase(trunk);
    for (const std::size_t nodes_sooner : {0, 4, 10}) {
        for (const double slant : {usual_slant, 0.6, 0.0, -0.6}) {
            if (nodes_sooner > 0 || slant != usual_slant) {
                aims.push_back({trunk, slant, nodes_sooner});
            }
            std::ranges::transform(in_the_way, std::back_inserter(aims),
                                   [&](std::size_t other) { return Aim{other, slant, nodes_sooner}; });
        }
    }
    return aims;
}

/// Where the usual junction clashes, the first that does not, or else the one that does least.
Candidate soundest(const Meeting& meeting, const RiverSystem& system, const Context& context) {
    Candidate best(meeting, system, context);
    for (const Aim aim : meeting.trunk ? other_aims(*meeting.trunk, best.clashes.rivers) : std::vector<Aim>()) {
        if (!best.clashes.any()) {
            break;
        }
        try {
            if (std::optional<Meeting> other = aimed(meeting, aim, system)) {
                if (Candidate tried(std::move(*other), system, context); tried.clashes.fewer_than(best.clashes)) {
                    best = std::move(tried);
                }
            }
        } catch (const InputError&) {
            continue; // That way it would have to climb.
        }
    }
    return best;
}

} // namespace

std::size_t add_river(RiverSystem& system, const Meeting& asked, const Context& context) {
    auto [meeting, notices, river, clashes] = soundest(asked, system, context);
    if (clashes.spills > 0 && !meeting.brief.drawn) {
        throw InputError(meeting.brief.about("it has no room for a bank between it and another river"));
    }
    std::ranges::for_each(notices, [&](const std::string& text) { context.notice(text); });

    const std::size_t number = system.rivers.size();
    const Waters& waters = meeting.brief.land->waters;
    for (const Waters::Id lake : meeting.lakes) {
        for (const std::size_t i : meeting.brief.lake_stations) {
            if (waters.at(river.stations[i].at) == lake) {
                system.outlets[lake] = {number, i};
            }
        }
    }
    system.lines.emplace_back(system.rivers.emplace_back(std::move(river)), Vec2{});
    return number;
}

void rehearse_river(const RiverSystem& system, const Meeting& asked, const Context& context) {
    soundest(asked, system, context);
}

std::size_t add_river_and_delta(RiverSystem& system, Meeting meeting, const Context& context) {
    const Land& land = *meeting.brief.land;
    const std::vector<Sketch> branches = sketch_delta(meeting);
    const std::size_t number = add_river(system, meeting, context);
    for (const Sketch& branch : branches) {
        const Brief brief = brief_for(branch, land);
        auto way = meet_others(brief, line_for_sketch(brief, context), system);
        if (way && way->parent == number && way->brief.flares && way->lakes.empty()) {
            const Centreline& parent = system.lines[number];
            const double fork = parent.station(parent.line().nearest(branch.points[1]).place).surface;
            if (fork > land.waters.body(way->into).level + 1e-3) {
                add_river(system, *way, {.cancel = context.cancel});
            }
        }
    }
    return number;
}

} // namespace headwater
