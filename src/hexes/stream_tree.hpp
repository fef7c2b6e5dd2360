#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <vector>

#include "hexes/tarn.hpp"
#include "hexes/upland.hpp"

namespace headwater {

inline constexpr std::size_t no_knot = std::numeric_limits<std::size_t>::max();

/// A node that a stream or a dry valley passes.
struct HexKnot {
    HexNode node;
    Hex basin;                   ///< The hex whose trunks it drains to.
    std::size_t below = no_knot; ///< Its receiver; none at the exit.
    Upland upland;
    double trunk_level = 0;    ///< On a trunk, about that of its water, before the small streams are known.
    std::optional<Hex> inflow; ///< The neighbour whose water enters here.
    bool trunk = false;        ///< It lies between the exit and an inflow, or the hex's middle.
    bool named = false;        ///< It lies on the river that leaves the hex.
    bool drowned = false;      ///< It lies under the sea.
};

/// All that drains to one hex's exit. Each knot comes after its receiver.
struct StreamTree {
    Hex hex;
    std::vector<HexKnot> knots;
    std::optional<Tarn> tarn;
};

/// In spacings from a lake's shore. Nearer than this, a stream is level with the lake and takes no tributary.
inline constexpr double lakeside = 1.3;

/// The trunks of each hex, and the small streams that drain to them, from as far as the middles of its neighbours.
/// So divides do not follow rims. A hex's tree depends on the coarse solve near it, and on nothing else that is asked.
[[nodiscard]] std::vector<StreamTree> stream_trees(const HexLattice& lattice, const std::set<Hex>& hexes,
                                                   const Context& context);

} // namespace headwater
