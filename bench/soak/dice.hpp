#pragma once

#include <cstdint>

#include "core/random.hpp"

namespace headwater::soak {

class Dice {
  public:
    explicit Dice(std::uint64_t seed) : seed_(seed) {}
    double between(double low, double high) { return mix(low, high, (random_at(seed_, ++throws_, 0) + 1) / 2); }
    /// Each order of magnitude is as likely as the next.
    double spanning(double low, double high) { return low * power(high / low, between(0, 1)); }
    /// Both ends included.
    int whole(int low, int high) { return static_cast<int>(std::floor(between(low, high + 1))); }
    bool one_in(double count) { return between(0, count) < 1; }

  private:
    std::uint64_t seed_;
    std::int64_t throws_ = 0;
};

} // namespace headwater::soak
