#pragma once

#include <vector>

#include "headwater/hex_map.hpp"

namespace headwater {

/// Where each hex of a map sends its water.
struct HexRoutes {
    std::vector<std::uint8_t> exits; ///< A side, by slot.
    std::vector<Hex> upstream;       ///< Each hex after the one that it drains to.
    std::vector<float> passes;       ///< The level that water would reach before it left, by slot.
};

inline constexpr std::uint8_t any_side = Hex::sides;

/// Each hex drains to its lowest neighbour, and a basin by the lowest way out of it. `forced` is empty, or has a side
/// or `any_side` for each slot. Hexes whose forced exits lead in a circle are left out of `upstream`.
[[nodiscard]] HexRoutes route_hexes(const HexHeights& heights, std::span<const std::uint8_t> forced,
                                    std::uint64_t seed);

template <typename Visit> void for_each_hex(const HexHeights& heights, const Visit& visit) {
    for_each_sample(heights.range, [&](int q, int r) {
        if (heights.has({q, r})) {
            visit(Hex{q, r});
        }
    });
}

inline std::size_t slot_of(const HexHeights& heights, Hex hex) { return heights.range.slot(hex.q, hex.r); }

} // namespace headwater
