#include "core/maths.hpp"

#include <cmath>
#include <cstddef>
#include <numbers>

namespace headwater {
namespace {

double logarithm(double value) {
    int exponent = 0;
    const double mantissa = std::frexp(value, &exponent);
    const double ratio = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int n = 29; n >= 1; n -= 2) {
        series = series * ratio * ratio + 1.0 / n;
    }
    return 2 * ratio * series + exponent * std::numbers::ln2;
}

double exponential(double value) {
    const double doublings = std::round(value / std::numbers::ln2);
    const double rest = value - doublings * std::numbers::ln2;
    double series = 1;
    for (int n = 13; n >= 1; --n) {
        series = 1 + series * rest / n;
    }
    return std::ldexp(series, static_cast<int>(doublings));
}

} // namespace

double sine_of_turns(double turns) {
    double rest = turns - std::round(turns);
    if (std::abs(rest) > 0.25) {
        rest = std::copysign(0.5, rest) - rest;
    }
    const double angle = 2 * std::numbers::pi * rest;
    double series = 1;
    for (int n = 17; n >= 3; n -= 2) {
        series = 1 - series * angle * angle / (n * (n - 1));
    }
    return angle * series;
}

double power(double base, double exponent) { return exponential(exponent * logarithm(base)); }

double median(std::vector<double> values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

} // namespace headwater
