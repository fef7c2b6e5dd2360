#pragma once

#include "hexes/stream_tree.hpp"

namespace headwater {

/// The water at one knot of a tree.
struct KnotFlow {
    Vec2 at; ///< Off its node, so that lines do not show the lattice.
    double level = 0;
    double discharge = 0;
    double nodes = 1;           ///< How many of this tree's drain through it.
    std::size_t main = no_knot; ///< The donor whose line runs on through it.
    int length = 0;             ///< Knots up that line.
    bool flowing = false;       ///< It is drawn as a river. The others are dry valleys.
};

/// One for each knot. Levels fall, and flows add up, from those that the coarse solve fixed for the inflows to those
/// that it fixed for the exit.
[[nodiscard]] std::vector<KnotFlow> knot_flows(const HexLattice& lattice, const StreamTree& tree);

} // namespace headwater
