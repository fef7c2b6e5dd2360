#include "bake/gate/scene.hpp"

#include <algorithm>
#include <map>

#include "core/shapes.hpp"

namespace headwater::gate {
namespace {

std::vector<Region> kept_areas_of(const Solution& solution) {
    std::vector<Region> regions;
    for (const ProtectedArea& area : solution.places.areas) {
        std::ranges::transform(area.parts, std::back_inserter(regions),
                               [](const Polygon& part) { return Region(part.outline, part.holes); });
    }
    return regions;
}

std::vector<Strip> kept_roads_of(const Solution& solution) {
    std::vector<Strip> strips;
    for (const Road& road : solution.places.roads) {
        if (!road.planned) {
            strips.push_back({Polyline(road.points), road.width / 2 + drawing_slack});
        }
    }
    return strips;
}

/// The road's line from one abutment to the other.
std::vector<Vec2> spanned_by(const RoadCrossing& crossing, const Polyline& road) {
    const auto along = [&](Vec3 point) { return road.along(road.nearest(point.plan()).place); };
    const auto [from, to] = std::minmax({along(crossing.abutments[0]), along(crossing.abutments[1])});
    return part_between(road, from, to);
}

bool roofed(const River& river, std::size_t segment) {
    return river.stations[segment].kind == Kind::underground && river.stations[segment + 1].kind == Kind::underground;
}

} // namespace

Scene::Scene(const Solution& solution, const std::vector<SpreadWater>& spread)
    : rivers_(rivers_of(solution)), pools_(pools_of(solution, spread)), graded_(graded_in(solution)),
      spans_(spans_of(solution)), kept_areas_(kept_areas_of(solution)), kept_roads_(kept_roads_of(solution)) {}

std::vector<Scene::RiverLine> Scene::rivers_of(const Solution& solution) {
    std::vector<RiverLine> lines;
    std::ranges::transform(solution.rivers, std::back_inserter(lines),
                           [](const River& river) { return RiverLine{Centreline(river, {})}; });
    return lines;
}

std::vector<Scene::Pool> Scene::pools_of(const Solution& solution, const std::vector<SpreadWater>& spread) {
    std::vector<Pool> pools;
    pools.reserve(solution.lakes.size() + spread.size());
    for (const Lake& lake : solution.lakes) {
        pools.push_back({Region(lake.outline, lake.islands), {OpenWater::Of::lake, lake.name, lake.level}, {}});
    }
    for (const SpreadWater& water : spread) {
        if (const auto river = std::ranges::find(solution.rivers, water.river, &River::name);
            river != solution.rivers.end()) {
            pools.push_back({Region(water.shores), {OpenWater::Of::river, river->name}, Centreline(*river, {})});
        } else if (water.river.empty() && solution.sea_level) {
            pools.push_back({Region(water.shores), {OpenWater::Of::sea, "", *solution.sea_level}, {}});
        }
    }
    return pools;
}

std::vector<Scene::Graded> Scene::graded_in(const Solution& solution) {
    std::vector<Graded> graded;
    std::ranges::transform(solution.gradings, std::back_inserter(graded),
                           [](const Grading& grading) { return Graded{Region(grading.footprint, {}), grading.road}; });
    return graded;
}

std::vector<Scene::Span> Scene::spans_of(const Solution& solution) {
    std::multimap<std::string_view, const RoadCrossing*> by_road;
    for (const RoadCrossing& crossing : solution.crossings) {
        if (crossing.kind != CrossingKind::bridge ||
            crossing.deck > crossing.at.z) { // A drowned bridge carries nothing.
            by_road.emplace(crossing.road, &crossing);
        }
    }
    std::vector<Span> spans;
    for (const Road& road : solution.places.roads) {
        const Polyline line(road.points);
        for (auto [entry, end] = by_road.equal_range(road.name); entry != end; ++entry) {
            spans.push_back({{Polyline(spanned_by(*entry->second, line)), road.width / 2 + drawing_slack},
                             !road.planned && entry->second->kind == CrossingKind::bridge});
        }
    }
    return spans;
}

Vicinity::Vicinity(const Scene& scene, const Box& box)
    : pools_(scene.pools_.near(box)), graded_(scene.graded_.near(box)) {
    const Vec2 centre = mix(box.low, box.high, 0.5);
    const double radius = distance(box.low, box.high) / 2;
    for (const Scene::RiverLine* river : scene.rivers_.near(box)) {
        const Centreline& line = river->line;
        Reach reach{&line, line.covering(centre, radius), line.line().comes_within(centre, line.widest() / 2 + radius)};
        std::erase_if(reach.carved, [&](std::size_t segment) { return roofed(line.river(), segment); });
        if (reach.may_be_wet || !reach.carved.empty()) {
            rivers_.push_back(std::move(reach));
        }
    }
    if (!untouched()) {
        spans_ = scene.spans_.near(box);
        kept_areas_ = scene.kept_areas_.near(box.grown(drawing_slack));
        kept_roads_ = scene.kept_roads_.near(box);
    }
}

std::optional<OpenWater> Vicinity::water(Vec2 point) const {
    for (const Scene::Pool* pool : pools_) {
        if (pool->contains(point)) {
            OpenWater water = pool->water;
            if (const std::optional<Centreline>& river = pool->river) {
                water.level = river->station(river->line().nearest(point).place).surface;
            }
            return water;
        }
    }
    for (const Reach& reach : rivers_) {
        if (!reach.may_be_wet) {
            continue;
        }
        const Polyline::Nearest nearest = reach.line->line().nearest(point);
        const Station station = reach.line->station(nearest.place);
        if (nearest.distance < station.width / 2 && station.kind != Kind::underground) {
            return OpenWater{OpenWater::Of::river, reach.line->river().name, station.surface};
        }
    }
    return std::nullopt;
}

bool Vicinity::crossed(Vec2 point) const {
    return std::ranges::any_of(spans_, [&](const Scene::Span* span) { return span->contains(point); });
}

bool Vicinity::kept(Vec2 point, bool a_way) const {
    if (std::ranges::any_of(kept_areas_, [&](const Region* area) { return area->reaches(point, drawing_slack); })) {
        return true;
    }
    if (std::ranges::any_of(
            spans_, [&](const Scene::Span* span) { return span->carries_existing_road && span->contains(point); })) {
        return a_way;
    }
    return std::ranges::any_of(kept_roads_, [&](const Strip* road) { return road->contains(point); });
}

std::optional<Regrading> Vicinity::regrading(Vec2 point, bool a_way) const {
    std::optional<Regrading> found;
    for (const Reach& reach : rivers_) {
        const double inset =
            reach.carved.empty() ? 0 : reach.line->room(point, reach.carved, reach.carved[reach.carved.size() / 2]);
        if (inset > (found ? found->inset : 0)) {
            found = {.name = reach.line->river().name, .inset = inset};
        }
    }
    for (const Scene::Graded* graded : graded_) {
        if (!found && graded->contains(point)) {
            found = {.by_road = true, .name = graded->road};
        }
    }
    return found && !kept(point, a_way) ? found : std::nullopt;
}

} // namespace headwater::gate
