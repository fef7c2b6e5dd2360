#pragma once

#include <span>
#include <vector>

#include "headwater/solution.hpp"

// What the solve, the carve and the culverts agree on about a tunnel's mouth.
namespace headwater {

/// Metres along the line from each station to the nearest mouth, which is the last station in daylight;
/// 0 underground, and infinite in a river with no tunnel.
[[nodiscard]] std::vector<double> metres_from_tunnels(std::span<const Station> stations, std::span<const double> along);

/// The arches over a stream of some width. Heights are metres over the water.
struct Arches {
    explicit Arches(double width);

    int count;
    double pier = 0.6; ///< The width of the wall between two arches.
    double span;       ///< Of one arch.
    double springing = 0.25;
    double soffit;
    double deck;
};

} // namespace headwater
