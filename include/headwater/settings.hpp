#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "headwater/geometry.hpp"

namespace headwater {

enum class BankStyle : std::uint8_t {
    natural,  ///< Steep outer banks, inner bars, pools and riffles; the freeboard is a minimum.
    embanked, ///< One cross-section throughout, with a level berm exactly at the freeboard.
};

/// The shape of a river's cross-section. Slopes are metres across for each metre up.
struct CarveSettings {
    BankStyle style = BankStyle::natural;
    double bank_slope = 3;           ///< 1 to 20.
    double blend_slope = 12;         ///< How gently the change dies away into the land; 2 to 50.
    std::optional<double> freeboard; ///< Metres from water to berm, 0.05 to 10. Default: from depth; embanked, 2.
    std::optional<double> berm;      ///< The berm's width in metres, 0 to 50. Default: from the river's width.

    friend bool operator==(const CarveSettings&, const CarveSettings&) = default;
};

/// A value that changes evenly from a river's source to its mouth.
struct Taper {
    double source = 0;
    double mouth = 0;
};

/// A place where the user overrules the solver.
struct Pin {
    Vec2 at;
    bool position = true;        ///< The line passes through `at`. If false, the pin acts on the nearest station.
    std::optional<double> level; ///< The water's surface in metres.
    std::optional<double> width; ///< Metres, 0.1 to 2,000.
};

/// A declared reach that spreads instead of being embanked, between the stations nearest to two points.
struct Broad {
    Vec2 from;
    Vec2 to;
    std::optional<double> width; ///< Metres, 0.1 to 2,000. Default: 2.5 times the river's.
};

/// One river as the user asks for it, in map coordinates.
struct Sketch {
    std::string name;
    std::vector<Vec2> points;    ///< Drawn in either direction.
    bool keep_direction = false; ///< The first point is the source, whatever the ground says.
    double corridor = 200;       ///< Metres that the line may move to each side, 0 to 2,000.
    Taper width{4, 12};          ///< Metres from bank to bank, 0.1 to 2,000.
    std::optional<Taper> depth;  ///< Metres, 0.05 to 100. Default: from the width.
    /// How far it swings on level ground, 0 (not at all) to 2. Default: 1; embanked, 0.
    std::optional<double> meander;
    /// How much width and depth vary between pools and riffles, 0 (not at all) to 2. Default: 1; embanked, 0.
    std::optional<double> variation;
    std::vector<Pin> pins;
    std::vector<Broad> broads;
    CarveSettings carve;
};

/// What holds for every river of a world.
struct SolveSettings {
    std::uint64_t seed = 0;
    double min_fall = 0.4;      ///< Metres a kilometre, 0.001 to 100.
    double station_spacing = 5; ///< Metres, 0.5 to 10.
    double shift_price = 1;     ///< Scales the cost of moving off the sketch, 0 to 100.
    /// Ground that stands more than this many metres over the water makes a tunnel, 0.5 to 100. Unset: none.
    std::optional<double> tunnel_cover = 2.5;
    double texel_size = 0; ///< Metres a texel of the user's water renderer, 0 to 100. No river is under 1.5 texels.
};

} // namespace headwater
