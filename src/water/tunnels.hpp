#pragma once

#include <limits>
#include <span>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/heightmap.hpp"

// What the solve, the carve and the culverts agree on about a tunnel's mouth.
namespace headwater {

/// Metres along the line from each station to the nearest mouth, which is the last station in daylight;
/// 0 underground, and infinite in a river with no tunnel.
[[nodiscard]] std::vector<double> metres_from_tunnels(std::span<const Station> stations, std::span<const double> along);

/// The most ground that stands over the water just inside one end of a tunnel, in metres.
[[nodiscard]] double cover_inside(const Centreline& river, Run tunnel, bool inlet, const Heightmap& ground);

/// The arches over a stream of some width. Heights are metres over the water.
struct Arches {
    /// They are flattened where that keeps their deck under the `cover`.
    explicit Arches(double width, double cover = std::numeric_limits<double>::infinity());

    int count;
    double pier = 0.6; ///< The width of the wall between two arches.
    double span;       ///< Of one arch.
    double springing = 0.25;
    double soffit;
    double deck;
};

} // namespace headwater
