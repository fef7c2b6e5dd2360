#pragma once

#include <string>

#include "hexes/stream_tree.hpp"

namespace headwater {

/// A point on the bottom of a valley.
struct Thalweg {
    Vec2 at;
    double level = 0;
    double plain = 0; ///< Metres that its level floor reaches to each side.
};

/// From upstream down.
struct HexValley {
    enum class Holds : std::uint8_t { nothing, river, sea };
    std::vector<Thalweg> points;
    Holds holds = Holds::nothing;
};

/// As much of a river as lies in one basin. Its stations are smooth, with no ledges or corridors yet.
struct HexReach {
    River river;
    std::optional<Hex> from;        ///< The hex that it enters from. Its first station is the crossing.
    bool runs_on = false;           ///< Its last station is the crossing into the next hex.
    std::vector<double> elbow_room; ///< As `cut_steps` takes it.
};

/// The lines of all that drains to one hex's exit, in map points.
struct HexBasin {
    Hex hex;
    std::vector<HexReach> reaches;
    std::vector<HexValley> valleys;
    std::optional<Tarn> tarn;
    Lake lake; ///< If it has a tarn.
};

/// Those of the hexes whose streams may come into a box of map points, in the order of their hexes.
[[nodiscard]] std::vector<HexBasin> basins_near(const HexLattice& lattice, const Box& box, const Context& context);

/// The box of map points through a window's outermost samples.
[[nodiscard]] Box box_of(const Grid& grid, Window window);

} // namespace headwater
