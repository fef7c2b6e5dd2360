#include "network/delta.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "solve/course.hpp"

namespace headwater {
namespace {

/// In widths, from the apex to the sea.
constexpr double delta_length = 24;
constexpr double shortest_branch = 10;
constexpr double steepest_coast = 0.004;
constexpr double branch_share = 0.28;

/// Where a straight way from the apex reaches the sea, if it crosses only land that is no higher than a cut.
std::optional<Vec2> way_to_sea(const Land& land, Vec2 apex, Vec2 direction, double width) {
    constexpr double deepest_cut = 1;
    const double top = land.ground().at_local(apex) + deepest_cut;
    for (int step = 1; step * land.grid().cell() < 2 * delta_length * width; ++step) {
        const Vec2 point = apex + direction * (step * land.grid().cell());
        const Waters::Id water = land.waters.at(point);
        if (water != Waters::dry) {
            const bool suits = land.waters.body(water).sea && distance(apex, point) > shortest_branch * width;
            return suits ? std::optional(point + direction * width) : std::nullopt;
        }
        if (!(land.ground().at_local(point) <= top)) {
            break;
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<Sketch> sketch_delta(Meeting& meeting) {
    const Land& land = *meeting.brief.land;
    const auto least_width = land.settings.network ? land.settings.network->delta_width : std::nullopt;
    if (!meeting.brief.flares || !least_width || meeting.parent) {
        return {};
    }
    const Course course(meeting.line, meeting.brief);
    const Sketch& river = meeting.brief.sketch;
    const double width = course.flow_widths.back();
    // A brook that is wide only because the cells are makes no delta.
    const double earned = river.width_from_flow ? width_for(course.total_flows.back()) : river.width.mouth;
    if (earned < *least_width || course.along.back() < (delta_length + 4) * width) {
        return {};
    }
    const Polyline line(course.points);
    const Vec2 apex = line.point(line.place_at(line.length() - delta_length * width));
    const double height = land.ground().at_local(apex) - land.waters.body(meeting.into).level;
    if (land.waters.at(apex) != Waters::dry || !(height < 0.5 + steepest_coast * delta_length * width)) {
        return {};
    }
    const Vec2 seaward = unit(course.points.back() - apex);
    std::vector<Sketch> branches;
    for (const double side : {1, -1}) {
        const double turns = side * 38 / 360;
        const auto heading = [&](double by) {
            return seaward * sine_of_turns(by + 0.25) + left_of(seaward) * sine_of_turns(by);
        };
        if (const auto mouth = way_to_sea(land, apex, heading(turns), width)) {
            const double branch_width = width * std::sqrt(branch_share);
            // It leaves at a wider angle first, to get clear of its parent's bends.
            branches.push_back({.name = river.name + (side > 0 ? "-left" : "-right"),
                                .points = {apex, apex + heading(1.4 * turns) * (6 * width), *mouth},
                                .corridor = 2 * width,
                                .width = {branch_width, branch_width},
                                .meander = river.meander,
                                .variation = river.variation,
                                .pins = {{.at = apex}},
                                .carve = river.carve});
        }
    }
    if (!branches.empty()) {
        meeting.brief.split = Split{apex, branch_share * static_cast<double>(branches.size())};
    }
    return branches;
}

} // namespace headwater
