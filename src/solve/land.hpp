#pragma once

#include "headwater/settings.hpp"
#include "solve/voids.hpp"
#include "solve/waters.hpp"

namespace headwater {

class SolveMemory;

/// The world that rivers are solved in.
struct Land {
    SolveSettings settings;
    Voids voids;
    Waters waters;
    SolveMemory* memory = nullptr; ///< Optional.

    /// With lakes and the sea as level plains.
    [[nodiscard]] const Heightmap& ground() const { return waters.surface(); }
    [[nodiscard]] const Grid& grid() const { return waters.bed().grid(); }
    /// No station is narrower than this.
    [[nodiscard]] double floor_width() const { return std::max(2 * grid().cell(), 1.5 * settings.texel_size); }
};

} // namespace headwater
