#include "hexes/routes.hpp"

#include <algorithm>
#include <optional>
#include <queue>

#include "core/random.hpp"

namespace headwater {
namespace {

/// The side that faces most squarely off the map.
std::optional<int> outward_side(const HexHeights& heights, Hex hex) {
    const auto absent = [&](int side) { return heights.has(hex.beyond(side % Hex::sides)) ? 0 : 1; };
    std::optional<int> best;
    int most = -1;
    for (int side = 0; side < Hex::sides; ++side) {
        if (const int open = absent(side + 1) + absent(side + Hex::sides - 1); absent(side) == 1 && open > most) {
            best = side;
            most = open;
        }
    }
    return best;
}

struct Waiting {
    float height = 0;
    /// On level ground, water gathers into the hexes that were reached first. A way off the map comes after those.
    float turn = 0;
    Hex hex;
    std::uint8_t off_map = any_side; ///< If it is a side, the hex leaves by it unless it has an exit by then.

    friend auto operator<=>(const Waiting&, const Waiting&) = default;
};

} // namespace

HexRoutes route_hexes(const HexHeights& heights, std::span<const std::uint8_t> forced, std::uint64_t seed) {
    HexRoutes routes{.exits = std::vector<std::uint8_t>(heights.heights.size(), any_side), .passes = heights.heights};
    const auto forced_exit = [&](Hex hex) { return forced.empty() ? any_side : forced[slot_of(heights, hex)]; };
    const auto chance = [&](Hex hex) { return static_cast<float>(1 + random_at(seed, hex.q, hex.r)); };
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting;
    for_each_hex(heights, [&](Hex hex) {
        const auto side = static_cast<std::uint8_t>(
            forced_exit(hex) != any_side ? forced_exit(hex) : outward_side(heights, hex).value_or(any_side));
        if (side != any_side && !heights.has(hex.beyond(side))) {
            constexpr float hexes_between_outlets = 12;
            waiting.push({heights.at(hex), hexes_between_outlets * chance(hex), hex, side});
        }
    });
    while (!waiting.empty()) {
        const Waiting next = waiting.top();
        waiting.pop();
        const std::size_t slot = slot_of(heights, next.hex);
        if (next.off_map != any_side) {
            if (routes.exits[slot] != any_side) {
                continue;
            }
            routes.exits[slot] = next.off_map;
        }
        routes.upstream.push_back(next.hex);
        for (int side = 0; side < Hex::sides; ++side) {
            const Hex other = next.hex.beyond(side);
            if (heights.has(other) && routes.exits[slot_of(heights, other)] == any_side &&
                (forced_exit(other) == any_side || forced_exit(other) == Hex::opposite(side))) {
                routes.exits[slot_of(heights, other)] = static_cast<std::uint8_t>(Hex::opposite(side));
                routes.passes[slot_of(heights, other)] = std::max(heights.at(other), routes.passes[slot]);
                const float turn = heights.at(other) == next.height ? next.turn + chance(other) : 0;
                waiting.push({heights.at(other), turn, other});
            }
        }
    }
    return routes;
}

} // namespace headwater
