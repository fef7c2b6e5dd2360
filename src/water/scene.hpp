#pragma once

#include <cstddef>
#include <vector>

#include "headwater/water.hpp"
#include "water/channels.hpp"
#include "water/ledges.hpp"
#include "water/still_water.hpp"

namespace headwater {

/// Along the side of a chunk, unless `WaterSettings` says otherwise.
inline constexpr double usual_cells_a_chunk = 256;

/// A solution on its carved ground, indexed for all that builds the water. Points are local.
struct Scene {
    Scene(const Heightmap& carved, const Solution& solved, WaterSettings chosen);
    Scene(const Scene&) = delete;
    Scene(Scene&&) = delete;
    Scene& operator=(const Scene&) = delete;
    Scene& operator=(Scene&&) = delete;
    ~Scene() = default;

    const Heightmap* ground;
    const Solution* solution;
    WaterSettings settings;
    double cell;
    std::vector<Centreline> rivers;
    double widest;              ///< Of any river.
    std::vector<Ledges> ledges; ///< By river.
    Channels channels;
    StillWater still;

    /// Whether the first river's water prevails where two channels overlap. A river outranks its tributaries and
    /// branches, and one that is neither outranks those that are. Otherwise the earlier in the solution does.
    [[nodiscard]] bool outranks(std::size_t river, std::size_t other) const;
    /// Whether water at this level has reached a sea that is left to the engine.
    [[nodiscard]] bool left_to_engine(double level) const;
};

/// A river's cross-section at some distance from its source.
struct Frame {
    Frame(const Centreline& river, double along);

    Station station;
    Vec2 heading; ///< Of a chord, so that stations a few centimetres apart do not turn it.

    /// `across` runs from -1 at the right edge to 1 at the left.
    [[nodiscard]] Vec2 at(double across) const { return station.at + left_of(heading) * (across * station.width / 2); }
};

} // namespace headwater
