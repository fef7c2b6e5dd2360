#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"

namespace headwater {

/// The numbers below `count`, by falling `northing(i)`. A large map is only partly in memory, and rivers taken in this
/// order fetch each of its rows about once.
template <typename Northing> std::vector<std::size_t> north_first(std::size_t count, const Northing& northing) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, northing);
    return order;
}

template <typename Item> const Item& middle_of(const std::vector<Item>& items) { return items[items.size() / 2]; }

/// `parallel_for` in that order.
template <typename Northing, typename Body>
void parallel_for_north_first(std::size_t count, const Northing& northing, const Body& body) {
    const std::vector<std::size_t> order = north_first(count, northing);
    parallel_for(count, [&](std::size_t k) { body(order[k]); });
}

} // namespace headwater
