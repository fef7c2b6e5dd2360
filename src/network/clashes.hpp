#pragma once

#include <cstddef>
#include <set>
#include <span>

#include "core/centreline.hpp"

namespace headwater {

/// What is unsound where a new river comes close to finished ones. On steep ground, their levels there may differ by
/// metres.
struct Clashes {
    std::size_t spills = 0;       ///< Places where one stands over another, with no room for a bank between them.
    std::size_t steps = 0;        ///< Places where one surface must serve two levels, or a bend is too tight.
    std::set<std::size_t> rivers; ///< The finished ones at those places.

    [[nodiscard]] bool any() const { return spills + steps > 0; }
    [[nodiscard]] bool fewer_than(const Clashes& other) const {
        return spills != other.spills ? spills < other.spills : steps < other.steps;
    }
};

/// All are in local points.
[[nodiscard]] Clashes clashes_of(const River& river, std::span<const Centreline> finished, double cell);

} // namespace headwater
