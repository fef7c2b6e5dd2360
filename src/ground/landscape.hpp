#pragma once

#include <span>

#include "headwater/relief.hpp"

namespace headwater {

/// Generated land at the spacing of its erosion, over the map and a margin. Its grid is placed in the map's points.
struct Landscape {
    Heightmap heights;
    Heightmap roughness; ///< Metres of finer detail that suit each place.
};

/// Lays the sketches' valley floors, and raises and erodes the land round them, from coarse to fine.
[[nodiscard]] Landscape raise_landscape(const ReliefSettings& settings, std::uint64_t seed,
                                        std::span<const Sketch> sketches, const Context& context);

} // namespace headwater
