#pragma once

#include <algorithm>
#include <vector>

// System maths libraries round differently from one another. Whatever shapes the output uses these
// instead, which need only the operations that IEEE 754 defines exactly.
namespace headwater {

/// The sine of an angle given in whole turns.
[[nodiscard]] double sine_of_turns(double turns);

/// `base` must be positive.
[[nodiscard]] double power(double base, double exponent);

/// 0 at `from`, 1 at `to`, and level at both. `to` may be the smaller.
constexpr double smoothstep(double from, double to, double value) {
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

constexpr double square(double value) { return value * value; }

/// `values` must not be empty.
[[nodiscard]] double median(std::vector<double> values);

} // namespace headwater
