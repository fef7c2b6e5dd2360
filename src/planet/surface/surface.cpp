#include "planet/surface/surface.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "carve/profile.hpp"
#include "core/random.hpp"
#include "ground/noise.hpp"

namespace headwater {
namespace {

/// The most directions that share a search.
constexpr std::size_t longest_batch = 64;
/// A place takes its figures from the arcs that are up to this many times as far off as the nearest, for their reach.
/// So they change smoothly where two are equally near.
constexpr double blended_arcs = 1.1;

/// Drops the arcs that another beats all over a ball.
void keep_nearest(std::vector<const ChannelArc*>& arcs, const Ball& ball) {
    double limit = std::numeric_limits<double>::infinity();
    for (const ChannelArc* arc : arcs) {
        limit = std::min(limit, arc->shape.bounds(ball.centre, ball.radius).most);
    }
    std::erase_if(arcs,
                  [&](const ChannelArc* arc) { return arc->shape.bounds(ball.centre, ball.radius).least > limit; });
}

/// What a river's former courses leave on its plain, in heights of its bank: a silted channel along one contour of a
/// noise, and ridges and swales along those on one side of it.
double old_bends(double smooth, double rough) {
    const double noise = smooth + 0.04 * rough;
    const double scrolls = smoothstep(0.03, 0.08, noise) * smoothstep(0.45, 0.1, noise);
    return 0.2 * scrolls * (1 + 2 * rough) * sine_of_turns(noise * (14 + 12 * noise)) -
           0.85 * smoothstep(0.055, 0.01, std::abs(noise));
}

} // namespace

SurfaceSampler::SurfaceSampler(const PlanetSurface& surface)
    : surface_(&surface), radius_(surface.continents->settings.radius) {}

void SurfaceSampler::add_valley(std::span<const ValleyArc> names, const Ball& ball) {
    const std::size_t river = names.front().river;
    const Valley& valley = surface_->valleys[river];
    PlanetChannel& channel = channels_.try_emplace(river, valley).first->second;
    NearValley near{&channel, {}};
    NearChannel near_channel{river, {}};
    double farthest = 1; // In reaches: no place in the ball is farther than this from its nearest arc.
    for (const ValleyArc name : names) {
        const Controls<Knot> controls = valley.controls(name.arc);
        const auto& knots = controls.points;
        const Arc shape(controls);
        const Arc::Bounds bounds = shape.bounds(ball.centre, ball.radius);
        const auto [narrowest, widest] = std::minmax({knots[0].reach, knots[1].reach, knots[2].reach});
        if (bounds.least < widest) {
            near.arcs.push_back({controls, shape, widest});
            farthest = std::min(farthest, bounds.most / narrowest);
        }
        if (bounds.least < std::max({channel_reach(knots[0]), channel_reach(knots[1]), channel_reach(knots[2])})) {
            channel.gather(controls.value(&Knot::along, 0), controls.value(&Knot::along, 1), ball, near_channel.arcs);
        }
    }
    std::erase_if(near.arcs, [&](const NearArc& arc) {
        return arc.shape.bounds(ball.centre, ball.radius).least > blended_arcs * (farthest + 1e-6) * arc.widest;
    });
    if (!near.arcs.empty()) {
        near_valleys_.push_back(std::move(near));
    }
    if (!near_channel.arcs.empty()) {
        near_channels_.push_back(std::move(near_channel));
    }
}

void SurfaceSampler::look_round(const Ball& ball) {
    near_valleys_.clear();
    near_channels_.clear();
    surface_->index.find(ball, found_);
    for (auto first = found_.begin(); first != found_.end();) {
        const auto end = std::find_if(first, found_.end(), [&](ValleyArc name) { return name.river != first->river; });
        add_valley({first, end}, ball);
        first = end;
    }
}

std::span<const SurfaceSampler::NearChannel> SurfaceSampler::channels_in(const Ball& ball) {
    look_round(ball);
    return near_channels_;
}

std::optional<SurfaceSampler::Floor> SurfaceSampler::floor_of(const NearValley& valley, Vec3 up, Grain grain) {
    feet_.clear();
    double nearest = 1; // In reaches.
    for (const NearArc& arc : valley.arcs) {
        const Arc::Foot foot = arc.shape.foot(up * radius_, up);
        feet_.emplace_back(foot, foot.distance / arc.controls.value(&Knot::reach, foot.t));
        nearest = std::min(nearest, feet_.back().second);
    }
    if (nearest >= 1) {
        return std::nullopt;
    }
    const auto weight_at = [limit = blended_arcs * (nearest + 1e-6)](double reaches) {
        return square(std::max(0.0, limit - reaches)) * std::max(0.0, 1 - reaches);
    };
    double total = 0;
    for (const auto& [foot, reaches] : feet_) {
        total += weight_at(reaches);
    }
    Knot knot;
    double leftward = 0;
    for (std::size_t i = 0; i < feet_.size(); ++i) {
        const auto& [foot, reaches] = feet_[i];
        if (const double weight = weight_at(reaches) / total; weight > 0) {
            const NearArc& arc = valley.arcs[i];
            const Vec3 tangent = arc.shape.tangent(foot.t);
            Knot own = arc.controls.at(foot.t);
            // Carried on past their ends, neighbouring arcs agree, and leave no terraces.
            const double past = dot(foot.gap, tangent) / dot(tangent, tangent);
            own.along += past * arc.controls.rate(&Knot::along, foot.t);
            own.level += (arc.controls.last ? std::min(past, 0.0) : past) * arc.controls.rate(&Knot::level, foot.t);
            knot.add(own, weight);
            leftward += weight * dot(foot.gap, unit(cross(up, tangent)));
        }
    }
    const double from_line = nearest * knot.reach;
    const double shift = valley.channel->floor_offset(knot.along, knot.follow) * knot.gauge *
                         smoothstep(knot.reach, knot.belt, from_line);
    leftward = std::clamp(leftward, -from_line, from_line);
    const double from_middle = std::sqrt(std::max(0.0, square(from_line) + shift * (shift - 2 * leftward)));

    // The sides have spurs and hollows, and the plain rises a little towards them.
    double climbed = std::clamp((from_middle - knot.plain) / (knot.reach - knot.plain), 0.0, 1.0);
    const double bias = square((1 + 0.75 * grain.rough) / (1 - 0.75 * grain.rough));
    climbed = climbed * bias / (1 + climbed * (bias - 1));
    const double side = mix(smoothstep(0, 1, climbed), climbed * (2 - climbed), smoothstep(0, 0.2, climbed) * 0.7);
    const double outward = std::min(1.0, from_middle / knot.plain);
    const double banks = 0.9 + 0.4 * grain.rough + 0.3 * square(outward) +
                         (1 - knot.follow) * smoothstep(1, 0.6, outward) * old_bends(grain.smooth, grain.rough);
    const double height = std::max(0.0, knot.level) + knot.bank * std::max(banks, 0.25);
    return Floor{height, side, embanked_at(knot.level), square((1 - side) / square(from_middle + knot.width))};
}

/// Every valley cuts. Where the land is lower than a floor, the nearest has the greatest say in filling it.
double SurfaceSampler::with_valleys(double height, Vec3 up, Grain grain) {
    floors_.clear();
    for (const NearValley& valley : near_valleys_) {
        if (const auto floor = floor_of(valley, up, grain)) {
            height = std::min(height, mix(floor->height, height, floor->side));
            floors_.push_back(*floor);
        }
    }
    double fill = 0;
    double total = 0;
    for (const Floor& floor : floors_) {
        fill += floor.say * floor.holds * (1 - floor.side) * std::max(0.0, floor.height - height);
        total += floor.say;
    }
    return total > 0 ? height + fill / total : height;
}

/// As in the carve, beds outrank banks and the deepest bed wins. On land, the nearer river has the greater say.
double SurfaceSampler::with_channels(double height, Vec3 up) const {
    static const CarveSettings natural;
    double bed = std::numeric_limits<double>::infinity();
    double change = 0;
    double total = 0;
    for (const NearChannel& channel : near_channels_) {
        auto beside = locate(channel.arcs, up * radius_, up);
        if (!beside) {
            continue;
        }
        const double beyond = beside->beyond();
        if (beyond < 0) {
            bed = std::min(bed, bed_height(beside->half, beside->offset, height, natural, profile_cell));
            continue;
        }
        const double room = beside->foot.corridor - beside->offset;
        const double weight = square(room / (room + beyond) / (beyond + 1e-3));
        beside->half.meet(height, natural.style);
        change += weight * (bank_height(beside->half, beyond, room, height, natural, profile_cell) - height);
        total += weight;
    }
    if (!std::isinf(bed)) {
        return bed;
    }
    return total > 0 ? height + change / total : height;
}

void SurfaceSampler::sample(std::span<const Vec3> directions, std::span<float> heights, std::span<float> uncarved) {
    const Continents& continents = *surface_->continents;
    continents.ground_at(directions, heights);
    std::ranges::copy(heights.first(uncarved.size()), uncarved.begin());
    const Fractal spurs{stir(continents.seed, 23), 0.8 * relief_size(continents.settings) / radius_, 5, 0.5F};
    const Fractal bends{stir(continents.seed, 24), 3 * spurs.size, 2, 0.25F};
    const double batch_radius = mean_cell(1, continents.size) / 100;
    std::array<float, longest_batch> rough{};
    std::array<float, longest_batch> smooth{};
    for (std::size_t first = 0, count = 0; first < directions.size(); first += count) {
        double spread = 0;
        for (count = 1; count < longest_batch && first + count < directions.size(); ++count) {
            const double gap = length(directions[first + count] - directions[first]);
            if (gap > batch_radius) {
                break;
            }
            spread = std::max(spread, gap);
        }
        const Ball ball{directions[first] * radius_, spread * radius_};
        look_round(ball);
        if (near_valleys_.empty() && near_channels_.empty()) {
            continue;
        }
        for (NearChannel& channel : near_channels_) {
            keep_nearest(channel.arcs, ball);
        }
        sample_noise(spurs, directions.subspan(first, count), std::span(rough).first(count));
        sample_noise(bends, directions.subspan(first, count), std::span(smooth).first(count));
        for (std::size_t i = first; i < first + count; ++i) {
            const auto ground =
                static_cast<float>(with_valleys(heights[i], directions[i], {rough[i - first], smooth[i - first]}));
            heights[i] = static_cast<float>(with_channels(ground, directions[i]));
            if (!uncarved.empty()) {
                uncarved[i] = ground;
            }
        }
    }
}

} // namespace headwater
