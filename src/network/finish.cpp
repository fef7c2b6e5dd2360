#include "network/finish.hpp"

#include <utility>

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

} // namespace

std::size_t add_river(RiverSystem& system, Meeting meeting, const Context& context) {
    meeting.line = as_stations(meeting.line, meeting.brief);
    share_levels(meeting, system);
    River river = recalled_river(meeting.line, meeting.brief, context);
    river.mouth = mouth_of(meeting, system);
    river.parent = meeting.parent ? system.rivers[*meeting.parent].name : "";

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

std::size_t add_river_and_delta(RiverSystem& system, Meeting meeting, const Context& context) {
    const Land& land = *meeting.brief.land;
    const std::vector<Sketch> branches = sketch_delta(meeting);
    const std::size_t number = add_river(system, std::move(meeting), context);
    for (const Sketch& branch : branches) {
        const Brief brief = brief_for(branch, land);
        auto way = meet_others(brief, line_for_sketch(brief, context), system);
        if (way && way->parent == number && way->brief.flares && way->lakes.empty()) {
            const Centreline& parent = system.lines[number];
            const double fork = parent.station(parent.line().nearest(branch.points[1]).place).surface;
            if (fork > land.waters.body(way->into).level + 1e-3) {
                add_river(system, std::move(*way), {.cancel = context.cancel});
            }
        }
    }
    return number;
}

} // namespace headwater
