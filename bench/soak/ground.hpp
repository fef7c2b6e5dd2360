#pragma once

#include <cstdint>

#include "headwater/heightmap.hpp"

namespace headwater::soak {

/// Flat, steep, noisy or terraced; perhaps below zero, far from the origin, holed with NoData, tiny or thin.
/// Its origin is in whole metres.
[[nodiscard]] Heightmap random_ground(std::uint64_t seed);

} // namespace headwater::soak
