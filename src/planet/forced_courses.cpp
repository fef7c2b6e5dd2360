// The disks' rivers, as nodes of the planet's drainage.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "disks/disk.hpp"
#include "planet/planet_disks.hpp"
#include "planet/river_graph.hpp"
#include "planet/surface/valley.hpp"
#include "solve/brief.hpp"

namespace headwater {
namespace {

/// Metres that two rivers' lines keep apart for each metre of their widths.
constexpr double widths_clear = 3;
/// A line that ends this near to a river joins it: metres, and that river's widths, by which it winds.
constexpr double joining_metres = 200;
constexpr double joining_widths = 16;

/// The valleys that a graph gives. They lie up to half a cell from its nodes, so only they tell what a line meets.
class LaidRivers {
  public:
    struct Meeting {
        std::size_t river = 0;
        Vec3 at;             ///< A direction, on the river.
        double distance = 0; ///< Metres.
        double along = 0;    ///< As the valley's.
    };

    LaidRivers(const RiverGraph& graph, const Continents& ground, const Context& context)
        : graph_(&graph), radius_(ground.settings.radius), traced_(trace_courses(graph)) {
        Continents continents = ground;
        continents.courses = traced_.courses;
        valleys_ = lay_valleys(continents, context);
        index_ = index_of(valleys_, [](const Knot& knot) { return joining_widths * knot.width; });
    }

    [[nodiscard]] const RiverCourse& course(std::size_t river) const { return traced_.courses[river]; }
    [[nodiscard]] const Valley& valley(std::size_t river) const { return valleys_[river]; }

    /// Where rivers pass within `metres` and `widths` of their own widths, the nearest first.
    [[nodiscard]] std::vector<Meeting> near(Vec3 direction, double metres, double widths) const {
        std::vector<ValleyArc> arcs;
        index_.find({direction * radius_, metres}, arcs);
        std::vector<Meeting> meetings;
        for (const ValleyArc arc : arcs) {
            const Controls<Knot> controls = valleys_[arc.river].controls(arc.arc);
            const Arc::Foot foot = Arc(controls).foot(direction * radius_, direction);
            if (const Knot knot = controls.at(foot.t); foot.distance < metres + widths * knot.width) {
                meetings.push_back({arc.river, unit(knot.at), foot.distance, knot.along});
            }
        }
        std::ranges::stable_sort(meetings, {}, &Meeting::distance);
        return meetings;
    }

    /// The river's own node that is this many downstream of the one nearest to the meeting.
    [[nodiscard]] Node node_by(const Meeting& meeting, int offset) const {
        const std::vector<Node>& nodes = traced_.nodes[meeting.river];
        const auto nearest = std::ranges::min_element(
            nodes, {}, [&](Node node) { return length(graph_->direction(node) - meeting.at); });
        const std::ptrdiff_t last = std::ssize(nodes) - (course(meeting.river).mouth.into == Mouth::Into::end ? 1 : 2);
        return nodes[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(nearest - nodes.begin() + offset, 0, last))];
    }

  private:
    const RiverGraph* graph_;
    double radius_;
    TracedCourses traced_;
    std::vector<Valley> valleys_;
    BallTree index_;
};

/// A disk's river, from source to mouth.
struct DrawnCourse {
    const Disk* disk = nullptr;
    const DiskRiver* river = nullptr;
    std::vector<Vec3> points; ///< Directions.
    double spacing = 0;       ///< Metres.
    Taper width;
    Node first = 0; ///< Its points are the graph's nodes from this one on.
    bool by_trunk = false;

    [[nodiscard]] const std::string& name() const { return river->sketch.name; }
    [[nodiscard]] Node last() const { return first + static_cast<Node>(points.size()) - 1; }
    /// Metres that other rivers keep from its points.
    [[nodiscard]] double clearance() const { return widths_clear * width.mouth + 0.6 * spacing; }
    [[noreturn]] void refuse(std::string_view problem) const {
        refuse_in(*disk, river->line, "river", name(), problem);
    }
};

void refuse_flat_keys(const DrawnCourse& course) {
    const Sketch& sketch = course.river->sketch;
    const auto keys = std::to_array<std::pair<std::string_view, bool>>({
        {"valley", !course.river->valley.empty()},
        {"corridor", sketch.corridor != Sketch().corridor},
        {"depth", sketch.depth.has_value()},
        {"meander", sketch.meander.has_value()},
        {"variation", sketch.variation.has_value()},
        {"carve", sketch.carve != CarveSettings()},
        {"pin", !sketch.pins.empty()},
        {"broad", !sketch.broads.empty()},
    });
    for (const auto& [key, is_set] : keys) {
        if (is_set) {
            course.refuse(
                fmt::format("'{}' means nothing on a planet, whose rivers take their shape from their flow and "
                            "the ground. Remove it.",
                            key));
        }
    }
    if (sketch.width.mouth < sketch.width.source) {
        course.refuse("a planet's rivers never narrow downstream. Give it a width that grows, or one number.");
    }
}

/// Points at even steps along the great circles between the sketch's.
void space_evenly(DrawnCourse& course, const Continents& continents) {
    constexpr double most_points = 4000;
    constexpr double fewest_widths = 20;
    const double radius = continents.settings.radius;
    std::vector<Vec3> corners;
    std::vector<double> metres;
    for (const Vec2 point : course.river->sketch.points) {
        const Vec3 at = direction_of(LatLon{point.x, point.y});
        const double step = corners.empty() ? 0 : length(at - corners.back());
        if (step > 1) {
            course.refuse("two of its points are more than 60° apart. Add points between them.");
        }
        if (corners.empty() || step > 0) {
            metres.push_back(corners.empty() ? 0 : metres.back() + radius * step);
            corners.push_back(at);
        }
    }
    if (metres.back() < fewest_widths * course.width.mouth) {
        course.refuse(fmt::format("it is {:.0f} m long, and a planet's river needs {} times its width. Draw it longer.",
                                  metres.back(), fewest_widths));
    }
    const double wanted = std::max(5 * course.width.mouth, metres.back() / most_points);
    const int steps = static_cast<int>(std::ceil(metres.back() / std::min(wanted, mean_cell(radius, continents.size))));
    course.spacing = metres.back() / steps;
    std::size_t side = 0;
    for (int step = 0; step <= steps; ++step) {
        while (side + 2 < corners.size() && metres[side + 1] < step * course.spacing) {
            ++side;
        }
        const double share = (step * course.spacing - metres[side]) / (metres[side + 1] - metres[side]);
        course.points.push_back(unit(corners[side] + (corners[side + 1] - corners[side]) * share));
    }
}

void refuse_loops(const DrawnCourse& course, double radius) {
    const double too_near = 2 * course.width.mouth + 0.75 * course.spacing;
    const auto apart = static_cast<std::size_t>(std::ceil(3 * too_near / course.spacing));
    for (std::size_t i = 0; i < course.points.size(); ++i) {
        for (std::size_t j = i + apart; j < course.points.size(); ++j) {
            if (radius * length(course.points[j] - course.points[i]) < too_near) {
                const LatLon at = lat_lon_of(course.points[i]);
                course.refuse(fmt::format("it crosses or touches itself at [{:.4f}, {:.4f}]. Draw it with no loop.",
                                          at.latitude, at.longitude));
            }
        }
    }
}

class CourseForcer {
  public:
    CourseForcer(const Continents& continents, const Context& context)
        : continents_(&continents), context_(&context), graph_(drain_continents(continents, context)),
          cell_(mean_cell(continents.settings.radius, continents.size)) {}

    [[nodiscard]] std::vector<RiverCourse> courses(std::span<const Disk> disks) {
        const LaidRivers natural(graph_, *continents_, *context_);
        for (const Disk& disk : disks) {
            for (const DiskRiver& river : disk.rivers) {
                add(drawn_course(disk, river), natural);
            }
        }
        // A river that is cut leaves its lower tributaries to form a new one, which may be in the way too.
        constexpr int most_rounds = 16;
        for (int round = 0;; ++round) {
            const LaidRivers laid(graph_, *continents_, *context_);
            const DrawnCourse* crossed = nullptr;
            for (const DrawnCourse& course : drawn_) {
                crossed = take_in_crossers(course, laid) ? &course : crossed;
            }
            if (crossed == nullptr) {
                return trace_courses(graph_).courses;
            }
            if (round == most_rounds) {
                crossed->refuse("the planet's own rivers cannot be kept clear of it. Move it, or raise min_catchment.");
            }
        }
    }

  private:
    [[nodiscard]] double ground_at(Vec3 direction) const {
        float height = 0;
        continents_->ground_at({&direction, 1}, {&height, 1});
        return height;
    }

    [[nodiscard]] DrawnCourse drawn_course(const Disk& disk, const DiskRiver& river) const {
        const Sketch& sketch = river.sketch;
        const double of_flow = width_for(sketch.discharge.value_or(0));
        DrawnCourse course{&disk, &river, {}, 0, sketch.width_from_flow ? Taper{of_flow, of_flow} : sketch.width};
        refuse_flat_keys(course);
        if (sketch.discharge && !sketch.width_from_flow) {
            course.refuse("on a planet the discharge sets the width. Give one of the two.");
        }
        if (const double widest = cell_ / 4; course.width.mouth > widest) {
            course.refuse(fmt::format("this planet's rivers are at most {:.0f} m wide. Make it narrower, or give the "
                                      "planet a smaller drainage_size.",
                                      std::floor(widest)));
        }
        space_evenly(course, *continents_);
        refuse_loops(course, continents_->settings.radius);
        if (!sketch.keep_direction && ground_at(course.points.back()) > ground_at(course.points.front())) {
            std::ranges::reverse(course.points);
        }
        if (ground_at(course.points.front()) <= 0) {
            course.refuse("its source is in the sea. Start it on land; its points are [latitude, longitude].");
        }
        return course;
    }

    /// Ends the line beside its trunk: before the first point within `metres` of its end that `touches` that.
    static void trim(DrawnCourse& course, double metres, const auto& touches) {
        const auto tail =
            std::min(std::ssize(course.points) - 3, static_cast<std::ptrdiff_t>(metres / course.spacing) + 1);
        course.by_trunk = true;
        course.points.erase(std::find_if(course.points.end() - tail, course.points.end(), touches),
                            course.points.end());
    }

    /// A point of an earlier disk's river that the line ends beside.
    [[nodiscard]] std::optional<Node> drawn_trunk(DrawnCourse& course) const {
        const auto metres_to = [&](Vec3 a, Vec3 b) { return continents_->settings.radius * length(a - b); };
        for (const DrawnCourse& other : drawn_) {
            const auto nearest_to = [&](Vec3 at) {
                return std::ranges::min_element(other.points, {}, [&](Vec3 point) { return metres_to(point, at); });
            };
            const double reach = joining_metres + joining_widths * other.width.mouth;
            if (metres_to(*nearest_to(course.points.back()), course.points.back()) < reach) {
                trim(course, 2 * reach,
                     [&](Vec3 at) { return metres_to(*nearest_to(at), at) < course.clearance() + other.clearance(); });
                const Node node =
                    other.first + static_cast<Node>(nearest_to(course.points.back()) - other.points.begin());
                return std::min(node + 1, other.last() - 1);
            }
        }
        return std::nullopt;
    }

    /// The lowest of the cells ahead of the line's end, or the first river on the way there.
    [[nodiscard]] Node onward(const DrawnCourse& course, const LaidRivers& natural) const {
        const Vec3 end = course.points.back();
        const Vec3 heading = end - course.points[course.points.size() - 2];
        const auto rank = [&](Node node) {
            const Vec3 at = node != CubeGrid::none ? graph_.grid.direction(node) : end;
            return std::pair(dot(at - end, heading) <= 0.3 * length(at - end) * length(heading), ground_at(at));
        };
        const Node cell = std::ranges::min(graph_.grid.neighbours(graph_.grid.node_at(end)), {}, rank);
        const Vec3 way = graph_.grid.direction(cell) - end;
        const int steps = 1 + static_cast<int>(continents_->settings.radius * length(way) / course.spacing);
        for (int step = 1; step <= steps; ++step) {
            const auto met = natural.near(unit(end + way * (1.0 * step / steps)), course.clearance(), widths_clear);
            if (!met.empty()) {
                return natural.node_by(met.front(), 1);
            }
        }
        return cell;
    }

    /// What the line's last point drains to, unless that is in the sea.
    [[nodiscard]] std::optional<Node> outlet(DrawnCourse& course, const LaidRivers& natural) const {
        if (continents_->elevation_at(course.points.back()) <= 0) {
            return std::nullopt;
        }
        if (const std::optional<Node> trunk = drawn_trunk(course)) {
            return trunk;
        }
        const auto met = natural.near(course.points.back(), joining_metres, joining_widths);
        if (met.empty()) {
            return onward(course, natural);
        }
        const double width = natural.valley(met.front().river).place_at(met.front().along).knot.width;
        trim(course, 2 * (joining_metres + joining_widths * width),
             [&](Vec3 at) { return !natural.near(at, course.clearance(), widths_clear).empty(); });
        return natural.node_by(met.front(), 1);
    }

    void add(DrawnCourse course, const LaidRivers& natural) {
        const std::optional<Node> next = outlet(course, natural);
        course.first = static_cast<Node>(graph_.receivers.size());
        double flow = 0;
        for (Node node = course.first; const Vec3 point : course.points) {
            const double width = mix(course.width.source, course.width.mouth,
                                     1.0 * (node - course.first) / (course.last() - course.first));
            const double above = std::exchange(flow, square(width / width_for(1)));
            graph_.areas.push_back(static_cast<float>((flow - above) / graph_.yield));
            graph_.drawn.push_back(
                {point, node == course.first ? course.name() : "", node == course.last() && course.by_trunk});
            graph_.sea.push_back(node == course.last() && !next);
            graph_.receivers.push_back(node < course.last() ? node + 1 : next.value_or(node));
            ++node;
        }
        drawn_.push_back(std::move(course));
    }

    /// Where the ground would lead its water back into it, a river ends at its last point.
    void end_if_looped(const DrawnCourse& course) {
        for (Node node = graph_.receivers[course.last()]; node != graph_.receivers[node];
             node = graph_.receivers[node]) {
            if (node == course.last()) {
                graph_.receivers[node] = node;
                context_->notice(fmt::format("disk '{}': the ground past the end of river '{}' drains back into it, so "
                                             "it ends there.",
                                             course.disk->id, course.name()));
            }
        }
    }

    /// Whether the two rivers are joining there, as they should.
    [[nodiscard]] bool at_junction(const DrawnCourse& course, Vec3 point, const LaidRivers& laid,
                                   const LaidRivers::Meeting& meeting) const {
        const RiverCourse& other = laid.course(meeting.river);
        const Valley& valley = laid.valley(meeting.river);
        const double radius = continents_->settings.radius;
        const auto joins_here = [&](const Valley& tributary, double metres) {
            return length(tributary.knots.back().at - point * radius) < metres;
        };
        const double near = 3 * (course.clearance() + widths_clear * valley.place_at(meeting.along).knot.width);
        if (other.mouth.name == course.name()) {
            return joins_here(valley, near + cell_ / 2);
        }
        return std::ranges::any_of(valley.joins, [&](const Join& join) {
            return laid.course(join.tributary).name == course.name() && joins_here(laid.valley(join.tributary), near);
        });
    }

    /// Makes a tributary of each river that meets the line, from where it first does. True if there was one.
    bool take_in_crossers(const DrawnCourse& course, const LaidRivers& laid) {
        std::map<std::size_t, std::pair<LaidRivers::Meeting, Node>> firsts;
        for (Node node = course.first; node < course.last(); ++node) {
            const Vec3 point = graph_.direction(node);
            for (const auto& meeting : laid.near(point, course.clearance(), widths_clear)) {
                if (laid.course(meeting.river).name != course.name() && !at_junction(course, point, laid, meeting)) {
                    auto& first = firsts.try_emplace(meeting.river, meeting, node).first->second;
                    first = meeting.along < first.first.along ? std::pair(meeting, node) : first;
                }
            }
        }
        for (const auto& [river, first] : firsts) {
            const Node cut = laid.node_by(first.first, -1);
            if (graph_.is_drawn(cut)) {
                course.refuse(fmt::format("it meets river '{}' before its own end. End the later one where they meet.",
                                          laid.course(river).name));
            }
            graph_.receivers[cut] = std::max(first.second, course.first + 1);
            end_if_looped(course);
            const LatLon at = lat_lon_of(first.first.at);
            context_->notice(
                fmt::format("disk '{}': river '{}' crosses one of the planet's own at [{:.4f}, {:.4f}], and "
                            "takes in its water.",
                            course.disk->id, course.name(), at.latitude, at.longitude));
        }
        return !firsts.empty();
    }

    const Continents* continents_;
    const Context* context_;
    RiverGraph graph_;
    double cell_; ///< Metres.
    std::vector<DrawnCourse> drawn_;
};

} // namespace

std::vector<RiverCourse> force_courses(const Continents& continents, std::span<const Disk> disks,
                                       const Context& context) {
    if (std::ranges::all_of(disks, [](const Disk& disk) { return disk.rivers.empty(); })) {
        return trace_courses(drain_continents(continents, context)).courses;
    }
    return CourseForcer(continents, context).courses(disks);
}

} // namespace headwater
