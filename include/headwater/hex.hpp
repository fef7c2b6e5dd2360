#pragma once

#include <array>
#include <compare>

#include "headwater/geometry.hpp"

namespace headwater {

/// Axial coordinates. With pointy tops, q grows to the east and r to the south-east.
/// With flat tops, q grows to the south-east and r to the south.
struct Hex {
    int q = 0;
    int r = 0;

    friend constexpr auto operator<=>(Hex, Hex) = default;

    static constexpr int sides = 6;
    /// The neighbour across a side. Side 0 leads to q + 1, and the others follow anticlockwise.
    [[nodiscard]] constexpr Hex beyond(int side) const {
        constexpr std::array<std::array<int, 2>, sides> steps{{{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}, {0, 1}}};
        return {q + steps.at(side)[0], r + steps.at(side)[1]};
    }
    static constexpr int opposite(int side) { return (side + sides / 2) % sides; }
};

/// How many steps lead from one to the other.
[[nodiscard]] int steps_between(Hex a, Hex b);

/// Where hexes lie. The centre of hex 0,0 is the map point (0, 0).
struct HexLayout {
    double width = 2000; ///< Metres between opposite sides, and so between neighbours' centres.
    bool flat_top = false;

    friend bool operator==(const HexLayout&, const HexLayout&) = default;

    [[nodiscard]] Vec2 centre(Hex hex) const;
    /// Anticlockwise. Side i runs from corner i to corner i + 1. Hexes that share a corner give it the same bits.
    [[nodiscard]] std::array<Vec2, Hex::sides> corners(Hex hex) const;
    /// Every point belongs to one hex, also on a rim.
    [[nodiscard]] Hex hex_at(Vec2 point) const;
};

} // namespace headwater
