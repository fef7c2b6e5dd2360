#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "headwater/water.hpp"
#include "headwater/world.hpp"

namespace headwater {

/// A stretch of a river that an engine draws as one ribbon.
struct EngineReach {
    std::string name; ///< Unique: the river's, with a number if it has several.
    std::string river;
    double from_source = 0;        ///< Metres to its first station.
    std::vector<Station> stations; ///< Two or more. A broad is as wide as its water has spread.
};

enum class Stretches : std::uint8_t {
    on_surface, ///< Lakes and tunnels divide a river. It runs on a little into each, so that no gap shows.
    whole,
};

/// Either way, a river stops a little past the edge of the ground.
[[nodiscard]] std::vector<EngineReach> engine_reaches(const World& world, std::span<const Culvert> culverts,
                                                      Stretches stretches);

} // namespace headwater
