#include "headwater/hex.hpp"

#include <cmath>
#include <cstdlib>
#include <numbers>

namespace headwater {
namespace {

/// The point at axial coordinates that are given in thirds, since corners lie at whole thirds.
Vec2 point_at_thirds(const HexLayout& layout, double q, double r) {
    const double rows_apart = layout.width * std::numbers::sqrt3 / 2;
    return layout.flat_top ? Vec2{q * rows_apart / 3, -(2 * r + q) * layout.width / 6}
                           : Vec2{(2 * q + r) * layout.width / 6, -r * rows_apart / 3};
}

} // namespace

int steps_between(Hex a, Hex b) {
    return (std::abs(a.q - b.q) + std::abs(a.r - b.r) + std::abs(a.q - b.q + a.r - b.r)) / 2;
}

Vec2 HexLayout::centre(Hex hex) const { return point_at_thirds(*this, 3.0 * hex.q, 3.0 * hex.r) + Vec2{}; }

std::array<Vec2, Hex::sides> HexLayout::corners(Hex hex) const {
    std::array<Vec2, Hex::sides> points;
    for (int side = 0; side < Hex::sides; ++side) {
        const Hex before = hex.beyond((side + Hex::sides - 1) % Hex::sides);
        const Hex after = hex.beyond(side);
        points.at(side) = point_at_thirds(*this, hex.q + before.q + after.q, hex.r + before.r + after.r);
    }
    return points;
}

Hex HexLayout::hex_at(Vec2 point) const {
    const double across = (flat_top ? point.x : -point.y) / (width * std::numbers::sqrt3 / 2);
    const double along = (flat_top ? -point.y : point.x) / width - across / 2;
    const Vec2 axial = flat_top ? Vec2{across, along} : Vec2{along, across};
    double q = std::floor(axial.x + 0.5);
    double r = std::floor(axial.y + 0.5);
    const double s = std::floor(0.5 - axial.x - axial.y);
    // The three sum to 0, so the one that was rounded most follows from the others.
    const double off_q = std::abs(q - axial.x);
    const double off_r = std::abs(r - axial.y);
    const double off_s = std::abs(s + axial.x + axial.y);
    if (off_q > off_r && off_q > off_s) {
        q = -r - s;
    } else if (off_r > off_s) {
        r = -q - s;
    }
    return {static_cast<int>(q), static_cast<int>(r)};
}

} // namespace headwater
