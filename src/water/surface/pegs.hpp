#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "water/scene.hpp"
#include "water/shores.hpp"

// The surface is pegged out, then stretched over all its pegs as one triangulation. So it can neither fold nor
// overlap, however the waters meet.
namespace headwater {

struct Peg {
    /// The owner of lakes and the sea. Other owners are rivers, by number.
    static constexpr std::uint32_t still = std::numeric_limits<std::uint32_t>::max();

    Vec3 at;
    std::uint32_t owner = still;
    bool rim = false; ///< It is under a bank. A triangle of such pegs is land.
    Vec2 course;      ///< Metres left of its river's line, and from the source.
    double foam = 0;
    std::optional<double> depth; ///< Set where the ground cannot tell, as in a tunnel.
};

struct Pegs {
    using Id = std::optional<std::uint32_t>;
    using String = std::array<std::uint32_t, 2>;

    std::vector<Peg> all;
    std::vector<String> strings; ///< Lines that no triangle may cross.

    Id add(const Peg& peg);
    /// Does nothing unless both are set.
    void tie(Id from, Id to);
    void append(const Pegs& others);
};

/// Metres left of a river's line and from its source, carried straight on past both ends.
[[nodiscard]] Vec2 course_of(const Scene& scene, std::size_t river, Vec2 point);

/// Whether a point is so close to a channel that the river pegs it, rather than any still water.
[[nodiscard]] bool in_river(const Scene& scene, Vec2 point);
[[nodiscard]] Peg peg_on(const Scene& scene, StillWater::Body body, Vec2 point);

/// Pegs the rim outward from a peg at the water's edge, where the ground first stands clear of `level`.
/// There is none if other water comes first.
Pegs::Id add_rim(Pegs& pegs, const Scene& scene, Peg edge, Vec2 outward, double level);

/// The farthest from a segment of this length that `peg_river` reads the scene.
[[nodiscard]] double pegging_reach(const Centreline& river, double segment, double cell);
[[nodiscard]] Pegs peg_river(const Scene& scene, std::size_t river);
/// The shores in stretches, each from where it enters a plot to where it enters the next, or once round if it stays in
/// one. Their order depends only on their places.
[[nodiscard]] std::vector<std::vector<Crossing>> shore_stretches(const Scene& scene);
[[nodiscard]] Pegs peg_shore(const Scene& scene, std::span<const Crossing> shore);
[[nodiscard]] Pegs peg_still_water(const Scene& scene);

} // namespace headwater
