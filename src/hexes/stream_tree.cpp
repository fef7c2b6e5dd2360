#include "hexes/stream_tree.hpp"

#include <algorithm>
#include <map>

#include "core/parallel.hpp"
#include "hexes/knot_flows.hpp"
#include "hexes/walks.hpp"

namespace headwater {
namespace {

constexpr double barred = std::numeric_limits<double>::infinity();

/// What is known of one hex.
struct Plot {
    std::vector<Foothold> footholds;
    StreamTree trunks;
    std::vector<std::pair<Hex, Foothold>> claims; ///< Its footholds, each with the hex that it drains to.
};
using Plots = std::map<Hex, Plot>;

std::set<Hex> with_neighbours(const HexHeights& heights, std::set<Hex> hexes) {
    for (const Hex hex : std::vector(hexes.begin(), hexes.end())) {
        for (int side = 0; side < Hex::sides; ++side) {
            if (heights.has(hex.beyond(side))) {
                hexes.insert(hex.beyond(side));
            }
        }
    }
    return hexes;
}

Plot plot_of(const HexLattice& lattice, Hex hex) {
    const std::vector<HexNode> nodes = lattice.nodes_of(hex);
    std::vector<Vec2> points(nodes.size());
    std::ranges::transform(nodes, points.begin(), [&](HexNode node) { return lattice.point(node); });
    const std::vector<Upland> uplands = upland_at(lattice.map(), points);
    Plot plot;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        plot.footholds.push_back({nodes[i], uplands[i]});
    }
    plot.trunks = lay_trunks(lattice, hex, plot.footholds);
    const std::vector<KnotFlow> flows = knot_flows(lattice, plot.trunks);
    for (std::size_t i = 0; i < flows.size(); ++i) {
        plot.trunks.knots[i].trunk_level = flows[i].level;
    }
    // Only a trunk may leave the map.
    std::erase_if(plot.footholds, [&](const Foothold& foothold) {
        bool by_edge = false;
        for (int side = 0; side < Hex::sides && lattice.clearance(hex, foothold.node) < 2; ++side) {
            by_edge = by_edge || (!lattice.map().heights.has(hex.beyond(side)) &&
                                  lattice.clearance(hex.beyond(side), foothold.node) > -2);
        }
        return by_edge;
    });
    return plot;
}

/// Whether its water would have to climb more than the hills there explain, and so be perched over another valley.
bool lies_past_a_crest(std::span<const HexKnot> knots, std::size_t from, const Foothold& to) {
    std::size_t at = from;
    for (; !knots[at].trunk; at = knots[at].below) {
        if (knots[at].upland.height - to.upland.height > 2 * incision_of(knots[at].upland.hills)) {
            return true;
        }
    }
    return knots[at].trunk_level - to.upland.height > incision_of(to.upland.hills / 2);
}

double small_stream_price(const HexLattice& lattice, std::span<const HexKnot> knots, std::size_t from,
                          const Foothold& to) {
    const bool under_sea = to.upland.height < lattice.map().settings.sea_level;
    if (under_sea && knots[from].drowned) {
        return 0.3;
    }
    if (!knots[from].drowned && (turns_back(lattice, knots, from, to.node) || lies_past_a_crest(knots, from, to))) {
        return barred;
    }
    return usual_price(lattice, knots[from], to) + (under_sea ? 10 : 0);
}

/// Gives each node of a hex to the trunk that reaches it most cheaply, its own or a neighbour's.
void settle_claims(const HexLattice& lattice, Hex hex, Plots& plots) {
    std::vector<HexKnot> knots;
    std::vector<Foothold> footholds;
    for (const Hex near : with_neighbours(lattice.map().heights, {hex})) {
        const std::size_t first = knots.size();
        for (HexKnot knot : plots.at(near).trunks.knots) {
            knot.below = knot.below == no_knot ? no_knot : knot.below + first;
            knots.push_back(knot);
        }
        std::ranges::copy(plots.at(near).footholds, std::back_inserter(footholds));
    }
    spread_over(knots, footholds, lattice.map().settings,
                [&](std::size_t from, const Foothold& to) { return small_stream_price(lattice, knots, from, to); });
    const std::optional<Tarn>& tarn = plots.at(hex).trunks.tarn;
    for (const HexKnot& knot : knots) {
        if (!knot.trunk && lattice.hex_of(knot.node) == hex) {
            const bool by_lake = tarn && tarn->ashore(lattice.point(knot.node)) < lakeside * lattice.spacing();
            plots.at(hex).claims.emplace_back(by_lake ? hex : knot.basin, Foothold{knot.node, knot.upland});
        }
    }
}

/// Beside a lake, streams run straight to it and apart.
bool suits_lake(const HexLattice& lattice, const Tarn& tarn, const HexKnot& from, HexNode to) {
    const auto ashore = [&](HexNode node) { return tarn.ashore(lattice.point(node)) / lattice.spacing(); };
    const auto radius = [&](HexNode node) { return distance(lattice.point(node), tarn.middle()); };
    if (std::min(ashore(from.node), ashore(to)) >= lakeside) {
        return true;
    }
    if (ashore(from.node) < -0.3) {
        return radius(to) > radius(from.node) && (!from.named || radius(from.node) == 0);
    }
    bool outermost = !from.trunk && ashore(from.node) < lakeside;
    for (int side = 0; side < Hex::sides; ++side) {
        const HexNode other = from.node.beyond(side);
        outermost = outermost && std::pair(radius(other), other) <= std::pair(radius(to), to);
    }
    return outermost;
}

StreamTree grown_tree(const HexLattice& lattice, Hex hex, const Plots& plots) {
    std::vector<Foothold> footholds;
    for (const Hex near : with_neighbours(lattice.map().heights, {hex})) {
        for (const auto& [basin, foothold] : plots.at(near).claims) {
            if (basin == hex) {
                footholds.push_back(foothold);
            }
        }
    }
    StreamTree tree = plots.at(hex).trunks;
    spread_over(tree.knots, footholds, lattice.map().settings, [&](std::size_t from, const Foothold& to) {
        const HexKnot& knot = tree.knots[from];
        if (tree.tarn && !suits_lake(lattice, *tree.tarn, knot, to.node)) {
            return barred;
        }
        if (tree.tarn && tree.tarn->ashore(lattice.point(knot.node)) < 0) {
            return 0.3;
        }
        // A crossing is the same from both sides, so nothing joins right beside it.
        return !knot.drowned && (from == 0 || knot.inflow) ? barred : small_stream_price(lattice, tree.knots, from, to);
    });
    return tree;
}

} // namespace

std::vector<StreamTree> stream_trees(const HexLattice& lattice, const std::set<Hex>& hexes, const Context& context) {
    const auto for_each_of = [&](const std::set<Hex>& some, const auto& visit) {
        const std::vector<Hex> list(some.begin(), some.end());
        parallel_for(list.size(), context, "Laying the rivers", [&](std::size_t i) { visit(i, list[i]); });
    };
    const std::set<Hex> claimed = with_neighbours(lattice.map().heights, hexes);
    const std::set<Hex> plotted = with_neighbours(lattice.map().heights, claimed);
    Plots plots;
    for (const Hex hex : plotted) {
        plots[hex];
    }
    for_each_of(plotted, [&](std::size_t, Hex hex) { plots.at(hex) = plot_of(lattice, hex); });
    for_each_of(claimed, [&](std::size_t, Hex hex) { settle_claims(lattice, hex, plots); });
    std::vector<StreamTree> trees(hexes.size());
    for_each_of(hexes, [&](std::size_t i, Hex hex) { trees[i] = grown_tree(lattice, hex, plots); });
    return trees;
}

} // namespace headwater
