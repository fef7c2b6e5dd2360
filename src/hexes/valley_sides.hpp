#pragma once

#include <algorithm>

#include "core/polyline.hpp"
#include "hexes/basin.hpp"

namespace headwater {

/// A straight piece of a valley.
struct ValleyPiece {
    Thalweg from;
    Thalweg to;
    HexValley::Holds holds = HexValley::Holds::nothing;
};

/// Those that come into a box, in an order that does not depend on the box.
[[nodiscard]] std::vector<ValleyPiece> pieces_in(std::span<const HexBasin> basins, const Box& box);

/// All within some metres of its plain.
inline Box box_round(const ValleyPiece& piece, double metres) {
    Box box = Box::around(piece.from.at, 0);
    box.include(piece.to.at);
    return box.grown(metres + std::max(piece.from.plain, piece.to.plain));
}

inline Thalweg nearest_on(const ValleyPiece& piece, Vec2 point) {
    const double t = nearest_share(piece.from.at, piece.to.at, point);
    return {mix(piece.from.at, piece.to.at, t), mix(piece.from.level, piece.to.level, t),
            mix(piece.from.plain, piece.to.plain, t)};
}

/// In spacings of the lattice: how far from its line a valley lowers the upland.
inline constexpr double valley_side_reach = 4;

/// Lowers an upland towards each valley, point by point. Node (column, row) is the map point (column, -row) times its
/// cell size.
void sink_valleys(Heightmap& nodes, std::span<const ValleyPiece> pieces, const HexLattice& lattice);

} // namespace headwater
