#include "hexes/knot_flows.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/random.hpp"

namespace headwater {
namespace {

/// Metres that a drowned valley lies at least under the sea.
constexpr double drowned_depth = 2.5;
/// Metres a metre. Below an inflow, a river is steeper than the first only to stay under the land. Past the second,
/// the land is raised round it.
constexpr double usual_steepest_trunk = 0.1;
constexpr double steepest_trunk = 0.5;

/// A tree seldom drains just a hex's area, so its rain is scaled to what the coarse solve counted.
void add_flows(std::vector<KnotFlow>& flows, const HexLattice& lattice, const StreamTree& tree) {
    const HexMap& map = lattice.map();
    const std::vector<HexKnot>& knots = tree.knots;
    std::vector<double> reaching(knots.size());
    for (std::size_t i = knots.size(); i-- > 0;) {
        const std::optional<Hex> inflow = knots[i].inflow;
        reaching[i] += inflow ? map.flow(*inflow).discharge : 0;
        if (knots[i].below != no_knot) {
            flows[knots[i].below].nodes += flows[i].nodes;
            reaching[knots[i].below] += reaching[i];
        }
    }
    const double leaving = map.flow(tree.hex).discharge;
    const double rain = runoff_of(map.settings, area_of_hex(map.settings.layout.width));
    const double per_node =
        knots[0].drowned ? rain / square(lattice.across()) : std::min(rain, leaving - reaching[0]) / flows[0].nodes;
    const double springs = std::max(0.0, leaving - reaching[0] - rain);
    const bool named_path = std::ranges::any_of(knots, &HexKnot::named);
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const bool fed = named_path ? knots[i].named : i == 0;
        flows[i].discharge = reaching[i] + std::max(0.0, per_node) * flows[i].nodes + (fed ? springs : 0);
    }
    if (!knots[0].drowned) {
        flows[0].discharge = leaving;
    }
}

void choose_mains(std::vector<KnotFlow>& flows, const HexLattice& lattice, const StreamTree& tree) {
    const std::vector<HexKnot>& knots = tree.knots;
    const HexMap& map = lattice.map();
    const auto rank = [&](std::size_t i) { return std::tuple(knots[i].named, flows[i].flowing, flows[i].discharge); };
    for (std::size_t i = knots.size(); i-- > 0;) {
        const HexKnot& knot = knots[i];
        KnotFlow& flow = flows[i];
        // A tributary of a step or two would be a stub.
        constexpr int shortest = 2;
        const bool leaves = map.flow(tree.hex).river != 0;
        flow.flowing = flow.flowing || (knot.named && leaves) || (i == 0 && leaves) ||
                       (knot.inflow && map.flow(*knot.inflow).river != 0) || makes_stream(map.settings, flow.discharge);
        flow.length = knot.inflow && map.flow(*knot.inflow).river != 0 ? shortest : flow.length;
        if (knot.below == no_knot) {
            continue;
        }
        KnotFlow& below = flows[knot.below];
        below.flowing = below.flowing || flow.flowing;
        const bool in_lake = tree.tarn && knots[knot.below].node == lattice.middle(tree.hex);
        if (!in_lake && !knots[knot.below].inflow && (below.main == no_knot || rank(i) > rank(below.main))) {
            below.main = i;
            below.length = flow.flowing ? flow.length + 1 : 0;
        }
    }
    for (std::size_t i = 1; i < knots.size(); ++i) {
        const std::size_t below = knots[i].below;
        const bool runs_on = flows[below].main == i && !knots[below].drowned;
        flows[i].flowing =
            flows[i].flowing && flows[below].flowing && (runs_on || knots[i].named || flows[i].length >= 2);
    }
}

void place_knots(std::vector<KnotFlow>& flows, const HexLattice& lattice, const StreamTree& tree) {
    const std::uint64_t seed = stir(lattice.map().settings.seed, 38);
    const double spacing = lattice.spacing();
    for (std::size_t i = 0; i < flows.size(); ++i) {
        const HexKnot& knot = tree.knots[i];
        KnotFlow& flow = flows[i];
        flow.at = lattice.point(knot.node);
        if (i == 0 || knot.inflow) {
            const EdgeCrossing crossing = lattice.gate(knot.inflow.value_or(tree.hex)).crossing;
            flow.at = crossing.at + crossing.heading * (i == 0 ? -spacing / 2 : spacing / 2);
            continue;
        }
        if (tree.tarn && knot.node == lattice.middle(tree.hex)) {
            continue;
        }
        // A wide river has less room to turn and to wander.
        const double width = flow.flowing ? lattice.width_of(flow.discharge) : 0;
        if (flow.main != no_knot && !knot.drowned) {
            const Vec2 between =
                mix(lattice.point(tree.knots[flow.main].node), lattice.point(tree.knots[knot.below].node), 0.5);
            flow.at = mix(flow.at, between, 0.15 + 1.4 * width / spacing);
        }

        const double wander = 0.2 * spacing - 0.75 * width;
        flow.at +=
            Vec2{random_at(seed, knot.node.q, knot.node.r), random_at(seed + 1, knot.node.q, knot.node.r)} * wander;
    }
}

/// For each knot, the level of each inflow that passes it, and how many steps up that is.
std::vector<std::vector<std::pair<double, double>>> inflows_above(const HexLattice& lattice, const StreamTree& tree) {
    std::vector<std::vector<std::pair<double, double>>> above(tree.knots.size());
    for (std::size_t i = 0; i < tree.knots.size(); ++i) {
        if (const auto inflow = tree.knots[i].inflow) {
            double steps = 0.5;
            for (std::size_t at = i; at != no_knot; at = tree.knots[at].below) {
                above[at].emplace_back(lattice.gate(*inflow).crossing.level, steps++);
            }
        }
    }
    return above;
}

double level_below(std::span<const KnotFlow> flows, const HexLattice& lattice, const StreamTree& tree,
                   std::size_t knot) {
    if (knot == 0) {
        return lattice.gate(tree.hex).crossing.level;
    }
    const std::size_t below = tree.knots[knot].below;
    return tree.knots[below].drowned ? lattice.map().settings.sea_level.value_or(0) : flows[below].level;
}

/// From the exit up, each knot takes a share of the way to the upland: the less, the more water passes it. That is
/// the settled form of stream erosion. A trunk also keeps under every inflow above it.
void set_levels(std::vector<KnotFlow>& flows, const HexLattice& lattice, const StreamTree& tree) {
    const HexSettings& settings = lattice.map().settings;
    const double sea = settings.sea_level.value_or(0);
    const double spacing = lattice.spacing();
    const auto above = inflows_above(lattice, tree);
    for (std::size_t i = 0; i < flows.size(); ++i) {
        const HexKnot& knot = tree.knots[i];
        if (knot.drowned) {
            flows[i].level = std::min(knot.upland.height, sea - drowned_depth);
            continue;
        }
        const double steps = i == 0 ? 0.5 : 1;
        const double base = level_below(flows, lattice, tree, i);
        const double chance = 1 + 0.5 * random_at(stir(settings.seed, 39), knot.node.q, knot.node.r);
        const double share = 0.85 * power(flows[i].nodes, -0.55);
        const double wanted = knot.upland.height - 0.5 * knot.upland.hills * std::min(1.0, flows[i].nodes / 5 - 0.1);
        const double steepest = flows[i].flowing ? 0.22 : 0.6;
        double rise = steps * std::clamp(share * (wanted - base), 0.02 * share * spacing, steepest * spacing);
        if (!above[i].empty()) {
            double even = std::numeric_limits<double>::infinity();
            double least = 0; // Or an inflow would be left to drop off its crossing.
            for (const auto& [level, steps_up] : above[i]) {
                const double kept_up =
                    std::clamp(knot.upland.height - incision_of(0), level - steps_up * steepest_trunk * spacing,
                               level - steps_up * usual_steepest_trunk * spacing);
                least = std::max(least, kept_up - base);
                even = std::min(even, (level - base) * steps * chance / (steps_up + steps * chance));
            }
            rise = std::clamp((knot.upland.height - incision_of(knot.upland.hills) - base) / 2,
                              std::clamp(least, 0.3 * even, even), even);
        }
        if (tree.tarn && tree.tarn->ashore(lattice.point(knot.node)) < lakeside * spacing) {
            const bool below_shore =
                knot.named && i > 0 &&
                tree.tarn->ashore(lattice.point(tree.knots[knot.below].node)) >= lakeside * spacing;
            rise = below_shore ? rise : std::min(rise, 0.0002 * spacing);
        }
        // The sea's own inlet leaves no banks for a steep last step.
        flows[i].level =
            base + (base == settings.sea_level && flows[i].flowing ? std::min(rise, 0.002 * spacing) : rise);
    }
}

} // namespace

std::vector<KnotFlow> knot_flows(const HexLattice& lattice, const StreamTree& tree) {
    std::vector<KnotFlow> flows(tree.knots.size());
    add_flows(flows, lattice, tree);
    choose_mains(flows, lattice, tree);
    place_knots(flows, lattice, tree);
    set_levels(flows, lattice, tree);
    return flows;
}

} // namespace headwater
