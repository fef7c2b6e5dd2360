#include "places/crossings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carve/draft.hpp"
#include "places/approaches.hpp"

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
            culverts.push_back({CrossingKind::culvert, span, probe, in.station.surface,
                                &water.channels().rivers()[in.river].river().name,
                                in.station.surface + culvert_cover(in.station.width)});
        }
    }
    return culverts;
}

/// An existing bridge ends where the ground that is kept under its road leaves room for the banks.
std::vector<Structure> existing_structures(const RoadSurvey& road, const OpenWater& water, const Grid& grid,
                                           const Context& context) {
    std::vector<Structure> structures = culverts_under(road, water);
    const double kept = road.road->width / 2 + interpolation_reach(grid.cell());
    if (road.road->crossing == CrossingKind::bridge) {
        const auto in_the_way = [&](std::size_t i) {
            return road.probes[i].wet() ||
                   (road.probes[i].channel && road.probes[i].line_gap < kept + interpolation_reach(grid.cell()));
        };
        for (const Run run : runs_where(road.probes.size(), in_the_way)) {
            Structure& bridge = structures.emplace_back(structure_over(road, CrossingKind::bridge, run));
            bridge.probes = out_to(run, road.probes.size(), [&](std::size_t i) {
                return road.probes[i].line_gap >= (road.probes[i].channel ? kept : 0) + bank_reach(grid.cell());
            });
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

bool is_fordable(const RoadSurvey& road, Run wet) {
    return std::ranges::all_of(std::span(road.probes).subspan(wet.first, wet.last - wet.first + 1),
                               [](const RoadProbe& probe) {
                                   return probe.channel && probe.channel->station.kind == Kind::open &&
                                          probe.channel->station.depth < 1.1 * ford_depth;
                               });
}

/// Its abutments stand back until their embankments stay out of the water.
Structure planned_bridge(const RoadSurvey& road, Run wet, std::span<const double> ground, double cell) {
    Structure bridge = structure_over(road, CrossingKind::bridge, wet);
    double highest = bridge.level;
    for (std::size_t i = wet.first; i <= wet.last; ++i) {
        highest = std::max(highest, road.probes[i].level);
    }
    bridge.least_deck = highest + road.road->clearance + deck_thickness;
    bridge.probes = out_to(wet, ground.size(), [&](std::size_t i) {
        return road.probes[i].gap >= bank_reach(cell) &&
               ground[i] + room_to_grade(road.probes[i].gap, cell) >= bridge.least_deck;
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

/// The structures of a planned road, and its height at each probe.
std::pair<std::vector<Structure>, std::vector<double>> plan_road(const RoadSurvey& road, const OpenWater& water,
                                                                 const Land& land, std::span<const double> ground) {
    const double cell = land.grid().cell();
    std::vector<Structure> structures = culverts_under(road, water);
    for (Structure& culvert : structures) {
        culvert.least_deck = land.kept.holds(road.probes[culvert.middle].at) ? culvert.level : culvert.least_deck;
    }
    for (const Run wet : road.wet_runs()) {
        if (road.road->crossing == CrossingKind::ford && is_fordable(road, wet)) {
            Structure& ford = structures.emplace_back(structure_over(road, CrossingKind::ford, wet));
            ford.probes = out_to(wet, ground.size(), [&](std::size_t i) { return !road.probes[i].wet(); });
        } else {
            structures.push_back(planned_bridge(road, wet, ground, cell));
        }
    }
    put_in_order(structures);
    std::vector<double> profile = road_profile(road, structures, ground);
    constexpr int most_rounds = 20;
    for (int round = 0; round < most_rounds && lengthen_bridges(structures, road, profile, ground, cell); ++round) {
        profile = road_profile(road, structures, ground);
    }
    return {std::move(structures), std::move(profile)};
}

/// A culvert that a bridge passes over is no crossing of its own.
void record(Solution& solution, const RoadSurvey& road, std::span<const Structure> structures,
            std::span<const double> profile) {
    const auto on_road = [&](std::size_t i, double z) {
        return to_millimetres(lifted(road.probes[i].at, z)) + lifted(solution.origin, 0);
    };
    for (const Structure& one : structures) {
        const auto [first, last] = one.probes;
        const bool bridge = one.kind == CrossingKind::bridge;
        const auto passes_over = [&](const Structure& other) {
            return other.kind == CrossingKind::bridge && other.probes.first <= first && last <= other.probes.last;
        };
        // Over NoData a road has no height of its own.
        const auto height = [&](std::size_t i) { return std::isnan(profile[i]) ? one.level : profile[i]; };
        const double span = road.along(last) - road.along(first);
        const double share = span > 0 ? (road.along(one.middle) - road.along(first)) / span : 0;
        const double deck = bridge ? mix(height(first), height(last), share) : height(one.middle);
        const Vec3 sizes = to_millimetres({span, deck, deck - one.level - (bridge ? deck_thickness : 0)});
        if (bridge || std::ranges::none_of(structures, passes_over)) {
            solution.crossings.push_back({.road = road.road->name,
                                          .water = *one.water,
                                          .kind = one.kind,
                                          .at = on_road(one.middle, one.level),
                                          .span = sizes.x,
                                          .deck = sizes.y,
                                          .clearance = sizes.z,
                                          .abutments = {on_road(first, height(first)), on_road(last, height(last))}});
        }
    }
}

/// What a user would want to know of a crossing that is not quite what they had in mind.
std::string surprise_in(const RoadCrossing& crossing, const Road& road) {
    constexpr double widest_plain_culvert = 12;
    if (road.planned && road.crossing && crossing.kind == CrossingKind::bridge && road.crossing != crossing.kind) {
        return fmt::format("it gets a bridge, since a {} needs a plain reach of one river{}", name_of(*road.crossing),
                           road.crossing == CrossingKind::ford ? " that is calm enough to wade" : "");
    }
    if (!road.planned && crossing.kind == CrossingKind::bridge && crossing.clearance < 0) {
        return fmt::format("its bridge is low: the road is {:.2f} m over the water. Pin the river's level lower",
                           crossing.deck - crossing.at.z);
    }
    if (!road.planned && !road.crossing && crossing.span > widest_plain_culvert) {
        return fmt::format(
            "river '{}' passes under it in a culvert {:.0f} m across. If a bridge carries it there, give "
            "it crossing = \"bridge\"",
            crossing.water, crossing.span);
    }
    return {};
}

std::vector<double> heights_along(const RoadSurvey& road, const HeightAt& ground) {
    std::vector<double> heights(road.probes.size());
    std::ranges::transform(road.line.points(), heights.begin(), ground);
    return heights;
}

void tell_of_surprises(const Solution& solution, const Context& context) {
    for (const RoadCrossing& crossing : solution.crossings) {
        const Road& road = *std::ranges::find(solution.places.roads, crossing.road, &Road::name);
        if (const std::string text = surprise_in(crossing, road); !text.empty()) {
            context.notice(
                fmt::format("road '{}', at ({:.1f}, {:.1f}): {}", road.name, crossing.at.x, crossing.at.y, text));
        }
    }
}

} // namespace

void add_crossings(Solution& solution, const Land& land, const Context& context) {
    if (solution.places.roads.empty()) {
        return;
    }
    const Heightmap& ground = land.waters.bed();
    const OpenWater water(solution.rivers, land.waters);
    const std::vector<RoadSurvey> roads = water.survey(solution.places.roads);
    SparseGrid<std::uint8_t> beside_planned(ground.window(), 0);
    for (const RoadSurvey& road : roads) {
        if (!road.road->planned) {
            record(solution, road, existing_structures(road, water, ground.grid(), context),
                   heights_along(road, [&](Vec2 point) { return ground.at_local(point); }));
            continue;
        }
        constexpr double slopes = 15;
        for (const RoadProbe& probe : road.probes) {
            beside_planned.reserve(ground.grid().samples_in(
                Box::around(probe.at, road.road->width + slopes).grown(2 * ground.grid().cell())));
        }
    }
    const KeptGround kept(solution.places, solution.crossings, ground.grid());
    const Draft carved = shape_part(water.channels().rivers(), ground, {solution.seed, solution.sea_level}, kept,
                                    [&](Window tile) { return beside_planned.touches(tile); });
    const HeightAt finished = [&](Vec2 point) { return carved.at_local(point); };
    for (const RoadSurvey& road : roads) {
        context.check_cancel();
        if (road.road->planned) {
            const auto [structures, profile] = plan_road(road, water, land, heights_along(road, finished));
            record(solution, road, structures, profile);
            std::ranges::move(gradings_for(road, structures, profile, finished, ground.grid()),
                              std::back_inserter(solution.gradings));
        }
    }
    tell_of_surprises(solution, context);
}

} // namespace headwater
