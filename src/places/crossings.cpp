#include "places/crossings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carve/draft.hpp"
#include "places/structures.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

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
                           road.crossing == CrossingKind::ford ? " whose flow would stay under 3 m/s at 0.3 m deep"
                                                               : ", crossed just once and fairly squarely");
    }
    if (!road.planned && crossing.kind == CrossingKind::bridge && crossing.clearance < 0) {
        const double height = crossing.deck - crossing.at.z;
        return fmt::format("its bridge runs between the ground at its abutments, so its deck is {}{:.2f} m {} the "
                           "water. Make the road planned to have it raised",
                           height > 0 ? "only " : "", std::abs(height), height > 0 ? "over" : "under");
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

/// A river that kept ground hides for long is seldom what was meant.
void tell_of_long_culverts(const Solution& solution, const Land& land, const Context& context) {
    constexpr double longest_plain_culvert = 60;
    const auto kept_near = [&](const Station& station) {
        const double reach = station.width + bank_reach(land.grid().cell());
        return land.kept.gap(station.at, reach) < reach;
    };
    for (const River& river : solution.rivers) {
        const std::vector<double> along = distances_along(river);
        for (const Run run : reaches_of(river, Kind::underground)) {
            const auto tunnel = std::span(river.stations).subspan(run.first, run.last - run.first + 1);
            const auto first = std::ranges::find_if(tunnel, kept_near);
            const double metres = along[run.last] - along[run.first];
            if (first != tunnel.end() && metres > longest_plain_culvert + 4 * land.grid().cell()) {
                const Vec2 at = first->at + solution.origin;
                context.notice(fmt::format("river '{}': it is underground for {:.0f} m, and passes {} from ({:.1f}, "
                                           "{:.1f}). To see it, leave it a way through",
                                           river.name, metres, land.kept.nearest_owner(first->at), at.x, at.y));
            }
        }
    }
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
    if (!land.kept.empty()) {
        tell_of_long_culverts(solution, land, context);
    }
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
    std::vector<RoadPlan> plans;
    for (const RoadSurvey& road : roads) {
        context.check_cancel();
        if (road.road->planned) {
            plans.push_back(plan_road(road, heights_along(road, finished), water, land));
        }
    }
    join_roads(plans, ground.grid().cell());
    for (const RoadPlan& plan : plans) {
        record(solution, *plan.road, plan.structures, plan.profile);
        std::ranges::move(gradings_for(*plan.road, plan.structures, plan.profile, finished, ground.grid()),
                          std::back_inserter(solution.gradings));
    }
    tell_of_surprises(solution, context);
}

} // namespace headwater
