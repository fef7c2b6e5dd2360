#include "hexes/walks.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <ranges>
#include <tuple>

#include "core/random.hpp"

namespace headwater {
namespace {

/// The price of a step that is taken only if there is no other way.
constexpr double last_resort = 1000;

Window window_round(std::span<const Foothold> footholds) {
    Box box;
    for (const Foothold& foothold : footholds) {
        box.include({1.0 * foothold.node.q, 1.0 * foothold.node.r});
    }
    return {static_cast<int>(box.low.x), static_cast<int>(box.low.y), static_cast<int>(box.high.x - box.low.x) + 1,
            static_cast<int>(box.high.y - box.low.y) + 1};
}

class TrunkLayer {
  public:
    TrunkLayer(const HexLattice& lattice, Hex hex, std::span<const Foothold> footholds)
        : lattice_(&lattice), footholds_(footholds), tree_{.hex = hex} {
        if (lattice.map().flow(hex).water == HexWater::lake) {
            tree_.tarn.emplace(lattice, hex);
        }
        const Foothold& exit = *std::ranges::find(footholds, lattice.gate(hex).inside, &Foothold::node);
        tree_.knots.push_back({.node = exit.node, .basin = hex, .upland = exit.upland, .trunk = true});
    }

    [[nodiscard]] StreamTree lay() && {
        const HexMap& map = lattice_->map();
        const HexFlow own = map.flow(tree_.hex);
        std::vector<Hex> inflows = lattice_->inflows(tree_.hex);
        const auto continues = [&](Hex inflow) { return own.river != 0 && map.flow(inflow).river == own.river; };
        std::ranges::stable_sort(inflows, std::greater(),
                                 [&](Hex inflow) { return std::pair(continues(inflow), map.flow(inflow).discharge); });
        const bool fixed_source =
            own.river != 0 && own.river <= map.fixed.size() && std::ranges::none_of(inflows, continues);
        if (inflows.empty() || tree_.tarn || fixed_source) {
            walk_to(lattice_->middle(tree_.hex), std::nullopt, tree_.tarn || fixed_source);
        }
        for (const Hex inflow : inflows) {
            walk_to(lattice_->gate(inflow).outside, inflow, continues(inflow));
        }
        drown();
        return std::move(tree_);
    }

  private:
    [[nodiscard]] double ashore(HexNode node) const {
        return tree_.tarn ? tree_.tarn->ashore(lattice_->point(node)) / lattice_->spacing()
                          : std::numeric_limits<double>::infinity();
    }

    /// Of leaving the trunks that are laid already.
    [[nodiscard]] double confluence_price(std::size_t from) const {
        const HexKnot& knot = tree_.knots[from];
        const auto donors = std::ranges::count(tree_.knots, from, &HexKnot::below);
        if (tree_.tarn && knot.node == lattice_->middle(tree_.hex)) {
            return 0;
        }
        const bool spring = knot.named && donors == 0;
        if (donors > 1 || knot.inflow || spring ||
            (tree_.tarn && donors > 0 && (knot.named || ashore(knot.node) < lakeside))) {
            return 10 * last_resort;
        }
        return from == 0 && donors > 0 ? last_resort : 0;
    }

    [[nodiscard]] double price(std::span<const HexKnot> knots, std::size_t from, const Foothold& to, HexNode goal,
                               std::optional<Hex> inflow) const {
        const int clearance = lattice_->clearance(tree_.hex, to.node);
        if (clearance < 2 && to.node != goal) {
            return std::numeric_limits<double>::infinity();
        }
        const HexNode here = knots[from].node;
        const HexNode middle = lattice_->middle(tree_.hex);
        bool awkward = turns_back(*lattice_, knots, from, to.node) && !(tree_.tarn && here == middle);
        if (to.node == goal && inflow) {
            awkward = awkward || steps_between(here, lattice_->gate(*inflow).inside) < 2;
        }
        if (std::min(ashore(here), ashore(to.node)) < lakeside) {
            const double outward = distance(lattice_->point(to.node), lattice_->point(middle)) -
                                   distance(lattice_->point(here), lattice_->point(middle));
            awkward = awkward || (inflow ? outward : -outward) < 0.3 * lattice_->spacing();
        }
        // A trunk that hugged the rim could wall off a gate, or run beside the neighbour's.
        const double by_rim = clearance < 4 && to.node != goal ? 3 : 1;
        return by_rim * usual_price(*lattice_, knots[from], to) + (awkward ? last_resort : 0) +
               (from < tree_.knots.size() ? confluence_price(from) : 0);
    }

    void walk_to(HexNode goal, std::optional<Hex> inflow, bool named) {
        std::vector<HexKnot> reached = tree_.knots;
        spread_over(reached, footholds_, lattice_->map().settings,
                    [&](std::size_t from, const Foothold& to) { return price(reached, from, to, goal, inflow); });
        std::vector<std::size_t> way;
        auto at = static_cast<std::size_t>(std::ranges::find(reached, goal, &HexKnot::node) - reached.begin());
        for (; at >= tree_.knots.size(); at = reached.at(at).below) {
            way.push_back(at);
        }
        for (const std::size_t step : std::views::reverse(way)) {
            HexKnot& knot = tree_.knots.emplace_back(reached[step]);
            knot.below = std::exchange(at, tree_.knots.size() - 1);
            knot.trunk = true;
        }
        tree_.knots[at].inflow = inflow;
        for (; named && at != no_knot; at = tree_.knots[at].below) {
            tree_.knots[at].named = true;
        }
    }

    /// The sea reaches up a trunk while the land is lower, and while each inflow still has room to fall to it.
    void drown() {
        const HexMap& map = lattice_->map();
        const HexFlow own = map.flow(tree_.hex);
        if (!map.settings.sea_level) {
            return;
        }
        const double sea = *map.settings.sea_level;
        std::vector<double> lowest(tree_.knots.size(), -std::numeric_limits<double>::infinity());
        for (std::size_t i = tree_.knots.size(); i-- > 0;) {
            const HexKnot& knot = tree_.knots[i];
            constexpr double steepest_to_sea = 0.08;
            lowest[i] = knot.inflow ? std::max<double>(map.flow(*knot.inflow).level, sea + 1) : lowest[i];
            if (knot.below != no_knot) {
                lowest[knot.below] = std::max(lowest[knot.below], lowest[i] - steepest_to_sea * lattice_->spacing());
            }
        }
        for (std::size_t i = 0; i < tree_.knots.size(); ++i) {
            HexKnot& knot = tree_.knots[i];
            const bool reached = knot.below == no_knot ? map.flow(tree_.hex.beyond(own.exit)).water == HexWater::sea
                                                       : tree_.knots[knot.below].drowned;
            const bool spring = knot.named && knot.node == lattice_->middle(tree_.hex);
            knot.drowned =
                own.water == HexWater::sea || (reached && !spring && knot.upland.height < sea && lowest[i] < sea);
        }
    }

    const HexLattice* lattice_;
    std::span<const Foothold> footholds_;
    StreamTree tree_;
};

} // namespace

void spread_over(std::vector<HexKnot>& knots, std::span<const Foothold> footholds, const HexSettings& settings,
                 const StepPrice& price) {
    const Window window = footholds.empty() ? Window() : window_round(footholds);
    std::vector<const Foothold*> open(window.size());
    for (const Foothold& foothold : footholds) {
        open[window.slot(foothold.node.q, foothold.node.r)] = &foothold;
    }
    for (const HexKnot& knot : knots) {
        if (window.contains(knot.node.q, knot.node.r)) {
            open[window.slot(knot.node.q, knot.node.r)] = nullptr;
        }
    }
    using Offer = std::tuple<double, std::size_t, std::size_t>; // The price, the node's slot and the knot below it.
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    const auto offer_from = [&](std::size_t from, double paid) {
        for (int side = 0; side < Hex::sides; ++side) {
            const HexNode to = knots[from].node.beyond(side);
            if (window.contains(to.q, to.r) && open[window.slot(to.q, to.r)] != nullptr) {
                if (const double more = price(from, *open[window.slot(to.q, to.r)]); std::isfinite(more)) {
                    offers.emplace(paid + more, window.slot(to.q, to.r), from);
                }
            }
        }
    };
    for (std::size_t i = 0; i < knots.size(); ++i) {
        offer_from(i, 0);
    }
    while (!offers.empty()) {
        const auto [paid, slot, below] = offers.top();
        offers.pop();
        if (const Foothold* taken = std::exchange(open[slot], nullptr); taken != nullptr) {
            knots.push_back({.node = taken->node,
                             .basin = knots[below].basin,
                             .below = below,
                             .upland = taken->upland,
                             .drowned = knots[below].drowned && taken->upland.height < settings.sea_level});
            offer_from(knots.size() - 1, paid);
        }
    }
}

double usual_price(const HexLattice& lattice, const HexKnot& from, const Foothold& to) {
    const std::uint64_t seed = stir(lattice.map().settings.seed, 37);
    const double chance = 0.45 * random_at(seed, to.node.q, to.node.r) +
                          0.55 * noise(seed + 1, lattice.point(to.node), 2.3 * lattice.spacing());
    // As a share of what the hills there rise in a step.
    const double rise = (to.upland.height - from.upland.height) / (1 + 3 * to.upland.hills / lattice.across());
    return 0.03 + square(square(1 + 0.85 * chance)) * (rise < 0 ? 1 - 3 * rise : 1 / (1 + std::min(rise, 1.5)));
}

bool turns_back(const HexLattice& lattice, std::span<const HexKnot> knots, std::size_t from, HexNode to) {
    const HexKnot& knot = knots[from];
    return steps_between(to, knot.below != no_knot ? knots[knot.below].node : lattice.gate(knot.basin).outside) < 2;
}

StreamTree lay_trunks(const HexLattice& lattice, Hex hex, std::span<const Foothold> footholds) {
    return TrunkLayer(lattice, hex, footholds).lay();
}

} // namespace headwater
