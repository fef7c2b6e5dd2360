#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "places/crossings.hpp"
#include "verify/checks.hpp"
#include "verify/sites.hpp"

// The checks on what stands beside the water.
namespace headwater {
namespace {

/// In metres.
constexpr double road_tolerance = 0.15;

/// How far the ground lies outside the heights that a profile has within a sample's reach of one of its points.
double off_profile(const Inspection& inspection, std::span<const Vec3> profile, std::size_t i) {
    const double reach = interpolation_reach(inspection.grid->cell());
    const auto near = [&](std::size_t k) { return distance(profile[k].plan(), profile[i].plan()) <= reach; };
    Run run{i, i};
    while (run.first > 0 && near(run.first)) {
        --run.first;
    }
    while (run.last + 1 < profile.size() && near(run.last)) {
        ++run.last;
    }
    const auto [low, high] = std::ranges::minmax(profile.subspan(run.first, run.last - run.first + 1), {}, &Vec3::z);
    const double ground = inspection.ground->at(profile[i].plan());
    return std::isnan(ground) ? 0 : ground - std::clamp(ground, low.z, high.z);
}

void check_grading(Check& check, const Inspection& inspection, const Grading& grading) {
    std::vector<double> errors(grading.profile.size());
    for (std::size_t i = 0; i < errors.size(); ++i) {
        errors[i] = off_profile(inspection, grading.profile, i);
    }
    check.looked_at += errors.size();
    const auto size = [](double error) { return std::abs(error); };
    const auto worst = std::ranges::max_element(errors, {}, size);
    if (worst != errors.end() && size(*worst) > road_tolerance + inspection.slack) {
        const Vec2 at = grading.profile[static_cast<std::size_t>(worst - errors.begin())].plan();
        check.faults.push_back(fault_at(at - inspection.grid->origin(), inspection, size(*worst), "m",
                                        fmt::format("the ground is {:.2f} m {} the approach of road '{}', which needs "
                                                    "room for its slopes beside water and kept ground",
                                                    size(*worst), *worst > 0 ? "over" : "under", grading.road)));
    }
}

/// It reads the river's own level, which an edit may have raised since the bridge was designed.
void check_bridge(Check& check, const Inspection& inspection, const RoadCrossing& bridge, const Road& road) {
    const Vec2 at = bridge.at.plan() - inspection.grid->origin();
    double level = bridge.at.z;
    for (const Centreline& river : inspection.rivers) {
        if (river.river().name == bridge.water) {
            const auto nearest = river.line().nearest(at);
            const Station station = river.station(nearest.place);
            level = river.beyond_edge(nearest) < 0 && station.kind < Kind::underground ? station.surface : level;
        }
    }
    ++check.looked_at;
    const double clearance = bridge.deck - deck_thickness - level;
    if (clearance < road.clearance - road_tolerance) {
        check.faults.push_back(fault_at(at, inspection, road.clearance - clearance, "m",
                                        fmt::format("the bridge of road '{}' clears the water by {:.2f} m, not {:g} m",
                                                    road.name, clearance, road.clearance)));
    }
}

} // namespace

Check check_roads(const Inspection& inspection) {
    Check check{"roads",
                "The ground follows each planned road's approaches to 15 cm, and its bridges clear the water."};
    const Solution& solution = *inspection.solution;
    for (const Grading& grading : solution.gradings) {
        check_grading(check, inspection, grading);
    }
    for (const RoadCrossing& crossing : solution.crossings) {
        const auto road = std::ranges::find(solution.places.roads, crossing.road, &Road::name);
        if (crossing.kind == CrossingKind::bridge && road != solution.places.roads.end() && road->planned) {
            check_bridge(check, inspection, crossing, *road);
        }
    }
    return check;
}

Check check_kept(const Inspection& inspection, const World& world, const KeptGround& kept,
                 const SparseGrid<std::uint8_t>& changeable) {
    Check check{"protected", "Protected areas and existing roads keep their heights to the bit."};
    const Grid& grid = *inspection.grid;
    const double rounding = inspection.ground != &world.ground ? inspection.slack + 1e-3 : 0;
    std::vector<Vec2> points;
    std::vector<double> changes;
    // Elsewhere, `untouched` finds any change.
    for (const Window tile : changeable.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (changeable.at(column, row) == 0 || !kept.holds(grid.local(column, row))) {
                return;
            }
            ++check.looked_at;
            const float before = world.before.at(column, row);
            const double change = std::abs(inspection.ground->at(column, row) -
                                           (std::isnan(before) ? world.ground.at(column, row) : before));
            if (change > rounding) {
                points.push_back(grid.local(column, row));
                changes.push_back(change);
            }
        });
    }
    for (const auto& site : sites_of(points, 2 * grid.cell())) {
        const std::size_t worst = std::ranges::max(site, {}, [&](std::size_t i) { return changes[i]; });
        check.faults.push_back(fault_at(points[worst], inspection, changes[worst], "m",
                                        fmt::format("{} has changed, by up to {:.2f} m, at {} samples",
                                                    kept.nearest_owner(points[worst]), changes[worst], site.size())));
    }
    return check;
}

void blame_kept_ground(Check& check, const KeptGround& kept, const Grid& grid) {
    const double reach = bank_reach(grid.cell()) + grid.cell();
    for (Fault& fault : check.faults) {
        if (const Vec2 at = fault.at - grid.origin(); kept.gap(at, reach + fault.size) < reach + fault.size) {
            fault.what += fmt::format(". The carve may not change {} there: protect less, or move what passes it",
                                      kept.nearest_owner(at));
        }
    }
}

} // namespace headwater
