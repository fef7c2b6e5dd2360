#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/geometry.hpp"
#include "headwater/settings.hpp"

namespace headwater {

enum class Kind : std::uint8_t {
    open,
    rapids,
    fall,
    broad,       ///< Spreads to its natural shores, so it is not embanked.
    lake,        ///< Crossing a lake, at its level.
    underground, ///< The ground above is left alone.
    overrun,     ///< Deliberately off the map or over NoData.
};
inline constexpr std::array<std::string_view, 7> kind_names{"open", "rapids",      "fall",   "broad",
                                                            "lake", "underground", "overrun"};
constexpr std::string_view name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

struct Station {
    Vec2 at;
    double surface = 0;   ///< The water's height.
    double width = 0;     ///< Bank to bank.
    double depth = 0;     ///< Down from the surface to the deepest point of the bed.
    double velocity = 0;  ///< Metres a second.
    double discharge = 0; ///< Cubic metres a second.
    double corridor = 0;  ///< How far to each side the carve may change the ground.
    Kind kind = Kind::open;

    friend bool operator==(const Station&, const Station&) = default;
};

struct SplinePoint {
    Vec2 at;
    double surface = 0;

    friend bool operator==(const SplinePoint&, const SplinePoint&) = default;
};

/// Where a river ends.
struct Mouth {
    enum class Into : std::uint8_t { end, edge, river, lake, sea };
    Into into = Into::end;
    std::string name; ///< Of the river or lake that it ends in.

    friend bool operator==(const Mouth&, const Mouth&) = default;
};

struct River {
    std::string name;
    Mouth mouth;
    std::string parent; ///< The river that it branches from, if any.
    CarveSettings carve;
    std::vector<Station> stations;   ///< From source to mouth.
    std::vector<SplinePoint> spline; ///< The fewest stations whose polyline stays within `spline_tolerance` of all.
    std::vector<Vec2> sketch;        ///< What the user drew; only shown, never used.
    double run_before = 0;           ///< If it is cut from a longer river: the metres of that above its first station.
    double fall_before = 0;          ///< Likewise, the metres that it has fallen.
    /// If set, for each station, what the UVs take for its metres from the source, which may be too far off to measure.
    std::vector<double> texture_runs;

    friend bool operator==(const River&, const River&) = default;
};

struct Lake {
    std::string name;
    double level = 0;
    Ring outline;              ///< Anticlockwise.
    std::vector<Ring> islands; ///< Clockwise.
    std::string outlet;        ///< The river that leaves it, if any.
    double evaporated = 0;     ///< The share of its inflow that never leaves; 1 for a closed lake.

    friend bool operator==(const Lake&, const Lake&) = default;
};

/// Metres, in plan and in height.
inline constexpr double spline_tolerance = 0.1;

/// All that the stages after the solve know about the water. Points are map points.
struct Solution {
    std::uint64_t seed = 0;
    Vec2 origin;                   ///< Of the ground's grid.
    std::uint64_t world = 0;       ///< The id of the world that it belongs to; 0 until a bake gives it one.
    std::uint64_t ground_hash = 0; ///< `hash_of` the uncarved ground.
    /// A hash of each square of that ground, row by row, so that a window can be checked alone.
    std::vector<std::uint64_t> ground_squares;
    std::optional<double> tunnel_cover = 2.5;
    std::optional<double> sea_level;
    std::vector<River> rivers;
    std::vector<Lake> lakes;
    /// Outlines of the ground that lies under the sea's level but is cut off from it, which a window cannot tell.
    std::vector<Ring> hollows;
    Places places;
    std::vector<RoadCrossing> crossings;
    std::vector<Grading> gradings;

    friend bool operator==(const Solution&, const Solution&) = default;
};

/// Metres from the source to each station.
[[nodiscard]] std::vector<double> distances_along(const River& river);

} // namespace headwater
