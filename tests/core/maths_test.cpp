#include "core/maths.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace headwater {
namespace {

TEST(Maths, SineAgreesWithTheSystemLibrary) {
    for (int i = -300; i <= 300; ++i) {
        const double turns = i / 97.0;
        EXPECT_NEAR(sine_of_turns(turns), std::sin(2 * std::numbers::pi * turns), 1e-12);
    }
}

TEST(Maths, PowerAgreesWithTheSystemLibrary) {
    for (const double base : {1e-6, 0.02, 0.5, 1.0, 7.3, 4e5}) {
        for (const double exponent : {-2.5, -0.3, 0.0, 0.709, 2.0}) {
            EXPECT_NEAR(power(base, exponent) / std::pow(base, exponent), 1, 1e-12);
        }
    }
}

} // namespace
} // namespace headwater
