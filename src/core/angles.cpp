#include "core/angles.hpp"

#include <cmath>
#include <numbers>

namespace headwater {
namespace {

/// `tangent` is from 0 to 1.
double turns_of_tangent(double tangent) {
    // Halving the angle twice makes the series short.
    for (int halving = 0; halving < 2; ++halving) {
        tangent /= 1 + std::sqrt(1 + tangent * tangent);
    }
    double series = 0;
    for (int n = 23; n >= 1; n -= 2) {
        series = 1.0 / n - series * tangent * tangent;
    }
    return 2 * tangent * series / std::numbers::pi;
}

} // namespace

double turns_of(Vec2 direction) {
    const double x = std::abs(direction.x);
    const double y = std::abs(direction.y);
    if (x == 0 && y == 0) {
        return 0;
    }
    const double acute = y <= x ? turns_of_tangent(y / x) : 0.25 - turns_of_tangent(x / y);
    const double turns = direction.x < 0 ? 0.5 - acute : acute;
    return direction.y < 0 ? -turns : turns;
}

double angle_between(Vec3 a, Vec3 b) { return 2 * std::numbers::pi * turns_of({dot(a, b), length(cross(a, b))}); }

} // namespace headwater
