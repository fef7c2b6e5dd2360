#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Filters for values at the points of a line. `along` is the metres to each point, and `radius` the metres
// that each point looks up and down the line.
namespace headwater {

/// A bell-shaped average. It narrows towards the ends, so that a steady slope is kept to the last point.
[[nodiscard]] std::vector<double> smoothed(std::span<const double> values, std::span<const double> along,
                                           std::span<const double> radius);

[[nodiscard]] std::vector<double> lowest_nearby(std::span<const double> values, std::span<const double> along,
                                                std::span<const double> radius);

/// Raises each dip that is shorter than the radius to its lower rim. NaN values are passed over.
[[nodiscard]] std::vector<double> without_dips(std::span<const double> values, std::span<const double> along,
                                               std::span<const double> radius);

/// The fall in metres a metre across the radius.
[[nodiscard]] std::vector<double> downward_slopes(std::span<const double> values, std::span<const double> along,
                                                  std::span<const double> radius);

[[nodiscard]] std::vector<double> scaled(std::span<const double> values, double factor);

/// The value at `metres` of the polyline through (`along`, `values`), level beyond its ends.
[[nodiscard]] double interpolate(std::span<const double> values, std::span<const double> along, double metres);

} // namespace headwater
