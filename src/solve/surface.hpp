#pragma once

#include <map>
#include <span>
#include <vector>

#include "solve/course.hpp"

namespace headwater {

struct Surface {
    std::vector<double> levels;           ///< Strictly falling.
    std::vector<double> fallen;           ///< The least that the water must have fallen by each node.
    std::map<std::size_t, double> pinned; ///< The levels that were given, by node.
};

/// The water surface that fits the ground best along a course, through its pinned levels.
/// `may_spread` marks the nodes where it can stand over its near banks, if ground farther out holds it.
/// Throws `InputError` if the pinned levels rise.
[[nodiscard]] Surface fit_surface(const Course& course, const Brief& brief, const std::vector<bool>& may_spread = {});

/// How far a broad may spread from the line.
constexpr double farthest_spread(double width) { return 120 + 4 * width; }

} // namespace headwater
