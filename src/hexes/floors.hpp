#pragma once

#include "hexes/valley_sides.hpp"

namespace headwater {

/// Those that `lay_floors` needs there.
[[nodiscard]] std::vector<ValleyPiece> pieces_holding(std::span<const ValleyPiece> pieces, const Box& box,
                                                      double spacing);

/// Holds a block of samples to the level of the water near it: a floor just over each river, with land that rises on
/// both sides, and each lake's bed and shore.
void lay_floors(Heightmap& ground, Window block, std::span<const ValleyPiece> pieces,
                std::span<const HexBasin* const> lakes, const HexLattice& lattice);

} // namespace headwater
