#include "places/approaches.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "carve/grade.hpp"
#include "core/maths.hpp"
#include "core/series.hpp"
#include "core/shapes.hpp"
#include "places/crossings.hpp"

namespace headwater {
namespace {

// In metres.
constexpr double crest_length = 12;
constexpr double land_radius = 15;
constexpr double least_grading = 0.02;

/// Runs an embankment (`sign` 1) or a cutting (-1) from a probe, one way along the road, until it meets the ground.
void run_ramp(std::vector<double>& profile, const RoadSurvey& road, std::span<const double> land_slopes,
              std::size_t start, bool forward, double sign) {
    const double grade = road.road->max_grade;
    for (std::size_t i = start; forward ? i + 1 < profile.size() : i > 0; i = forward ? i + 1 : i - 1) {
        const std::size_t next = forward ? i + 1 : i - 1;
        // Where the land itself falls away more steeply than the road may, the ramp still has to meet it.
        const double away = sign * (forward ? land_slopes[next] : -land_slopes[next]);
        const double steepest = away > grade / 2 ? away + grade / 2 : grade;
        const double eased =
            sign > 0 ? std::min(1.0, std::abs(road.along(next) - road.along(start)) / crest_length) : 1;
        const double height = profile[i] - sign * eased * steepest * std::abs(road.along(next) - road.along(i));
        if (!(sign * (height - profile[next]) > 0)) {
            return;
        }
        profile[next] = height;
    }
}

/// A deck is straight, and no steeper than the road may be.
void lay_deck(std::vector<double>& profile, const RoadSurvey& road, const Structure& bridge) {
    const auto [first, last] = bridge.probes;
    const double span = road.along(last) - road.along(first);
    const double least =
        std::fmax(bridge.least_deck, std::fmax(profile[first], profile[last]) - road.road->max_grade * span);
    const double start = std::fmax(profile[first], least);
    const double end = std::fmax(profile[last], least);
    for (std::size_t i = first; i <= last; ++i) {
        profile[i] = mix(start, end, span > 0 ? (road.along(i) - road.along(first)) / span : 0);
    }
}

void lay_structure(std::vector<double>& profile, const RoadSurvey& road, const Structure& structure) {
    if (structure.kind == CrossingKind::bridge) {
        lay_deck(profile, road, structure);
        return;
    }
    for (std::size_t i = structure.probes.first; i <= structure.probes.last; ++i) {
        const RoadProbe& probe = road.probes[i];
        if (structure.kind == CrossingKind::culvert) {
            profile[i] =
                structure.roof.empty() ? profile[i] : std::fmax(profile[i], structure.roof[i - structure.probes.first]);
        } else if (probe.line_gap < 0) {
            profile[i] = std::fmax(profile[i], probe.level - ford_depth);
        } else {
            profile[i] = std::fmin(profile[i], probe.level + road.road->max_grade * probe.line_gap);
        }
    }
}

/// Holds the foot of every slope, with a margin.
Ring footprint_of(const Grading& grading, const HeightAt& ground, double cell) {
    constexpr int directions = 16;
    const double top = graded_half_width(grading, cell);
    std::vector<Vec2> feet;
    double height = 0; // Over the ground, or at the last point that had any.
    for (const Vec3 point : grading.profile) {
        const double own = std::abs(point.z - ground(point.plan()));
        height = std::isnan(own) ? height : own;
        // On a hillside as steep as the slope itself, the two would never meet.
        const double farthest = 3 * grading.side_slope * (height + 1);
        for (int i = 0; i < directions; ++i) {
            const double turns = static_cast<double>(i) / directions;
            const Vec2 outward{sine_of_turns(turns + 0.25), sine_of_turns(turns)};
            const auto in_the_air = [&](double reach) {
                const double gap = std::abs(point.z - ground(point.plan() + outward * (top + reach)));
                return (std::isnan(gap) ? height : gap) > reach / grading.side_slope;
            };
            double reach = 0;
            while (reach < farthest && in_the_air(reach)) {
                reach += cell / 2;
            }
            feet.push_back(point.plan() + outward * (1.1 * (top + reach) + 2 * cell));
        }
    }
    return convex_hull(std::move(feet));
}

} // namespace

Vec3 to_millimetres(Vec3 point) {
    return {std::round(point.x * 1000) / 1000, std::round(point.y * 1000) / 1000, std::round(point.z * 1000) / 1000};
}

std::vector<bool> carried_segments(const RoadSurvey& road, std::span<const Structure> structures) {
    std::vector<bool> carried(road.probes.size() - 1);
    for (const Structure& structure : structures) {
        for (std::size_t i = structure.probes.first;
             structure.kind == CrossingKind::bridge && i < structure.probes.last; ++i) {
            carried[i] = true;
        }
    }
    return carried;
}

std::vector<double> road_profile(const RoadSurvey& road, std::span<const Structure> structures,
                                 std::span<const double> ground, std::span<const double> junctions) {
    const std::vector<double> slopes =
        downward_slopes(ground, road.line.along(), std::vector(ground.size(), land_radius));
    std::vector<double> profile(ground.begin(), ground.end());
    for (const Run run : runs_where(junctions.size(), [&](std::size_t i) { return !std::isnan(junctions[i]); })) {
        for (std::size_t i = run.first; i <= run.last; ++i) {
            profile[i] = std::max(profile[i], junctions[i]);
        }
        run_ramp(profile, road, slopes, run.first, false, 1);
        run_ramp(profile, road, slopes, run.last, true, 1);
    }
    // A ramp may lift the end of the next bridge, whose own ramps then start higher. Fords are cut first.
    for (int round = 0; round < 2; ++round) {
        for (const Structure& structure : structures) {
            const bool ford = structure.kind == CrossingKind::ford;
            if (!ford || round == 0) {
                lay_structure(profile, road, structure);
                run_ramp(profile, road, slopes, structure.probes.first, false, ford ? -1 : 1);
                run_ramp(profile, road, slopes, structure.probes.last, true, ford ? -1 : 1);
            }
        }
    }
    return profile;
}

std::vector<Grading> gradings_for(const RoadSurvey& road, std::span<const Structure> structures,
                                  std::span<const double> profile, const HeightAt& ground, const Grid& grid) {
    const std::vector<bool> carried = carried_segments(road, structures);
    const auto moved = [&](std::size_t i) { return std::abs(profile[i] - ground(road.probes[i].at)) > least_grading; };
    // Its last segment lies on the ground, so that it ends at the land's own grade.
    const auto graded = [&](std::size_t i) {
        const auto moves = [&](std::size_t segment) {
            return segment < carried.size() && !carried[segment] && (moved(segment) || moved(segment + 1));
        };
        return !carried[i] && !std::isnan(profile[i] + profile[i + 1]) && (moves(i) || moves(i - 1) || moves(i + 1));
    };
    std::vector<Grading> gradings;
    for (const Run run : runs_where(carried.size(), graded)) {
        Grading grading{.road = road.road->name, .width = road.road->width, .side_slope = road.road->side_slope};
        for (std::size_t i = run.first; i <= run.last + 1; ++i) {
            grading.profile.push_back(to_millimetres(lifted(road.probes[i].at, profile[i])));
        }
        for (const Vec2 corner : footprint_of(grading, ground, grid.cell())) {
            grading.footprint.push_back(to_millimetres(lifted(corner, 0)).plan() + grid.origin());
        }
        for (Vec3& point : grading.profile) {
            point = point + lifted(grid.origin(), 0);
        }
        gradings.push_back(std::move(grading));
    }
    return gradings;
}

} // namespace headwater
