#pragma once

#include "hexes/basin.hpp"

// How the basins' lines shape the land. Each result depends on its own point alone.
namespace headwater {

/// A straight piece of a valley.
struct ValleyPiece {
    Thalweg from;
    Thalweg to;
    HexValley::Holds holds = HexValley::Holds::nothing;
};

/// Those that come into a box, in an order that does not depend on the box.
[[nodiscard]] std::vector<ValleyPiece> pieces_in(std::span<const HexBasin> basins, const Box& box);

/// In spacings of the lattice: how far from its line a valley lowers the upland.
inline constexpr double valley_side_reach = 4;

/// Lowers an upland towards each valley. Node (column, row) is the map point (column, -row) times its cell size.
void sink_valleys(Heightmap& nodes, std::span<const ValleyPiece> pieces, double spacing);

/// Holds a block of samples to the level of the water near it: a floor just over each river, with land that rises on
/// both sides, and each lake's bed and shore.
void lay_floors(Heightmap& ground, Window block, std::span<const ValleyPiece> pieces,
                std::span<const HexBasin* const> lakes, const HexLattice& lattice);

} // namespace headwater
