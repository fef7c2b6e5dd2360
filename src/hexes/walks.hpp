#pragma once

#include "hexes/stream_tree.hpp"

// Seeded walks over the lattice. Each is the cheapest way over ground whose price is random, so it wanders, but
// always arrives.
namespace headwater {

/// A node that walks may use.
struct Foothold {
    HexNode node;
    Upland upland;
};

/// The price of a step upstream from a knot, in spacings; infinite if it is barred.
using StepPrice = std::function<double(std::size_t from, const Foothold& to)>;

/// Adds a knot for each foothold that can be reached from those that are there, by its cheapest way.
void spread_over(std::vector<HexKnot>& knots, std::span<const Foothold> footholds, const HexSettings& settings,
                 const StepPrice& price);

/// What a step costs anywhere: chance, and much more if its water would have to climb.
[[nodiscard]] double usual_price(const HexLattice& lattice, const HexKnot& from, const Foothold& to);
/// Whether water from `to` would turn by more than 60° at a knot.
[[nodiscard]] bool turns_back(const HexLattice& lattice, std::span<const HexKnot> knots, std::size_t from, HexNode to);

/// Joins a hex's inflows to its exit, one confluence at a time, and inside its rim.
[[nodiscard]] StreamTree lay_trunks(const HexLattice& lattice, Hex hex, std::span<const Foothold> footholds);

} // namespace headwater
