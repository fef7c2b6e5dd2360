#include "network/shared_levels.hpp"

#include <algorithm>
#include <limits>

#include "network/memory.hpp"
#include "solve/channel.hpp"

namespace headwater {
namespace {

/// The fall from one station to the next where the water is as good as level, but not still.
constexpr double least_step = 1e-6;

/// Walks in from one end for as long as the two channels have no bank between them.
void share_with_river(Brief& brief, const Course& course, const Centreline& other, bool mouth) {
    const auto level_at = [&](Vec2 point) { return other.station(other.line().nearest(point).place); };
    (mouth ? brief.widest_ends.mouth : brief.widest_ends.source) =
        level_at(mouth ? course.points.back() : course.points.front()).width;
    const double upward = mouth ? 1 : -1;
    double last = -std::numeric_limits<double>::infinity();
    for (std::size_t count = 0; count + 1 < course.size(); ++count) {
        const std::size_t i = mouth ? course.size() - 1 - count : count;
        const auto nearest = other.line().nearest(course.points[i]);
        last = std::max(last + least_step, upward * other.station(nearest.place).surface);
        const bool apart =
            other.beyond_edge(nearest) > widest_variation(brief) * course.widths[i] / 2 + 1.5 * brief.cell;
        if (!brief.fixed_levels.emplace(i, upward * last).second || apart) {
            break;
        }
    }
}

/// From the first station that touches a body to the last, or to the mouth if the river ends in it.
void share_with_body(Brief& brief, const Course& course, std::span<const Waters::Id> touched, Waters::Id id,
                     bool ends) {
    const Waters& waters = brief.land->waters;
    const auto runs = runs_where(course.size(), [&](std::size_t i) { return touched[i] == id; });
    const Run span =
        runs.empty() ? Run{course.size() - 1, course.size() - 1} : Run{runs.front().first, runs.back().last};
    const std::size_t last = ends ? course.size() - 1 : span.last;
    const auto in_lake = [&](std::size_t i) {
        const auto wet = waters.nearest(course.points[i], 1.4 * brief.cell);
        return wet && waters.at(*wet) == id && !waters.body(id).sea;
    };
    std::size_t shore = span.first;
    while (!waters.body(id).sea && shore < last && !in_lake(shore)) {
        ++shore;
    }
    for (std::size_t i = span.first; i <= last && (ends || !runs.empty()); ++i) {
        brief.fixed_levels.emplace(i, waters.body(id).level +
                                          least_step * static_cast<double>(shore - std::min(i, shore)));
        if (in_lake(i)) {
            brief.lake_stations.insert(i);
        }
    }
}

/// Only a lake or the sea is level; between them the water still falls, however little.
void keep_falling(Brief& brief) {
    const auto sea = brief.land->settings.sea_level;
    auto& levels = brief.fixed_levels;
    for (auto before = levels.begin(), next = std::next(before); next != levels.end(); before = next++) {
        const std::size_t steps = next->first - before->first;
        const bool still =
            steps == 1 && (brief.lake_stations.contains(before->first) || brief.lake_stations.contains(next->first) ||
                           (brief.flares && before->second == sea));
        const double highest = before->second - (still ? 0 : least_step * static_cast<double>(steps));
        if (next->second > highest && next->second < highest + 1.5 * level_tolerance) {
            next->second = highest;
        }
    }
}

} // namespace

double touching_distance(const Brief& brief, double width) {
    return widest_variation(brief) * width / 2 + 1.5 * brief.cell;
}

Waters::Id water_touched(const Brief& brief, Vec2 point, double width) {
    const Waters& waters = brief.land->waters;
    const auto wet = waters.nearest(point, touching_distance(brief, width));
    const Waters::Id id = wet ? waters.at(*wet) : Waters::dry;
    constexpr double behind_rim = 0.3;
    return id != Waters::dry && waters.surface().at_local(point) < waters.body(id).level - behind_rim ? Waters::dry
                                                                                                      : id;
}

void share_levels(Meeting& meeting, const RiverSystem& system) {
    Brief& brief = meeting.brief;
    const Course course = recalled_course(meeting.line, brief);
    std::vector<Waters::Id> touched;
    touched.reserve(course.size());
    for (std::size_t i = 0; i < course.size(); ++i) {
        touched.push_back(water_touched(brief, course.points[i], course.widths[i]));
    }
    if (meeting.trunk) {
        share_with_river(brief, course, system.lines[*meeting.trunk], true);
    }
    if (meeting.parent) {
        share_with_river(brief, course, system.lines[*meeting.parent], false);
    }
    for (const Waters::Id id : meeting.lakes) {
        share_with_body(brief, course, touched, id, false);
    }
    if (meeting.into != Waters::dry) {
        share_with_body(brief, course, touched, meeting.into, true);
    }
    if (!brief.fixed_levels.empty()) {
        keep_falling(brief);
    }
}

} // namespace headwater
