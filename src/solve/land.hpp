#pragma once

#include "headwater/settings.hpp"
#include "places/kept_ground.hpp"
#include "solve/voids.hpp"
#include "solve/waters.hpp"

namespace headwater {

class SolveMemory;

/// The world that rivers are solved in.
struct Land {
    SolveSettings settings;
    Voids voids;
    Waters waters;
    KeptGround kept;    ///< What a river goes round, or under.
    KeptGround bridged; ///< The existing roads that bridge whatever crosses them.
    SolveMemory* memory;

    /// With lakes and the sea as level plains.
    [[nodiscard]] Covered ground() const { return waters.surface(); }
    [[nodiscard]] const Grid& grid() const { return waters.bed().grid(); }
    /// From 0, where a channel of this width is clear of all kept ground, to 1 where it must cross some.
    [[nodiscard]] double trespass(Vec2 point, double width) const {
        return kept.empty() && bridged.empty()
                   ? 0
                   : std::max(kept.intrusion(point, width), bridged.intrusion(point, width));
    }
    /// No station is narrower than this.
    [[nodiscard]] double floor_width() const { return std::max(2 * grid().cell(), 1.5 * settings.texel_size); }
};

} // namespace headwater
