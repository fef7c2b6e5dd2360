#pragma once

#include <vector>

#include "headwater/hex_map.hpp"

namespace headwater {

/// The centre of a small hex. Streams are laid from one to the next, so they cannot cross.
using HexNode = Hex;

/// Where a hex's water leaves it.
struct Gate {
    HexNode inside;
    HexNode outside;
    EdgeCrossing crossing;
};

/// The nodes of a whole map. One lies at each hex's centre.
class HexLattice {
  public:
    /// `map` must outlive it.
    explicit HexLattice(const HexMap& map);

    [[nodiscard]] const HexMap& map() const { return *map_; }
    /// How many nodes lie across a hex: fewer on a map with wide rivers, which need room to turn.
    [[nodiscard]] int across() const { return across_; }
    /// Metres between nodes.
    [[nodiscard]] double spacing() const { return fine_.width; }
    /// Metres from bank to bank.
    [[nodiscard]] double width_of(double discharge) const;

    [[nodiscard]] Vec2 point(HexNode node) const { return fine_.centre(node); }
    [[nodiscard]] HexNode middle(Hex hex) const { return {hex.q * across_, hex.r * across_}; }
    [[nodiscard]] Hex hex_of(HexNode node) const;
    /// Half spacings from a node to the nearest side of a hex; negative outside it.
    [[nodiscard]] int clearance(Hex hex, HexNode node) const;
    [[nodiscard]] std::vector<HexNode> nodes_of(Hex hex) const;
    /// It is there even if the valley is dry.
    [[nodiscard]] Gate gate(Hex hex) const;
    /// The neighbours that drain into a hex, by side.
    [[nodiscard]] std::vector<Hex> inflows(Hex hex) const;

  private:
    const HexMap* map_;
    int across_;
    HexLayout fine_;
};

} // namespace headwater
