#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <string_view>
#include <utility>

#include "core/random.hpp"
#include "core/series.hpp"
#include "ground/noise.hpp"
#include "planet/cube.hpp"
#include "planet/surface/channel.hpp"
#include "solve/brief.hpp"

// From the drainage's courses to the valleys' lines.
namespace headwater {
namespace {

// In metres.
constexpr double narrowest_river = 8;
constexpr double widest_river = 2000;
// In widths.
constexpr double spring_length = 40;
constexpr double estuary_length = 10;
constexpr double run_out_to_sea = 3;
constexpr double closest_knots = 2;
/// In gauges: the least radius of a valley's line. The channel's own bends come on top of it.
constexpr double least_valley_radius = 6.5;
/// In turns: what a river swings by however little room it has, so that no reach is straight.
constexpr double least_swing = 0.075;
/// The cosine and the sine of the angle at which a tributary comes in.
constexpr Vec2 junction_heading{0.6, 0.8};

/// A face's grid stretches one way up to √3 times as much as the other, which makes a bend up to three times as tight
/// for its width. That is at the cube's edges; away from them, bends need less room.
double gauge_at(Vec3 position, double width) {
    const Vec2 at = face_point_of(unit(position)).at;
    return width * std::max(0.62, 2.1 * std::max(std::abs(at.x), std::abs(at.y)) - 1.05);
}

/// A line whose `along` is in metres.
Valley measured(std::vector<Knot> knots) {
    if (knots.size() == 2) {
        Knot middle;
        middle.add(knots[0], 0.5);
        middle.add(knots[1], 0.5);
        knots.insert(knots.begin() + 1, middle);
    }
    Valley line{.knots = std::move(knots)};
    const std::vector<double> metres = line.metres();
    for (std::size_t i = 0; i < metres.size(); ++i) {
        line.knots[i].along = metres[i];
    }
    return line;
}

/// About how far apart a measured line's knots are, this many metres along it. A disk's river has closer ones.
double spacing_at(const Valley& line, double along) {
    const auto& knots = line.knots;
    const auto shorter_side = [&](std::size_t i) {
        const std::size_t inner = std::clamp<std::size_t>(i, 1, knots.size() - 2);
        return std::min(knots[inner].along - knots[inner - 1].along, knots[inner + 1].along - knots[inner].along);
    };
    const auto next = std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, along, {}, &Knot::along);
    const auto i = static_cast<std::size_t>(next - knots.begin());
    return mix(shorter_side(i - 1), shorter_side(i), (along - knots[i - 1].along) / (next->along - knots[i - 1].along));
}

/// Five or more places from 0 to `end`, each at most `step_from` the one before.
std::vector<double> places_up_to(double end, const std::function<double(double)>& step_from) {
    std::vector<double> places{0};
    std::vector<double> counts{0};
    while (places.back() < end) {
        places.push_back(places.back() + std::min(end / 4, step_from(places.back())));
        counts.push_back(counts.back() + 1);
    }
    // The steps shrink a little, so that the last place is at the end.
    const double total = interpolate(counts, places, end);
    std::vector<double> fitted(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        fitted[i] = interpolate(places, counts, total * counts[i] / counts.back());
    }
    fitted.back() = end;
    return fitted;
}

/// Takes the steps of the grid out of a course. Its nodes may be very unevenly spaced, so each moves only sideways.
void round_corners(std::vector<Knot>& knots) {
    Vec3 before = knots[0].at;
    for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
        const Vec3 own = knots[i].at;
        const Vec3 after = knots[i + 1].at;
        const double share = length(own - before) / (length(own - before) + length(after - own));
        knots[i].at = unit(own + before + (after - before) * share) * length(own);
        before = own;
    }
}

/// Smooths the line wherever it bends too tightly for its river, and nowhere else.
void widen_bends(std::vector<Knot>& knots) {
    constexpr int most_passes = 400;
    for (int pass = 0; pass < most_passes; ++pass) {
        std::vector<double> shares(knots.size());
        for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
            const double turn = turn_at(knots[i - 1].at, knots[i].at, knots[i + 1].at);
            if (std::abs(turn) * least_valley_radius * knots[i].gauge > 1) {
                shares[i - 1] = std::max(shares[i - 1], 0.15);
                shares[i] = 0.4;
                shares[i + 1] = 0.15;
            }
        }
        if (std::ranges::max(shares) == 0) {
            return;
        }
        for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
            const Vec3 own = knots[i].at;
            knots[i].at = unit(own + ((knots[i - 1].at + knots[i + 1].at) * 0.5 - own) * shares[i]) * length(own);
        }
    }
}

/// How a tributary's node lies from its trunk.
struct Approach {
    Vec3 from;
    double along = 0;
    double distance = std::numeric_limits<double>::infinity();
    double widths = 0; ///< Of both rivers together.
    bool from_left = false;
};

Approach approach_from(const Knot& node, const Valley& trunk) {
    Approach nearest;
    for (std::size_t i = 0; i < trunk.arcs(); ++i) {
        const Controls<Knot> controls = trunk.controls(i);
        const Arc arc(controls);
        if (arc.bounds(node.at, 0).least > nearest.distance) {
            continue;
        }
        if (const Arc::Foot foot = arc.foot(node.at, unit(node.at)); foot.distance < nearest.distance) {
            nearest = {node.at, controls.value(&Knot::along, foot.t), foot.distance,
                       node.width + controls.value(&Knot::width, foot.t),
                       dot(foot.gap, cross(node.at, arc.tangent(foot.t))) > 0};
        }
    }
    return nearest;
}

/// Where a tributary would best join: a little downstream, but not round a bend that turns away from it.
double best_junction(const Approach& approach, const Valley& trunk) {
    constexpr int steps = 7;
    constexpr double least_sine = 0.7;
    double along = approach.along;
    for (int step = 0; step < steps; ++step) {
        const auto [knot, heading] = trunk.place_at(along + approach.distance / 10);
        if (dot(unit(approach.from - knot.at), left_at(knot.at, heading)) * (approach.from_left ? 1 : -1) <
            least_sine) {
            break;
        }
        along = knot.along;
    }
    return along;
}

class ValleyLayer {
  public:
    explicit ValleyLayer(const Continents& continents)
        : continents_(&continents), radius_(continents.settings.radius), cell_(mean_cell(radius_, continents.size)),
          valleys_(continents.courses.size()), nodes_(valleys_.size()) {
        std::map<std::string_view, std::size_t> numbers;
        for (std::size_t river = 0; river < valleys_.size(); ++river) {
            const RiverCourse& course = continents.courses[river];
            valleys_[river].seed = key_of(key_of(continents.seed, course.nodes[0].at.plan() * radius_),
                                          {course.nodes[0].at.z * radius_, 0});
            if (course.mouth.into == Mouth::Into::river) {
                const std::size_t trunk = numbers.at(course.mouth.name);
                const CourseNode& last_own = course.nodes[course.nodes.size() - 2];
                valleys_[river].trunk = trunk;
                valleys_[trunk].joins.push_back({river, 0, last_own.discharge, last_own.catchment});
            }
            numbers[course.name] = river;
        }
    }

    [[nodiscard]] std::vector<Valley> lay(const Context& context) && {
        from_trunks_up(valleys_, context, [this](std::size_t river) { lay_one(river); });
        return std::move(valleys_);
    }

  private:
    /// No river is so wide that it would fill the cells that it drains.
    [[nodiscard]] double within_limits(double width) const {
        return std::min(std::clamp(width, narrowest_river, widest_river), cell_ / 4);
    }

    /// The course's nodes, with the flow that they would have without the tributaries. One warp moves those of all
    /// rivers off the grid, so that it makes none cross.
    [[nodiscard]] std::vector<Knot> nodes_of(std::size_t river) const {
        const std::vector<CourseNode>& nodes = continents_->courses[river].nodes;
        std::vector<Vec3> directions(nodes.size());
        std::ranges::transform(nodes, directions.begin(), &CourseNode::at);
        std::array<std::vector<float>, 3> warp;
        for (std::size_t axis = 0; axis < warp.size(); ++axis) {
            warp[axis].resize(nodes.size());
            sample_noise(
                {stir(continents_->seed, std::int64_t{20} + static_cast<int>(axis)), 3 * cell_ / radius_, 2, 0.6F},
                directions, warp[axis]);
        }
        std::vector<CourseNode> joining(nodes.size());
        for (const Join& join : valleys_[river].joins) {
            const Vec3 end = continents_->courses[join.tributary].nodes.back().at;
            const auto node = std::ranges::max_element(directions, {}, [&](Vec3 at) { return -length(at - end); });
            joining[static_cast<std::size_t>(node - directions.begin())].discharge += join.discharge;
            joining[static_cast<std::size_t>(node - directions.begin())].catchment += join.catchment;
        }
        std::vector<Knot> knots(nodes.size());
        CourseNode joined;
        Knot own;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            joined = {{}, joined.discharge + joining[i].discharge, joined.catchment + joining[i].catchment};
            const bool moves = i + 1 < nodes.size() && i >= continents_->courses[river].drawn;
            const double step = moves ? length(nodes[i + 1].at - nodes[i].at) : 0;
            const Vec3 shift = Vec3{warp[0][i], warp[1][i], warp[2][i]} * (0.5 * std::min(step, cell_ / radius_));
            own.at = unit(nodes[i].at + shift) * radius_;
            // A junction may move upstream of its node.
            const std::size_t ahead = std::min(i + 2, nodes.size() - (valleys_[river].trunk ? 2 : 1));
            own.width = within_limits(width_for(nodes[ahead].discharge));
            if (i + 1 < nodes.size() || !valleys_[river].trunk) {
                own.own_discharge = std::max(own.own_discharge, nodes[i].discharge - joined.discharge);
                own.own_catchment = std::max(own.own_catchment, nodes[i].catchment - joined.catchment);
            }
            knots[i] = own;
        }
        round_corners(knots);
        return knots;
    }

    /// Ends a tributary's nodes on its trunk's channel, heading downstream.
    void lead_into_trunk(std::vector<Knot>& nodes, const Valley& trunk, double along) const {
        const PlanetChannel channel(trunk);
        const Vec3 end = channel.at(along).at;
        const Vec3 heading = unit(unit(end - channel.at(along - 1).at) + trunk.place_at(along).heading);
        const Vec3 from = nodes.back().at - end;
        const Vec3 left = left_at(end, heading);
        const Vec3 back = left * std::copysign(junction_heading.y, dot(from, left)) - heading * junction_heading.x;
        for (const double share : {0.4, 0.0}) {
            Knot knot = nodes.back();
            knot.at = unit(end + back * (share * length(from))) * radius_;
            nodes.push_back(knot);
        }
    }

    /// A smooth line by the nodes, with a wander of its own. Its `along` is in metres.
    [[nodiscard]] Valley guide_for(std::size_t river) {
        const Valley& valley = valleys_[river];
        std::vector<Knot> nodes = valley.trunk ? std::move(nodes_[river]) : nodes_of(river);
        if (valley.trunk) {
            lead_into_trunk(nodes, valleys_[*valley.trunk], valley.joins_at);
        }
        const Valley through = measured(std::move(nodes));
        // What a disk drew is followed closely.
        const std::size_t drawn = std::min(continents_->courses[river].drawn, through.knots.size());
        const double free_from = drawn > 0 ? through.knots[drawn - 1].along : -cell_;
        const std::vector<double> places = places_up_to(through.knots.back().along, [&](double along) {
            return std::max(spacing_at(through, along) / 3, through.place_at(along).knot.width);
        });
        std::vector<Knot> knots;
        knots.reserve(places.size());
        for (const double along : places) {
            auto [knot, heading] = through.place_at(along);
            const auto number = static_cast<double>(knots.size());
            const double wander = 0.13 * spacing_at(through, along) * noise(valley.seed, {number, 0}, 1.8) *
                                  smoothstep(0, cell_, along - free_from) *
                                  smoothstep(3, 7, static_cast<double>(places.size()) - number);
            knot.at = unit(knot.at + left_at(knot.at, heading) * wander) * radius_;
            knot.gauge = gauge_at(knot.at, knot.width);
            knots.push_back(knot);
        }
        widen_bends(knots);
        return measured(std::move(knots));
    }

    /// Metres along the guide to the shore that it last leaves.
    [[nodiscard]] double shore_on(const Valley& guide) const {
        const auto at_sea = [&](double along) {
            return continents_->elevation_at(unit(guide.place_at(along).knot.at)) <= 0;
        };
        double sea = guide.knots.back().along;
        double land = sea;
        const double shortest = sea / 4;
        while (land > shortest && at_sea(land)) {
            sea = std::exchange(land, std::max(shortest, land - cell_ / 4));
        }
        while (sea - land > 1) {
            const double middle = (sea + land) / 2;
            (at_sea(middle) ? sea : land) = middle;
        }
        return sea;
    }

    /// Leaves a tributary the nodes that keep clear of its trunk.
    [[nodiscard]] Approach approach_of(const Valley& guide, std::size_t tributary) {
        constexpr std::size_t nodes_at_risk = 8;
        std::vector<Knot>& nodes = nodes_[tributary] = nodes_of(tributary);
        const Knot last = nodes.back();
        const auto& course = continents_->courses[tributary].nodes;
        const double clear = 0.35 * std::min(cell_, radius_ * length(course.back().at - course[course.size() - 2].at));
        std::size_t kept = nodes.size() - std::min(nodes.size() - 1, nodes_at_risk);
        Approach approach = approach_from(nodes[kept - 1], guide);
        for (; kept + 1 < nodes.size(); ++kept) {
            const Approach next = approach_from(nodes[kept], guide);
            if (next.distance < clear + 1.5 * next.widths) {
                break;
            }
            approach = next;
        }
        nodes.resize(kept);
        nodes.back().own_discharge = last.own_discharge;
        nodes.back().own_catchment = last.own_catchment;
        return approach;
    }

    /// Picks where each tributary joins, in metres along the guide, and sorts them.
    void plan_junctions(std::vector<Join>& joins, const Valley& guide, double end) {
        std::vector<std::pair<Approach, Join*>> approaches;
        approaches.reserve(joins.size());
        for (Join& join : joins) {
            approaches.emplace_back(approach_of(guide, join.tributary), &join);
        }
        std::ranges::stable_sort(approaches, std::greater{}, [](const auto& entry) { return entry.first.along; });
        // From the mouth up, each keeps out of the way of the last on its side.
        const double last = end - std::min(estuary_length * guide.knots.back().width, end / 4);
        const double first = std::min(spring_length * guide.knots[0].width, end / 2);
        std::array limits{last, last - (last - first) / 2 * std::min(1.0, 10 * guide.knots.back().width / end)};
        for (const auto& [approach, join] : approaches) {
            double& limit = limits[approach.from_left ? 0 : 1];
            const double along = std::min(best_junction(approach, guide), limit);
            limit = std::min(along - 4 * approach.widths, approach.along + 0.2 * approach.distance);
            // Those that would lie too near the source keep their order just below it.
            join->along = along >= first ? along : first * mix(0.3, 1, cell_ / (cell_ + first - along));
        }
        std::ranges::stable_sort(joins, {}, &Join::along);
    }

    /// Metres along the guide to each knot. They are close together near the ends and the junctions.
    [[nodiscard]] static std::vector<double> knot_places(const Valley& guide, double end, std::span<const Join> joins) {
        constexpr double growth = 0.3;
        return places_up_to(end, [&](double along) {
            const auto next = std::ranges::upper_bound(joins, along, {}, &Join::along);
            const double to_event = std::min(along - (next != joins.begin() ? std::prev(next)->along : 0),
                                             (next != joins.end() ? next->along : end) - along);
            const double width = guide.place_at(along).knot.width;
            return std::min(std::max(spacing_at(guide, along), width / 2),
                            std::max(closest_knots * width, growth * to_event));
        });
    }

    /// `along` and the joins are still in metres.
    void size_knot(Knot& knot, std::size_t river, double end, double spring) const {
        const Valley& valley = valleys_[river];
        knot.own_discharge *= mix(1.0 / 16, 1, smoothstep(0, spring, knot.along));
        knot.flow = knot.own_discharge;
        for (const Join& join : valley.joins) {
            knot.flow += join.discharge * smoothstep(-2, 3, (knot.along - join.along) / knot.width);
        }
        double width = within_limits(width_for(knot.flow));
        if (valley.trunk) {
            constexpr double funnel = 0.1;
            const double trunk = valleys_[*valley.trunk].place_at(valley.joins_at).knot.width;
            width = std::min(width, trunk + funnel * (end - knot.along));
        } else if (continents_->courses[river].mouth.into == Mouth::Into::sea) {
            const double seaward = std::max(0.0, 1 - ((end - knot.along) / width - run_out_to_sea) / estuary_length);
            width *= mix(1, SolveSettings{}.mouth_flare, square(seaward));
        }
        knot.width = within_limits(width);
        // Some reaches have longer bends than others.
        const double stretch = 1 + 0.7 * smoothstep(-0.3, 0.9, noise(valley.seed, {knot.along, cell_}, 0.8 * cell_));
        knot.gauge =
            gauge_at(knot.at, knot.width) * mix(stretch, 1, smoothstep(0.02 * cell_, 0.06 * cell_, knot.width));
        // The widest rivers take their bends from the valley alone.
        knot.swing = least_swing * smoothstep(0.12 * cell_, 0.04 * cell_, knot.width);
    }

    void lay_one(std::size_t river) {
        Valley& valley = valleys_[river];
        const Valley guide = guide_for(river);
        double end = guide.knots.back().along;
        if (continents_->courses[river].mouth.into == Mouth::Into::sea) {
            end = std::min(end, shore_on(guide) + run_out_to_sea * guide.knots.back().width);
        }
        plan_junctions(valley.joins, guide, end);

        const std::vector<double> metres = knot_places(guide, end, valley.joins);
        const double spring = std::min(spring_length * guide.knots[0].width, end / 2);
        std::vector<double> gauges(metres.size());
        valley.knots.resize(metres.size());
        for (std::size_t i = 0; i < metres.size(); ++i) {
            Knot& knot = valley.knots[i] = guide.place_at(metres[i]).knot;
            knot.at = unit(knot.at) * radius_;
            size_knot(knot, river, end, spring);
            if (i > 0) {
                const Knot& before = valley.knots[i - 1];
                gauges[i] = gauges[i - 1] + 2 * length(knot.at - before.at) / (knot.gauge + before.gauge);
            }
            knot.along = gauges[i];
        }
        for (Join& join : valley.joins) {
            join.along = valleys_[join.tributary].joins_at = interpolate(gauges, metres, join.along);
        }
    }

    const Continents* continents_;
    double radius_;
    double cell_; ///< Metres.
    std::vector<Valley> valleys_;
    std::vector<std::vector<Knot>> nodes_; ///< Of each tributary, from when its junction is planned until it is laid.
};

} // namespace

std::vector<Valley> lay_valleys(const Continents& continents, const Context& context) {
    return ValleyLayer(continents).lay(context);
}

} // namespace headwater
