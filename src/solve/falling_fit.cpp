#include "solve/falling_fit.hpp"

#include <algorithm>
#include <functional>

namespace headwater {

void FallingFit::charge_under(double level, double price) {
    descent_ += price;
    charge_over(level, price);
}

void FallingFit::charge_over(double level, double price) {
    kinks_.push_back({level, price});
    std::ranges::push_heap(kinks_, std::greater{}, &Kink::level);
}

void FallingFit::next() {
    // The next value may be any lower one at no charge, so the descending side of the price goes.
    while (kinks_.size() > 1 && kinks_.front().price <= descent_) {
        descent_ -= kinks_.front().price;
        std::ranges::pop_heap(kinks_, std::greater{}, &Kink::level);
        kinks_.pop_back();
    }
    kinks_.front().price -= descent_;
    descent_ = 0;
    best_.push_back(kinks_.front().level);
}

std::vector<double> FallingFit::values() const {
    std::vector<double> values = best_;
    for (std::size_t i = values.size(); i-- > 1;) {
        values[i - 1] = std::max(values[i - 1], values[i]);
    }
    return values;
}

} // namespace headwater
