#include "hexes/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "solve/brief.hpp"

namespace headwater {
namespace {

/// The least spacing, in widths of the widest river.
constexpr double room_to_turn = 4.5;

int nodes_across(const HexMap& map) {
    // Five inflows need this many to meet one at a time.
    constexpr double fewest = 9;
    constexpr double most = 40;
    constexpr double usual_spacing = 110;
    float greatest = 0;
    for (const HexFlow& flow : map.flows) {
        greatest = std::max(greatest, flow.discharge);
    }
    const double spacing = std::max({usual_spacing, 16 * map.settings.cell_size, room_to_turn * width_for(greatest)});
    return static_cast<int>(std::clamp(map.settings.layout.width / spacing, fewest, most));
}

} // namespace

HexLattice::HexLattice(const HexMap& map)
    : map_(&map), across_(nodes_across(map)),
      fine_{.width = map.settings.layout.width / across_, .flat_top = map.settings.layout.flat_top} {}

double HexLattice::width_of(double discharge) const {
    return std::max(std::min(width_for(discharge), spacing() / room_to_turn), 2.01 * map_->settings.cell_size);
}

Hex HexLattice::hex_of(HexNode node) const {
    // The nudge decides for the nodes that lie on a rim.
    return map_->settings.layout.hex_at(point(node) + Vec2{0.011, 0.003} * spacing());
}

int HexLattice::clearance(Hex hex, HexNode node) const {
    const int q = node.q - middle(hex).q;
    const int r = node.r - middle(hex).r;
    return across_ - std::max({std::abs(2 * q + r), std::abs(2 * r + q), std::abs(q - r)});
}

std::vector<HexNode> HexLattice::nodes_of(Hex hex) const {
    std::vector<HexNode> nodes;
    for_each_sample(Window{middle(hex).q, middle(hex).r, 1, 1}.grown(2 * across_ / 3), [&](int q, int r) {
        if (clearance(hex, {q, r}) >= 0 && hex_of({q, r}) == hex) {
            nodes.push_back({q, r});
        }
    });
    return nodes;
}

Gate HexLattice::gate(Hex hex) const {
    const HexFlow flow = map_->flow(hex);
    const auto chance = [&](int purpose) { return random_at(stir(map_->settings.seed, purpose), hex.q, hex.r); };
    // Every other row of nodes straddles the side. Those near its corners are passed over.
    const int parity = (across_ - 1) % 2;
    const int farthest = parity + 2 * static_cast<int>((across_ / 3.0 - 2.2 - parity) / 2);
    const int row = 2 * static_cast<int>((1 + chance(33)) / 2 * (farthest + 1)) - farthest;
    const Hex out = Hex().beyond(flow.exit);
    const Hex aside = Hex().beyond((flow.exit + 1) % Hex::sides);
    const int steps = (across_ - 1 - row) / 2;
    const HexNode inside{middle(hex).q + steps * out.q + row * aside.q, middle(hex).r + steps * out.r + row * aside.r};
    const HexNode outside = inside.beyond(flow.exit);
    const Vec2 normal = unit(point(out));
    const Vec2 at = mix(point(inside), point(outside), 0.5) + left_of(normal) * (0.12 * spacing() * chance(34));
    return {inside,
            outside,
            {.at = Vec2{std::round(at.x * 1000), std::round(at.y * 1000)} / 1000,
             .heading = unit(normal + left_of(normal) * (0.3 * chance(35))),
             .level = map_->settings.sea_level && flow.level == static_cast<float>(*map_->settings.sea_level)
                          ? *map_->settings.sea_level
                          : flow.level,
             .discharge = flow.discharge}};
}

std::vector<Hex> HexLattice::inflows(Hex hex) const {
    std::vector<Hex> hexes;
    for (int side = 0; side < Hex::sides; ++side) {
        const HexFlow flow = map_->flow(hex.beyond(side));
        if (flow.water != HexWater::none && flow.exit == Hex::opposite(side)) {
            hexes.push_back(hex.beyond(side));
        }
    }
    return hexes;
}

} // namespace headwater
