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
    std::vector<Station> stations; ///< Two or more.
};

enum class Stretches : std::uint8_t {
    on_surface, ///< Lakes and tunnels divide a river. It runs on a little into each, so that no gap shows.
    whole,
};

struct ReachRules {
    Stretches stretches = Stretches::on_surface;
    bool is_part = false; ///< A neighbour draws what lies past the ground. Otherwise a river runs on a little there.
};

[[nodiscard]] std::vector<EngineReach> engine_reaches(const World& world, std::span<const Culvert> culverts,
                                                      ReachRules rules);

} // namespace headwater
