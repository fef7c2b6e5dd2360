#include "planet/surface/valley.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"

namespace headwater {

void Knot::add(const Knot& other, double weight) {
    at = at + other.at * weight;
    gauge += weight * other.gauge;
    along += weight * other.along;
    width += weight * other.width;
    level += weight * other.level;
    slope += weight * other.slope;
    depth += weight * other.depth;
    flow += weight * other.flow;
    own_discharge += weight * other.own_discharge;
    own_catchment += weight * other.own_catchment;
    swing += weight * other.swing;
    drift += weight * other.drift;
    follow += weight * other.follow;
    bank += weight * other.bank;
    plain += weight * other.plain;
    belt += weight * other.belt;
    reach += weight * other.reach;
}

Valley::Place Valley::place_at(double along) const {
    // An arc runs between the middles of two sides, so it is one of the two round the side that holds the place.
    const auto next = std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, along, {}, &Knot::along);
    const auto side = static_cast<std::size_t>(next - knots.begin()) - 1;
    const bool early = side > 0 && 2 * along < knots[side].along + knots[side + 1].along;
    const Controls<Knot> arc = controls(std::min(early ? side - 1 : side, arcs() - 1));

    const double pace = arc.rate(&Knot::along, 0);
    const double way = std::max(0.0, along - arc.value(&Knot::along, 0));
    const double root = std::sqrt(std::max(0.0, square(pace) + 2 * (arc.rate(&Knot::along, 1) - pace) * way));
    const double t = std::min(1.0, 2 * way / (pace + root));
    return {arc.at(t), unit(Arc(arc).tangent(t))};
}

std::vector<double> Valley::metres() const {
    std::vector<double> sums(knots.size());
    for (std::size_t i = 1; i < knots.size(); ++i) {
        sums[i] = sums[i - 1] + length(knots[i].at - knots[i - 1].at);
    }
    return sums;
}

BallTree index_of(std::span<const Valley> valleys, double (*reach_of)(const Knot&)) {
    std::vector<BallTree::Entry> entries;
    for (std::uint32_t river = 0; river < valleys.size(); ++river) {
        for (std::uint32_t i = 0; i < valleys[river].arcs(); ++i) {
            const Controls<Knot> controls = valleys[river].controls(i);
            const Arc arc(controls);
            const double reach = reach_of(std::ranges::max(controls.points, {}, reach_of));
            entries.push_back({{arc.point(0.5), arc.radius() + 1.03 * reach}, {river, i}});
        }
    }
    return BallTree(std::move(entries));
}

void from_trunks_up(std::span<const Valley> valleys, const Context& context,
                    const std::function<void(std::size_t)>& visit) {
    std::vector<std::vector<std::size_t>> generations;
    std::vector<std::size_t> generation_of(valleys.size());
    for (std::size_t river = 0; river < valleys.size(); ++river) {
        const auto trunk = valleys[river].trunk;
        generation_of[river] = trunk ? generation_of[*trunk] + 1 : 0;
        generations.resize(std::max(generations.size(), generation_of[river] + 1));
        generations[generation_of[river]].push_back(river);
    }
    for (const auto& rivers : generations) {
        parallel_for(rivers.size(), [&](std::size_t i) {
            context.check_cancel();
            visit(rivers[i]);
        });
    }
}

} // namespace headwater
