#pragma once

#include <vector>

namespace headwater {

/// Finds the sequence that never rises and has the least sum of convex, piecewise linear prices.
/// It is exact, and takes n log n time.
class FallingFit {
  public:
    /// For the current value: each metre under, or over, `level` costs `price`.
    void charge_under(double level, double price);
    void charge_over(double level, double price);
    /// Ends the current value, which needs a charge on both sides.
    void next();

    [[nodiscard]] std::vector<double> values() const;

  private:
    struct Kink {
        double level = 0;
        double price = 0;
    };
    /// A heap of where the least price so far, as a function of the current value, gets steeper.
    std::vector<Kink> kinks_;
    double descent_ = 0;
    std::vector<double> best_; ///< For each value, its best level if nothing came after it.
};

} // namespace headwater
