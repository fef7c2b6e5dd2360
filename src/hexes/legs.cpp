#include "hexes/legs.hpp"

#include <algorithm>
#include <cmath>

#include "core/centreline.hpp"
#include "core/random.hpp"

namespace headwater {
namespace {

constexpr double confluence_slope = 0.004;

Vec2 to_the_millimetre(Vec2 point) { return Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000; }

} // namespace

/// Each pair is at the apex, then at the middle.
struct Legs::Half {
    Vec2 apex;
    Vec2 control;
    Vec2 middle;
    std::array<double, 2> levels{};
    std::array<double, 2> widths{};
    std::array<double, 2> freedom{1, 1}; ///< 0 where the line may not swing.
    std::array<double, 2> veers{};       ///< The tangent of the angle by which a meander turns it to the left.
    double pool = 0;                     ///< Metres from the apex that are calm.
    double discharge = 0;
    double leftward = 1; ///< -1 if the water runs from the middle to the apex.

    [[nodiscard]] double metres() const { return distance(apex, control) + distance(control, middle); }
    [[nodiscard]] double pool_share() const { return std::min(0.85, pool / metres()); }
    [[nodiscard]] double falling_metres() const { return (1 - pool_share()) * metres(); }
};

Legs::Legs(const HexLattice& lattice, const StreamTree& tree, std::span<const KnotFlow> flows)
    : lattice_(&lattice), tree_(&tree), flows_(flows), pools_(flows.size()),
      stride_(std::max(4.0, lattice.map().settings.cell_size)) {
    for (std::size_t i = 1; i < flows.size(); ++i) {
        if (const std::size_t below = tree.knots[i].below; flows[i].flowing && flows[below].main != i) {
            const double reach = width_at(below) + width_at(i) + 2 * bank_reach(lattice.map().settings.cell_size);
            pools_[below] = std::max(pools_[below], reach);
        }
    }
}

bool Legs::runs_on(std::size_t knot) const {
    return knot != 0 && flows_[tree_->knots[knot].below].main == knot && !meets_sea(knot);
}

bool Legs::meets_sea(std::size_t knot) const {
    const HexMap& map = lattice_->map();
    return knot == 0 ? map.flow(tree_->hex.beyond(map.flow(tree_->hex).exit)).water == HexWater::sea
                     : tree_->knots[tree_->knots[knot].below].drowned;
}

Vec2 Legs::middle_below(std::size_t knot) const {
    return knot == 0 ? lattice_->gate(tree_->hex).crossing.at
                     : mix(flows_[knot].at, flows_[tree_->knots[knot].below].at, 0.5);
}

Vec2 Legs::middle_above(std::size_t knot) const {
    if (const auto inflow = tree_->knots[knot].inflow) {
        return lattice_->gate(*inflow).crossing.at;
    }
    return flows_[knot].main != no_knot ? middle_below(flows_[knot].main) : flows_[knot].at * 2 - middle_below(knot);
}

Vec2 Legs::apex(std::size_t knot) const {
    return mix(flows_[knot].at, mix(middle_above(knot), middle_below(knot), 0.5), 0.5);
}

/// It swings one way past each knot and back between two, as far as its width and its slope allow.
double Legs::veer(std::size_t knot, bool at_apex) const {
    const HexKnot& own = tree_->knots[knot];
    if (knot == 0 || own.inflow || own.drowned || meets_sea(knot) || (at_apex ? pools_[knot] > 0 : !runs_on(knot))) {
        return 0;
    }
    const double spacing = lattice_->spacing();
    const double slope = (flows_[knot].level - flows_[own.below].level) / spacing;
    const double most = std::clamp(0.13 * spacing / width_at(own.below) - 0.45, 0.0, 1.1);
    const double chance = random_at(stir(lattice_->map().settings.seed, at_apex ? 47 : 48), own.node.q, own.node.r);
    return (at_apex ? most : -most) * mix(0.3, 1, smoothstep(0.05, 0.01, slope)) * std::min(1.0, 0.55 + 0.8 * chance);
}

Legs::Half Legs::half_at(std::size_t knot, Vec2 middle) const {
    return {.apex = apex(knot),
            .control = mix(flows_[knot].at, middle, 0.5),
            .middle = middle,
            .levels = {flows_[knot].level, flows_[knot].level},
            .widths = {width_at(knot), width_at(knot)},
            .freedom = {pools_[knot] > 0 ? 0.0 : 1.0, 1},
            .veers = {veer(knot, true), 0},
            .pool = pools_[knot],
            .discharge = flows_[knot].discharge};
}

Legs::Half Legs::lower_half(std::size_t knot) const {
    const Vec2 middle = middle_below(knot);
    const Vec2 heading = unit(middle - flows_[knot].at);
    Half half;
    if (meets_sea(knot)) {
        const double sea = lattice_->map().settings.sea_level.value_or(0);
        const double metres = 0.3 * lattice_->spacing();
        half = {.apex = middle + heading * metres,
                .control = middle + heading * (metres / 2),
                .middle = middle,
                .levels = {sea, sea},
                .widths = {std::min(2 * width_at(knot), 0.3 * lattice_->spacing()), 0},
                .freedom = {0, 0}};
    } else {
        half = half_at(tree_->knots[knot].below, middle);
        if (!runs_on(knot)) {
            half.control = middle + heading * (distance(middle, half.apex) / 2);
            half.widths[0] = width_at(knot);
            half.freedom[0] = 0;
        }
        half.veers[1] = veer(knot, false);
    }
    half.widths[1] = width_at(knot);
    half.discharge = flows_[knot].discharge;
    half.leftward = -1;
    return half;
}

/// From half a stride off the apex, so that a tributary ends between two stations, to the middle.
std::vector<LegPoint> Legs::points_of(const Half& half) const {
    const HexSettings& settings = lattice_->map().settings;
    const std::uint64_t seed = stir(settings.seed, 41);
    const double spacing = lattice_->spacing();
    const auto count = static_cast<std::size_t>(std::ceil(half.metres() / stride_));
    const double rise = half.levels[1] - half.levels[0];
    const double pool = half.pool_share();
    const double pool_rise = std::copysign(pool * std::min(std::abs(rise), confluence_slope * half.metres()), rise);
    std::vector<LegPoint> points(count + 1);
    for (std::size_t i = 0; i <= count; ++i) {
        const double t = (static_cast<double>(i) + 0.5) / (static_cast<double>(count) + 0.5);
        const Vec2 near = mix(half.apex, half.control, t);
        const Vec2 far = mix(half.control, half.middle, t);
        const Vec2 at = i == count ? half.middle : mix(near, far, t);
        const double width = mix(half.widths[0], half.widths[1], smoothstep(0, 1, t));
        const double freedom = mix(half.freedom[0], half.freedom[1], smoothstep(0, 1, t));
        // Narrow streams swing between the knots, as tightly as their width allows.
        const double bend = std::max(spacing / 4, 6 * width);
        const double swing =
            std::min(0.09 * spacing, square(bend) / (50 * width)) * smoothstep(spacing / 6, spacing / 20, width);
        const double varied = width * (1 + 0.13 * scaled_noise(seed + 1, at, 3.5 * width));
        const double level = t < pool ? pool_rise * t / pool : mix(pool_rise, rise, (t - pool) / (1 - pool));
        const double meander = half.metres() * t * (1 - t) * (half.veers[0] * (1 - t) - half.veers[1] * t);
        const double aside = meander + half.leftward * freedom * swing * scaled_noise(seed, at, bend);
        points[i] = {.at = to_the_millimetre(at + left_of(unit(far - near)) * aside),
                     .axis = at,
                     .level = i == count ? half.levels[1] : half.levels[0] + level,
                     .width = std::ceil(std::max(varied, lattice_->width_of(0)) * 1000) / 1000,
                     .discharge = half.discharge,
                     .slope = std::abs(rise) / half.metres(),
                     .calm = t < pool || (half.freedom[1] == 0 && i + 1 >= count)};
    }
    return points;
}

/// It narrows out there, to hide its end.
void Legs::run_off_map(std::vector<LegPoint>& points) const {
    const LegPoint rim = points.back();
    const Vec2 heading = lattice_->gate(tree_->hex).crossing.heading;
    const int count = 2 + static_cast<int>(2.5 * rim.width / stride_);
    for (int i = 1; i <= count; ++i) {
        LegPoint& point = points.emplace_back(rim);
        point.at = to_the_millimetre(rim.at + heading * (i * stride_));
        point.axis = point.at;
        point.level -= 1e-4 * i * stride_;
        point.width = std::ceil(1000 * mix(rim.width, lattice_->width_of(0), smoothstep(0.3 * count, count, i))) / 1000;
        point.kind = Kind::overrun;
    }
}

std::vector<LegPoint> Legs::from(std::size_t knot) const {
    const HexMap& map = lattice_->map();
    Half upper = half_at(knot, middle_below(knot));
    if (knot == 0 && !meets_sea(knot)) {
        upper.levels[1] = lattice_->gate(tree_->hex).crossing.level;
        upper.freedom[1] = 0;
        std::vector<LegPoint> points = points_of(upper);
        if (!map.heights.has(tree_->hex.beyond(map.flow(tree_->hex).exit))) {
            run_off_map(points);
        }
        return points;
    }
    Half lower = lower_half(knot);
    const double share =
        meets_sea(knot) ? 0 : lower.falling_metres() / (lower.falling_metres() + upper.falling_metres());
    upper.levels[1] = lower.levels[1] = mix(lower.levels[0], upper.levels[0], share);
    upper.freedom[1] = lower.freedom[1];
    upper.veers[1] = lower.veers[1];
    std::vector<LegPoint> points = points_of(upper);
    const std::vector<LegPoint> rest = points_of(lower);
    points.insert(points.end(), rest.rbegin() + 1, rest.rend());
    if (!runs_on(knot)) {
        LegPoint& end = points.emplace_back(points.back());
        end.at = to_the_millimetre(lower.apex);
        end.axis = end.at;
        end.level = lower.levels[0];
    }
    return points;
}

std::vector<LegPoint> Legs::into(std::size_t knot) const {
    const EdgeCrossing crossing = lattice_->gate(tree_->knots[knot].inflow.value_or(Hex())).crossing;
    Half half = half_at(knot, crossing.at);
    half.levels[1] = crossing.level;
    half.widths[1] = lattice_->width_of(crossing.discharge);
    half.freedom[1] = 0;
    half.discharge = crossing.discharge;
    half.leftward = -1;
    std::vector<LegPoint> points = points_of(half);
    std::ranges::reverse(points);
    return points;
}

} // namespace headwater
