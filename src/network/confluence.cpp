#include "network/confluence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "network/memory.hpp"
#include "network/open_water.hpp"
#include "network/shared_levels.hpp"
#include "solve/bends.hpp"
#include "solve/course.hpp"

namespace headwater {
namespace {

/// In widths: how far a river runs on into still water, and the shortest river.
constexpr double into_water = 1;
constexpr double shortest = 1.5;

std::optional<std::size_t> crowding(Vec2 point, double width, double cell, const RiverSystem& system,
                                    std::span<const std::size_t> candidates) {
    std::optional<std::size_t> closest;
    double least = 0;
    for (const std::size_t i : candidates) {
        const Centreline& other = system.lines[i];
        if (other.line().bounds().grown(clearance_between(width, other.widest(), cell)).contains(point)) {
            const auto nearest = other.line().nearest(point);
            const Station station = other.station(nearest.place);
            const double room = nearest.distance - clearance_between(width, station.width, cell);
            if (station.kind != Kind::overrun && room < least) {
                least = room;
                closest = i;
            }
        }
    }
    return closest;
}

/// The point of a river that a line from `point` should meet, a little downstream (1) or upstream (-1) of it.
LineNode meeting_point(const Centreline& other, Vec2 point, double direction, double slant, double cell) {
    const auto nearest = other.line().nearest(point);
    Place place = nearest.place;
    if (direction < 0 && other.line().length() - other.line().along(place) < other.widest()) {
        return {other.line().points().back(), LineNode::Hold::pinned}; // It carries the other on from its end.
    }
    for (int step = 1; step * cell / 2 < slant * nearest.distance; ++step) {
        const Place next = other.line().place_at(other.line().along(nearest.place) + direction * step * cell / 2);
        // On a bend, a longer slant would graze the other river, or cross it before it got there.
        const double squareness = std::abs(dot(unit(other.line().point(next) - point), other.left(next)));
        if (other.station(next).kind == Kind::overrun || squareness < 0.55) {
            break;
        }
        place = next;
    }
    return {other.line().point(place), LineNode::Hold::pinned};
}

/// Easing may swing the last bend of a tributary across its trunk.
void stop_at_crossing(Line& line, const Polyline& trunk) {
    const Polyline own(points_of(line));
    for (const Polyline::Crossing& crossing : own.crossings(trunk)) {
        if (own.along(crossing.first) > own.length() / 2 && crossing.first.segment + 2 < line.size()) {
            line.resize(crossing.first.segment + (crossing.first.t > 0.5 ? 1 : 0));
            line.push_back({own.point(crossing.first), LineNode::Hold::pinned});
            return;
        }
    }
}

/// Off the ground, rivers cannot meet. So one that would cross another there starts after it, or else stops before.
void stop_short_off_ground(Line& line, const Heightmap& ground, const RiverSystem& system) {
    const auto on_ground = [&](const LineNode& node) { return !std::isnan(ground.at_local(node.at)); };
    if (std::ranges::all_of(line, on_ground)) {
        return;
    }
    const Polyline own(points_of(line));
    const auto enters = static_cast<std::size_t>(std::ranges::find_if(line, on_ground) - line.begin());
    Run kept{0, line.size() - 1};
    for (const Centreline& other : system.lines) {
        for (const Polyline::Crossing& crossing : own.crossings(other.line())) {
            const std::size_t i = crossing.first.segment;
            if (other.station(crossing.second).kind != Kind::overrun) {
                continue;
            }
            if (i < enters) {
                kept.first = std::max(kept.first, i + 1);
            } else {
                kept.last = std::min(kept.last, i);
            }
        }
    }
    if (kept.last > kept.first + 1) {
        line.resize(kept.last + 1);
        line.erase(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(kept.first));
    }
}

class Walk {
  public:
    Walk(Meeting& meeting, const RiverSystem& system)
        : meeting_(&meeting), system_(&system), waters_(&meeting.brief.land->waters),
          course_(recalled_course(meeting.line, meeting.brief)) {
        const Box area = Polyline(course_.points).bounds();
        std::vector<std::size_t> near;
        for (std::size_t i = 0; i < system.lines.size(); ++i) {
            const double margin =
                clearance_between(std::ranges::max(course_.widths), system.lines[i].widest(), meeting.brief.cell);
            if (system.lines[i].line().bounds().grown(margin).overlaps(area)) {
                near.push_back(i);
            }
        }
        touched_.resize(course_.size());
        crowded_.resize(course_.size());
        parallel_for(course_.size(), [&](std::size_t i) {
            touched_[i] = water_touched(meeting.brief, course_.points[i], course_.widths[i]);
            // Round a lake's shore, rivers that are all at its level may come as close as they like.
            crowded_[i] = waters_->at(course_.points[i]) != Waters::dry
                              ? std::nullopt
                              : crowding(course_.points[i], course_.widths[i], meeting.brief.cell, system, near);
        });
    }

    /// The nodes to keep. It notes in the meeting what their two ends meet.
    std::optional<Run> kept() {
        const bool fed = meeting_->brief.fed;
        // A sketch goes on to its next clear stretch if one is too short to be a river.
        for (std::size_t from = 0; const std::optional<std::size_t> first = start(from);) {
            if (const std::optional<Run> run = kept_from(*first); run || !meeting_->brief.drawn) {
                return run;
            }
            from = std::max(from, *first) + 1;
            meeting_->parent = meeting_->trunk = std::nullopt;
            meeting_->into = Waters::dry;
            meeting_->lakes.clear();
            meeting_->brief.fed = fed;
        }
        return std::nullopt;
    }

    [[nodiscard]] const Course& course() const { return course_; }

  private:
    std::optional<Run> kept_from(std::size_t first) {
        std::size_t last = first;
        std::size_t last_in_lake = 0;
        double ceiling = std::numeric_limits<double>::infinity();
        bool stuck = false;
        for (; last < course_.size(); ++last) {
            const Waters::Id id = touched_[last];
            const bool meets =
                id != Waters::dry && waters_->body(id).level <= ceiling + level_tolerance && !only_skirts(id, last);
            if (!meets && lies_in_higher_water(last, ceiling)) {
                stuck = true;
                break;
            }
            if (crowded_[last] && !meets) {
                meeting_->trunk = crowded_[last];
                --last;
                break;
            }
            if (meets && !passable(id, last)) {
                meeting_->into = id;
                break;
            }
            if (meets) {
                meeting_->lakes.push_back(id);
                ceiling = waters_->body(id).level;
                last = last_in_lake = last_touching(id);
            }
        }
        last = std::min(last, course_.size() - 1);
        // A lake cannot drain into water that stands above it.
        if (stuck || (meeting_->trunk && level_of_trunk(last) > ceiling + level_tolerance)) {
            meeting_->trunk.reset();
            meeting_->into = meeting_->lakes.back();
            meeting_->lakes.pop_back();
            last = static_cast<std::size_t>(std::ranges::find(touched_, meeting_->into) - touched_.begin());
            last = std::clamp(last, first, last_in_lake);
        }
        if (last < first || course_.along[last] - course_.along[first] < shortest * course_.widths[first]) {
            return std::nullopt;
        }
        return Run{first, meeting_->into != Waters::dry ? onward_into_water(last) : last};
    }

    [[nodiscard]] std::size_t last_touching(Waters::Id id) const {
        return static_cast<std::size_t>(std::ranges::find(touched_.rbegin(), touched_.rend(), id).base() -
                                        touched_.begin()) -
               1;
    }

    /// Whether a river no higher than `ceiling` would run through a lake here, and not safely under its bed.
    [[nodiscard]] bool lies_in_higher_water(std::size_t i, double ceiling) const {
        constexpr double roof = 3;
        const Waters::Id id = waters_->at(course_.points[i]);
        return id != Waters::dry && waters_->body(id).level > ceiling + level_tolerance &&
               waters_->bed().at_local(course_.points[i]) < ceiling + roof;
    }

    /// A drawn river that passes close by a lake keeps its bank, and runs on.
    [[nodiscard]] bool only_skirts(Waters::Id id, std::size_t from) const {
        const std::size_t last = last_touching(id);
        const auto wet = [&](Vec2 point) { return waters_->at(point) == id; };
        return meeting_->brief.drawn && last + 1 < course_.size() &&
               std::ranges::none_of(std::span(course_.points).subspan(from, last - from + 1), wet);
    }

    /// A lake has one outlet.
    [[nodiscard]] bool passable(Waters::Id id, std::size_t from) const {
        const std::size_t last = last_touching(id);
        const auto wet = [&](Vec2 point) { return waters_->at(point) == id; };
        return !waters_->body(id).closed() && !system_->outlets.contains(id) && last + 1 < course_.size() &&
               std::ranges::any_of(std::span(course_.points).subspan(from, last - from + 1), wet) &&
               std::ranges::none_of(std::span(crowded_).subspan(from, last - from + 1),
                                    [](auto river) { return river.has_value(); });
    }

    std::optional<std::size_t> start(std::size_t from) {
        if (const Waters::Id id = touched_.front(); from == 0 && id != Waters::dry && passable(id, 0)) {
            std::size_t first = last_touching(id);
            while (waters_->at(course_.points[first]) != id) {
                --first;
            }
            const double shore = course_.along[first];
            while (first > 0 && shore - course_.along[first] < into_water * course_.widths[first] &&
                   waters_->at(course_.points[first - 1]) == id) {
                --first;
            }
            meeting_->brief.fed = true;
            return first;
        }
        const auto clear = [&](std::size_t i) { return !crowded_[i] && touched_[i] == Waters::dry; };
        for (const Run run : runs_where(course_.size(), clear)) {
            const auto on_ground = [&](Vec2 point) { return !std::isnan(waters_->bed().at_local(point)); };
            if (run.first >= from &&
                std::ranges::count_if(std::span(course_.points).subspan(run.first, run.last - run.first + 1),
                                      on_ground) >= 3) {
                // A source that is merely beside another river is moved clear of it.
                const auto beside = run.first > 0 ? crowded_[run.first - 1] : std::nullopt;
                if (beside && meeting_->brief.may_branch &&
                    system_->lines[*beside].beyond_edge(
                        system_->lines[*beside].line().nearest(course_.points.front())) < 0) {
                    meeting_->parent = beside;
                    meeting_->brief.fed = true;
                }
                return run.first;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] double level_of_trunk(std::size_t i) const {
        const Centreline& trunk = system_->lines[meeting_->trunk.value_or(0)];
        return trunk.station(trunk.line().nearest(course_.points[i]).place).surface;
    }

    /// The last node to keep: a width into the water, or `contact` if the line only grazes it.
    [[nodiscard]] std::size_t onward_into_water(std::size_t contact) const {
        const auto wet = [&](std::size_t i) {
            return i < course_.size() && waters_->at(course_.points[i]) == meeting_->into;
        };
        std::size_t last = contact;
        while (!wet(last) && last + 1 < course_.size() && touched_[last + 1] == meeting_->into && !crowded_[last + 1]) {
            ++last;
        }
        if (!wet(last)) {
            return contact;
        }
        for (const double shore = course_.along[last];
             wet(last + 1) && course_.along[last] - shore < into_water * course_.widths[last];) {
            ++last;
        }
        return last;
    }

    Meeting* meeting_;
    const RiverSystem* system_;
    const Waters* waters_;
    Course course_;
    std::vector<Waters::Id> touched_;
    std::vector<std::optional<std::size_t>> crowded_;
};

std::optional<Meeting> with_ends_eased(Meeting meeting, const RiverSystem& system) {
    Line& nodes = meeting.line;
    nodes = recalled("ease", meeting.brief, nodes, 0, [&] { return eased(nodes, meeting.brief); });
    if (meeting.trunk) {
        stop_at_crossing(nodes, system.lines[*meeting.trunk].line());
    }
    // A short way out of a river and back into it eases away to nothing.
    if (nodes.size() < 2 || distances_along(points_of(nodes)).back() < meeting.brief.cell) {
        return std::nullopt;
    }
    return meeting;
}

} // namespace

bool is_crowded(Vec2 point, double width, const Brief& brief, const RiverSystem& system) {
    std::vector<std::size_t> all(system.lines.size());
    std::iota(all.begin(), all.end(), 0);
    return crowding(point, width, brief.cell, system, all).has_value();
}

std::optional<Meeting> meet_others(Brief brief, Line line, const RiverSystem& system) {
    stop_short_off_ground(line, brief.land->waters.bed(), system);
    Meeting meeting{.brief = std::move(brief), .line = std::move(line)};
    Walk walk(meeting, system);
    const std::optional<Run> kept = walk.kept();
    if (!kept) {
        return std::nullopt;
    }
    const Course& course = walk.course();
    const Waters& waters = meeting.brief.land->waters;
    const double cell = meeting.brief.cell;

    std::vector<Pin> pins;
    for (std::size_t pin = 0; pin < course.pins.size(); ++pin) {
        if (course.pins[pin] >= kept->first && course.pins[pin] <= kept->last) {
            pins.push_back(meeting.brief.sketch.pins[pin]);
        }
    }
    meeting.brief.sketch.pins = pins;
    Line& nodes = meeting.line;
    nodes.resize(kept->last + 1);
    nodes.erase(nodes.begin(), nodes.begin() + static_cast<std::ptrdiff_t>(kept->first));

    if (meeting.parent) {
        nodes.insert(nodes.begin(),
                     meeting_point(system.lines[*meeting.parent], nodes.front().at, -1, usual_slant, cell));
    } else if (waters.at(nodes.front().at) != Waters::dry) {
        if (const auto open = way_out_of_puddle(waters, nodes.front().at, course.widths[kept->first])) {
            nodes.insert(nodes.begin(), {*open});
        }
        nodes.front().hold = LineNode::Hold::pinned;
    }
    if (const std::optional<std::size_t> trunk = meeting.trunk) {
        meeting.approach = nodes;
        return aimed(std::move(meeting), {.trunk = *trunk}, system);
    }
    if (meeting.into != Waters::dry) {
        if (waters.at(nodes.back().at) != meeting.into) {
            nodes.push_back(
                {waters.nearest(nodes.back().at, touching_distance(meeting.brief, course.widths[kept->last]))
                     .value_or(nodes.back().at)});
        }
        if (const auto open = way_out_of_puddle(waters, nodes.back().at, course.widths[kept->last])) {
            nodes.push_back({*open});
        }
        nodes.back().hold = LineNode::Hold::pinned;
        meeting.brief.flares = waters.body(meeting.into).sea;
    }
    return with_ends_eased(std::move(meeting), system);
}

std::optional<Meeting> aimed(Meeting meeting, Aim aim, const RiverSystem& system) {
    const Line& way = meeting.approach;
    const auto last = way.end() - static_cast<std::ptrdiff_t>(std::min(aim.nodes_sooner, way.size() / 2));
    if (std::any_of(last, way.end(), [](const LineNode& node) { return node.pinned(); })) {
        return std::nullopt;
    }
    meeting.trunk = aim.trunk;
    meeting.line.assign(way.begin(), last);
    meeting.line.push_back(meeting_point(system.lines[aim.trunk], meeting.line.back().at, aim.slant < 0 ? -1 : 1,
                                         std::abs(aim.slant), meeting.brief.cell));
    return with_ends_eased(std::move(meeting), system);
}

} // namespace headwater
