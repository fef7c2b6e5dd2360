#pragma once

#include <span>
#include <vector>

namespace headwater {

/// The straightest profile that stays between `lowest` and `highest` at each point: a string pulled taut through them.
/// It starts and ends at `highest`. If both bounds never rise, neither does it.
[[nodiscard]] std::vector<double> pulled_taut(std::span<const double> lowest, std::span<const double> highest,
                                              std::span<const double> along);

} // namespace headwater
