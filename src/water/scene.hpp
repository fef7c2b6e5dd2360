#pragma once

#include <cstddef>
#include <vector>

#include "headwater/water.hpp"
#include "water/channels.hpp"
#include "water/ledges.hpp"
#include "water/still_water.hpp"

namespace headwater {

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
    std::vector<Ledges> ledges; ///< By river.
    Channels channels;
    StillWater still;

    /// Whether the first river's water prevails where two channels overlap. A trunk outranks its tributaries.
    [[nodiscard]] bool outranks(std::size_t river, std::size_t other) const;
    /// Whether water at this level has reached a sea that is left to the engine.
    [[nodiscard]] bool left_to_engine(double level) const;
    /// How many rivers this one's water passes on the way to its end.
    [[nodiscard]] std::size_t generation(std::size_t river) const { return generations_[river]; }

  private:
    std::vector<std::size_t> generations_;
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
