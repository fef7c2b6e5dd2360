#include "planet/surface/channel.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/angles.hpp"
#include "core/random.hpp"
#include "solve/course.hpp"

namespace headwater {
namespace {

constexpr std::size_t points_in_a_bend = 22;
/// In turns. Where there is room, a channel heads off its valley's line by at least this.
constexpr double least_free_swing = 0.09;
/// A bend of this radius, in gauges, has the deepest pool and the widest bar.
constexpr double full_bend_radius = 7;

/// An arc counts up to this many corridors away, where it may still be nearer than one with a wider corridor.
constexpr double corridor_margin = 1.4;

/// The streams of random values that one river draws on.
enum class Chance : std::uint8_t { length, swing, sharpness, drift, left_bank, right_bank };

double wobble(std::uint64_t seed, Chance chance, double place, int which = 0) {
    return noise(stir(seed, static_cast<int>(chance)), {place, static_cast<double>(which)}, 1);
}

Vec2 point_on(const std::array<Vec2, 4>& bend, double t) {
    const Vec2 middle = mix(bend[1], bend[2], t);
    return mix(mix(mix(bend[0], bend[1], t), middle, t), mix(middle, mix(bend[2], bend[3], t), t), t);
}

double corridor_for(double width) { return 1.7 * width + 10; }

/// The share of its half width by which a bank juts or recedes between the control points.
double raggedness(const ChannelPoint& point, std::uint64_t seed, Chance side) {
    // In metres. A patch's stations could not follow anything shorter.
    constexpr double shortest_bay = 20;
    double share = 0;
    double gauges = 1;
    double size = 0.1;
    for (int octave = 4; octave < 8 && gauges * point.width() > shortest_bay; ++octave) {
        share += size * smoothstep(shortest_bay, 2 * shortest_bay, gauges * point.width()) *
                 wobble(seed, side, point.along / gauges, octave);
        gauges *= 0.4;
        size *= 0.48;
    }
    return share;
}

/// `outer` is from -1 on the inside of a full bend to 1 on its outside.
HalfSection half_of(const Knot& knot, double outer, std::uint64_t seed, Chance side) {
    const auto random = [&](int which, double gauges) { return wobble(seed, side, knot.along / gauges, which); };
    const double pool = 2 * std::abs(outer) - 1;
    const double inner = std::max(0.0, -outer);
    HalfSection half{.level = knot.level,
                     .half_width = knot.width / 2 * (1 - 0.07 * pool + 0.12 * random(0, 7) + 0.07 * random(1, 2.2)),
                     .depth = knot.depth * (1 + 0.3 * pool),
                     .outer = outer,
                     .rise = (1 + 0.8 * std::max(0.0, outer)) * (1 + 0.2 * random(2, 2)) / CarveSettings{}.bank_slope,
                     .daylight = 1,
                     .embanked = embanked_at(knot.level)};
    // A patch's rows cross a river askew, so a bank must also hold the water a little upstream.
    half.freeboard =
        (0.2 + 0.1 * std::min(knot.depth, 8.0)) * (1.2 + 0.2 * random(3, 2.5)) + 0.45 * knot.slope * knot.width;
    const double climb = std::max(1.3 * knot.bank, 1.5 * half.freeboard);
    // A bar is a long, low slope, whatever the river's size.
    const double run = mix(climb / half.rise, std::max(climb / half.rise, 0.45 * knot.width), inner);
    half.rise = climb / run;
    half.bank_width = std::min(run + 0.1 * knot.width + profile_cell, 0.7 * knot.width + 5);
    return half;
}

} // namespace

double channel_reach(const Knot& knot) {
    // Bends take their size from up to a bend away, and lean a little up and down the valley.
    constexpr double lean = 8;
    return (knot.drift + bulge_for(knot.swing) + lean) * 1.2 * knot.gauge + 1.5 * corridor_for(knot.width);
}

void ChannelPoint::add(const ChannelPoint& other, double weight) {
    at = at + other.at * weight;
    along += weight * other.along;
    velocity += weight * other.velocity;
    slope += weight * other.slope;
    corridor += weight * other.corridor;
    halves[0].add(other.halves[0], weight);
    halves[1].add(other.halves[1], weight);
}

std::optional<BesideChannel> locate(std::span<const ChannelArc* const> arcs, Vec3 position, Vec3 up) {
    const ChannelArc* nearest = arcs.front();
    Arc::Foot best{.distance = std::numeric_limits<double>::infinity()};
    for (const ChannelArc* arc : arcs) {
        // The chord tells quickly that most arcs are too far off.
        if (arc->shape.bounds(position, 0).least > std::min(best.distance, corridor_margin * arc->corridor)) {
            continue;
        }
        if (const Arc::Foot foot = arc->shape.foot(position, up); foot.distance < best.distance) {
            best = foot;
            nearest = arc;
        }
    }
    if (best.distance >= nearest->corridor) {
        return std::nullopt;
    }
    BesideChannel beside{
        .foot = nearest->controls.at(best.t), .heading = unit(nearest->shape.tangent(best.t)), .offset = best.distance};
    if (beside.offset >= beside.foot.corridor) {
        return std::nullopt;
    }
    // Round the end of a river, its two halves merge.
    const double leftward = dot(unit(best.gap), cross(up, beside.heading));
    const double left = smoothstep(-0.4, 0.4, leftward);
    beside.half = mix(beside.foot.halves[1], beside.foot.halves[0], left);
    const double on_left = left > 0 ? raggedness(beside.foot, nearest->seed, Chance::left_bank) : 0;
    const double on_right = left < 1 ? raggedness(beside.foot, nearest->seed, Chance::right_bank) : 0;
    // The bed's middle stays smooth.
    beside.half.half_width *=
        1 + mix(on_right, on_left, left) * smoothstep(0.2, 0.85, beside.offset / beside.half.half_width);
    return beside;
}

PlanetChannel::PlanetChannel(const Valley& valley)
    : valley_(&valley), bends_(static_cast<std::size_t>(std::max(1.0, valley.knots.back().along / usual_bend))),
      pitch_(valley.knots.back().along / static_cast<double>(bends_)) {}

std::size_t PlanetChannel::arc_count() const { return bends_ * points_in_a_bend - 1; }

double PlanetChannel::start_of(std::size_t bend) const {
    if (bend == 0 || bend >= bends_) {
        return bend == 0 ? 0 : valley_->knots.back().along;
    }
    const auto number = static_cast<double>(bend);
    return number * pitch_ + (longest_bend - usual_bend) / 2 * wobble(valley_->seed, Chance::length, number);
}

std::size_t PlanetChannel::bend_at(double along) const {
    const auto nearest = static_cast<std::size_t>(std::clamp(along / pitch_ + 0.5, 0.0, static_cast<double>(bends_)));
    return std::min(nearest > 0 && along < start_of(nearest) ? nearest - 1 : nearest, bends_ - 1);
}

PlanetChannel::Inflection PlanetChannel::inflection(std::size_t number) const {
    const double along = start_of(number);
    if (number == bends_) {
        return {.at = {along, 0}, .heading = {1, 0}};
    }
    const Knot knot = valley_->place_at(along).knot;
    const std::uint64_t seed = valley_->seed;
    const auto place = static_cast<double>(number);
    // Neighbouring swings must be alike, or the bend between them would have a tight corner.
    const double free = mix(least_free_swing, fullest_swing, 0.55 + 0.5 * wobble(seed, Chance::swing, place / 3.2));
    const double swing = std::min(knot.swing, free) * (0.92 + 0.08 * wobble(seed, Chance::sharpness, place));
    const auto drift = [&](double at) { return knot.drift * wobble(seed, Chance::drift, at / 5); };
    const double course = turns_of({2 * pitch_, drift(place + 1) - drift(place - 1)});
    const double turns = course + ((number + seed) % 2 == 0 ? swing : -swing);
    return {{along, drift(place)}, {cosine_of_turns(turns), sine_of_turns(turns)}, swing};
}

PlanetChannel::Bend PlanetChannel::bend(std::size_t number) const {
    const Inflection from = inflection(number);
    const Inflection to = inflection(number + 1);
    // A little longer than a circle's handles, which keeps the tightest part of an uneven bend widest.
    const auto handle = [&](double own, double other) {
        return 1.08 * distance(from.at, to.at) / (3 * square(cosine_of_turns(mix(own, other, 0.8) / 2)));
    };
    return {from.at, from.at + from.heading * handle(from.swing, to.swing),
            to.at - to.heading * handle(to.swing, from.swing), to.at};
}

/// The valley's figures there, with the channel's position. The figures go by `t`, since a full bend runs backwards.
Knot PlanetChannel::knot_on(const Bend& bend, double t) const {
    const Vec2 point = point_on(bend, t);
    const auto [abeam, heading] = valley_->place_at(point.x);
    Knot knot = valley_->place_at(mix(bend[0].x, bend[3].x, t)).knot;
    knot.at = unit(abeam.at + left_at(abeam.at, heading) * (point.y * abeam.gauge)) * length(valley_->knots[0].at);
    return knot;
}

std::vector<ChannelPoint> PlanetChannel::points(std::size_t first, std::size_t count) const {
    // A point's bend is measured between those this many places up and down the line.
    constexpr std::size_t look = 2;
    const std::size_t from = first - std::min(first, look);
    const std::size_t end = std::min(first + count + look, arc_count() + 2);
    std::vector<Knot> knots;
    knots.reserve(end - from);
    Bend current;
    for (std::size_t i = from; i < end; ++i) {
        const std::size_t number = std::min(i / points_in_a_bend, bends_ - 1);
        if (i == from || i == number * points_in_a_bend) {
            current = bend(number);
        }
        knots.push_back(knot_on(current, static_cast<double>(i - number * points_in_a_bend) / points_in_a_bend));
    }
    std::vector<ChannelPoint> result;
    result.reserve(count);
    for (std::size_t i = first - from; result.size() < count; ++i) {
        const Knot& knot = knots[i];
        const bool inside = i >= look && i + look < knots.size();
        const double turn = inside ? turn_at(knots[i - look].at, knot.at, knots[i + look].at) : 0;
        double leftward = std::clamp(full_bend_radius * knot.gauge * turn, -1.5, 1.5);
        leftward *= 1 - square(leftward) / 6.75;
        ChannelPoint& point =
            result.emplace_back(ChannelPoint{.at = knot.at,
                                             .along = knot.along,
                                             .slope = knot.slope,
                                             .corridor = corridor_for(knot.width),
                                             .halves = {half_of(knot, -leftward, valley_->seed, Chance::left_bank),
                                                        half_of(knot, leftward, valley_->seed, Chance::right_bank)}});
        point.velocity = knot.flow / wet_area(point.width(), point.depth());
    }
    return result;
}

ChannelPoint PlanetChannel::at(double along) const {
    const std::size_t number = bend_at(along);
    const double share = (along - start_of(number)) / (start_of(number + 1) - start_of(number));
    const double place = std::clamp((static_cast<double>(number) + share) * points_in_a_bend - 0.5, 0.0,
                                    static_cast<double>(arc_count()));
    const std::size_t arc = std::min(static_cast<std::size_t>(place), arc_count() - 1);
    const std::vector<ChannelPoint> three = points(arc, 3);
    return Controls<ChannelPoint>{std::span(three).first<3>(), arc == 0, arc + 1 == arc_count()}.at(
        place - static_cast<double>(arc));
}

PlanetChannel::Piece& PlanetChannel::piece(std::size_t number) {
    const auto [entry, is_new] = pieces_.try_emplace(number);
    if (is_new) {
        entry->second.bend = bend(number);
    }
    return entry->second;
}

double PlanetChannel::floor_offset(double along, double follow) {
    const Bend& curve = piece(bend_at(along)).bend;
    const double t = std::clamp((along - curve[0].x) / (curve[3].x - curve[0].x), 0.0, 1.0);
    return mix(mix(curve[0].y, curve[3].y, t), point_on(curve, t).y, follow);
}

Ball PlanetChannel::ball_round(const Bend& bend) const {
    const Knot start = knot_on(bend, 0);
    const Knot middle = knot_on(bend, 0.5);
    const Knot end = knot_on(bend, 1);
    // Its last arc ends a little way into the next bend.
    return {middle.at, 1.3 * std::max(length(start.at - middle.at), length(end.at - middle.at)) +
                           1.5 * corridor_for(std::max({start.width, middle.width, end.width}))};
}

void PlanetChannel::draw(Piece& piece, std::size_t number) const {
    const std::size_t first = number * points_in_a_bend;
    const std::size_t count = std::min(points_in_a_bend, arc_count() - first);
    piece.points = points(first, count + 2);
    piece.arcs.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Controls<ChannelPoint> controls{std::span<const ChannelPoint>(piece.points).subspan(i).first<3>(),
                                              first + i == 0, first + i + 1 == arc_count()};
        piece.arcs.push_back({first + i, controls, Arc(controls),
                              std::ranges::max(controls.points, {}, &ChannelPoint::corridor).corridor, valley_->seed});
    }
}

void PlanetChannel::gather(double from, double to, const Ball& ball, std::vector<const ChannelArc*>& arcs) {
    const std::size_t last = bend_at(to);
    for (std::size_t number = bend_at(from); number <= last; ++number) {
        Piece& own = piece(number);
        if (!own.ball) {
            own.ball = ball_round(own.bend);
        }
        if ((!arcs.empty() && arcs.back()->number / points_in_a_bend >= number) || !own.ball->meets(ball)) {
            continue;
        }
        if (own.arcs.empty()) {
            draw(own, number);
        }
        for (const ChannelArc& arc : own.arcs) {
            if (arc.shape.bounds(ball.centre, ball.radius).least <= corridor_margin * arc.corridor) {
                arcs.push_back(&arc);
            }
        }
    }
}

} // namespace headwater
