#pragma once

#include <cstddef>

#include "water/scene.hpp"

namespace headwater {

/// Metres past its landing that the water under a ledge stays white.
[[nodiscard]] double wake_of(const Ledge& ledge);

/// How white a river is at some distance from its source, from 0 to 1: under ledges, and down slopes that have none.
struct Whiteness {
    Whiteness(const Scene& scene, std::size_t river, double along);

    double strength = 0;
    double solid = 0; ///< The share of it that spans the river, as under a waterfall. The rest comes in patches.

    /// The foam at one point of the section.
    [[nodiscard]] double at(Vec2 point, std::uint64_t seed) const;
};

} // namespace headwater
