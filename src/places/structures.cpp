#include "places/structures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "places/crossings.hpp"

namespace headwater {
namespace {

/// Lengthens a run at each end until it reaches a probe that `stands`, or the road's end.
template <typename Stands> Run out_to(Run run, std::size_t count, const Stands& stands) {
    while (run.first > 0 && !stands(run.first)) {
        --run.first;
    }
    while (run.last + 1 < count && !stands(run.last)) {
        ++run.last;
    }
    return run;
}

Structure structure_over(const RoadSurvey& road, CrossingKind kind, Run wet) {
    const std::size_t middle = road.midstream(wet);
    return {kind, wet, middle, road.probes[middle].level, road.probes[middle].water};
}

/// In the road's order. Bridges that meet become one.
void put_in_order(std::vector<Structure>& structures) {
    std::ranges::stable_sort(structures, {}, [](const Structure& one) { return one.probes.first; });
    std::vector<Structure> joined;
    for (const Structure& next : structures) {
        const auto before = std::ranges::find(joined.rbegin(), joined.rend(), CrossingKind::bridge, &Structure::kind);
        if (next.kind == CrossingKind::bridge && before != joined.rend() && next.probes.first <= before->probes.last) {
            before->probes.last = std::max(before->probes.last, next.probes.last);
            before->least_deck = std::max(before->least_deck, next.least_deck);
        } else {
            joined.push_back(next);
        }
    }
    structures = std::move(joined);
}

std::vector<Structure> culverts_under(const RoadSurvey& road, const OpenWater& water) {
    std::vector<Structure> culverts;
    for (const auto& [probe, in] : water.intersections(road)) {
        if (in.station.kind == Kind::underground) {
            const Run span = out_to({probe, probe}, road.probes.size(), [&, river = in.river](std::size_t i) {
                return water.channels().locate(road.probes[i].at, river).beyond >= 0;
            });
            Structure& culvert = culverts.emplace_back(Structure{CrossingKind::culvert, span, probe, in.station.surface,
                                                                 &water.channels().rivers()[in.river].river().name});
            for (std::size_t i = span.first; i <= span.last; ++i) {
                culvert.roof.push_back(water.channels().locate(road.probes[i].at, in.river).station.surface +
                                       culvert_cover(in.station.width));
            }
        }
    }
    return culverts;
}

bool is_fordable(const RoadSurvey& road, Run wet) {
    return std::ranges::all_of(std::span(road.probes).subspan(wet.first, wet.last - wet.first + 1),
                               [](const RoadProbe& probe) {
                                   return probe.channel && probe.channel->station.kind == Kind::open &&
                                          probe.channel->station.depth < 1.1 * ford_depth;
                               });
}

/// Its abutments stand back until their embankments stay out of the water.
Structure planned_bridge(const RoadSurvey& road, Run wet, std::span<const double> ground, const OpenWater& water,
                         double cell) {
    Structure bridge = structure_over(road, CrossingKind::bridge, wet);
    double highest = bridge.level;
    for (std::size_t i = wet.first; i <= wet.last; ++i) {
        highest = std::max(highest, road.probes[i].level);
    }
    bridge.least_deck = highest + road.road->clearance + deck_thickness;
    bridge.probes = out_to(wet, ground.size(), [&](std::size_t i) {
        const double gap = std::min(road.probes[i].gap, water.gap_to_daylight(road.probes[i].at));
        return gap >= bank_reach(cell) && ground[i] + room_to_grade(gap, cell) >= bridge.least_deck;
    });
    return bridge;
}

/// Carries the road on where an embankment would spill into a channel beside it. Returns whether it found any.
bool lengthen_bridges(std::vector<Structure>& structures, const RoadSurvey& road, std::span<const double> profile,
                      std::span<const double> ground, double cell) {
    const auto spills = [&](std::size_t i) {
        return profile[i] - ground[i] > std::max(0.0, room_to_grade(road.probes[i].line_gap, cell)) + 0.02;
    };
    bool found = false;
    for (const Run run : runs_where(ground.size(), spills)) {
        const auto holds = [&](const Structure& one) {
            const std::size_t abutment = one.kind == CrossingKind::bridge ? 1 : 0;
            return (run.first == 0 || one.probes.first + abutment <= run.first) &&
                   (run.last + 1 == ground.size() || run.last + abutment <= one.probes.last) &&
                   one.probes.first <= run.first && run.last <= one.probes.last;
        };
        if (std::ranges::none_of(structures, holds)) {
            Structure& bridge = structures.emplace_back(structure_over(road, CrossingKind::bridge, run));
            bridge.probes = out_to(run, ground.size(), [&](std::size_t i) { return !spills(i); });
            bridge.least_deck = bridge.level + road.road->clearance + deck_thickness;
            found = true;
        }
    }
    put_in_order(structures);
    return found;
}

void fit_profile(RoadPlan& plan, std::span<const double> junctions, double cell) {
    constexpr int most_rounds = 20;
    for (int round = 0; round < most_rounds; ++round) {
        plan.profile = road_profile(*plan.road, plan.structures, plan.ground, junctions);
        if (round + 1 < most_rounds &&
            !lengthen_bridges(plan.structures, *plan.road, plan.profile, plan.ground, cell)) {
            break;
        }
    }
}

/// Notes the heights of another road's embankment where this road meets it lower down.
void meet_embankment(std::vector<double>& junctions, const RoadPlan& plan, const RoadPlan& other, double cell) {
    const RoadSurvey& road = *plan.road;
    const double reach = other.road->road->width / 2 + cell;
    if (!other.road->line.bounds().grown(reach).overlaps(road.line.bounds())) {
        return;
    }
    const std::vector<bool> carried = carried_segments(*other.road, other.structures);
    const auto nearest = [&](std::size_t i) { return other.road->line.nearest(road.probes[i].at); };
    const auto height = [&](Place at) { return mix(other.profile[at.segment], other.profile[at.segment + 1], at.t); };
    const auto on_other = [&](std::size_t i) { return other.road->line.comes_within(road.probes[i].at, reach); };
    for (const Run run : runs_where(junctions.size(), on_other)) {
        std::size_t closest = run.first;
        for (std::size_t i = run.first; i <= run.last; ++i) {
            closest = nearest(i).distance < nearest(closest).distance ? i : closest;
        }
        const Place meeting = nearest(closest).place;
        constexpr double least_step = 0.1;
        const double own = std::max(plan.profile[closest], other.ground[meeting.segment]);
        for (std::size_t i = run.first;
             !carried[meeting.segment] && height(meeting) > own + least_step && i <= run.last; ++i) {
            junctions[i] = std::fmax(junctions[i], height(nearest(i).place));
        }
    }
}

} // namespace

std::vector<Structure> existing_structures(const RoadSurvey& road, const OpenWater& water, const Grid& grid,
                                           const Context& context) {
    std::vector<Structure> structures = culverts_under(road, water);
    // A bridge ends where the ground that is kept under its road leaves room for the banks.
    const double kept = road.road->width / 2 + interpolation_reach(grid.cell());
    if (road.road->crossing == CrossingKind::bridge) {
        const auto clear_by = [&](std::size_t i, double metres) {
            return !road.probes[i].wet() && water.gap_to_daylight(road.probes[i].at) >= kept + metres;
        };
        const auto in_the_way = [&](std::size_t i) { return !clear_by(i, interpolation_reach(grid.cell())); };
        for (const Run run : runs_where(road.probes.size(), in_the_way)) {
            Structure bridge = structure_over(road, CrossingKind::bridge, run);
            if (bridge.water == nullptr) { // It is beside a tunnel's mouth.
                const InChannel in =
                    water.channels().near(road.probes[bridge.middle].at, kept + bank_reach(grid.cell())).at(0);
                bridge.level = in.station.surface;
                bridge.water = &water.channels().rivers()[in.river].river().name;
            }
            bridge.probes =
                out_to(run, road.probes.size(), [&](std::size_t i) { return clear_by(i, bank_reach(grid.cell())); });
            structures.push_back(bridge);
        }
    } else {
        for (const Run run : road.wet_runs()) {
            if (const std::size_t middle = road.midstream(run); !road.probes[middle].channel) {
                context.notice(road.about(middle, grid.origin(),
                                          fmt::format("it lies under still water for {:.0f} m. If a bridge carries it "
                                                      "there, give it crossing = \"bridge\"",
                                                      road.along(run.last) - road.along(run.first))));
            }
        }
    }
    put_in_order(structures);
    return structures;
}

RoadPlan plan_road(const RoadSurvey& road, std::vector<double> ground, const OpenWater& water, const Land& land) {
    const double cell = land.grid().cell();
    RoadPlan plan{.road = &road, .ground = std::move(ground), .structures = culverts_under(road, water)};
    for (Structure& culvert : plan.structures) {
        if (land.kept.holds(road.probes[culvert.middle].at)) {
            culvert.roof.clear();
        }
    }
    for (const Run wet : road.wet_runs()) {
        if (road.road->crossing == CrossingKind::ford && is_fordable(road, wet)) {
            Structure& ford = plan.structures.emplace_back(structure_over(road, CrossingKind::ford, wet));
            ford.probes = out_to(wet, road.probes.size(), [&](std::size_t i) { return !road.probes[i].wet(); });
        } else {
            plan.structures.push_back(planned_bridge(road, wet, plan.ground, water, cell));
        }
    }
    put_in_order(plan.structures);
    fit_profile(plan, {}, cell);
    return plan;
}

void join_roads(std::span<RoadPlan> plans, double cell) {
    std::vector<std::vector<double>> junctions;
    for (const RoadPlan& plan : plans) {
        junctions.emplace_back(plan.profile.size(), std::numeric_limits<double>::quiet_NaN());
        for (const RoadPlan& other : plans) {
            if (&other != &plan && !other.structures.empty()) {
                meet_embankment(junctions.back(), plan, other, cell);
            }
        }
    }
    for (std::size_t i = 0; i < plans.size(); ++i) {
        fit_profile(plans[i], junctions[i], cell);
    }
}

} // namespace headwater
