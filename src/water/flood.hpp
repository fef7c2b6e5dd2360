#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/centreline.hpp"
#include "headwater/heightmap.hpp"

namespace headwater {

struct FloodedSample {
    int column = 0;
    int row = 0;
    Polyline::Nearest nearest; ///< On the river.
    double depth = 0;
};

/// The water that stands round a reach with no embankment.
struct Flood {
    std::vector<FloodedSample> samples;
    /// The deepest place where it runs on past its limit or off the map. The flood stops at such places.
    std::optional<FloodedSample> escape;
};

struct FloodRules {
    double shallowest = 0;                       ///< Water no deeper than this does not spread.
    double greatest_step = 0.1;                  ///< Between two arms of the river that one sheet of water may span.
    std::function<double(const Station&)> limit; ///< How far from the line it may get.
    std::span<const Centreline> rivers;          ///< It stays out of the channels of the others among these.
    bool ends_at_escape = false;                 ///< For a caller that has no use for one that escapes.
};

/// Spreads from the channel of a run of stations over the ground under the nearest part of the river's surface.
/// It stays out of the rest of the channel and its banks.
[[nodiscard]] Flood flood_round(const Centreline& river, Run reach, const Heightmap& ground, const FloodRules& rules);

/// The runs of a river's stations that are of one kind.
[[nodiscard]] std::vector<Run> reaches_of(const River& river, Kind kind);

} // namespace headwater
