#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "headwater/geometry.hpp"

// What stands beside the water. Points are map points.
namespace headwater {

/// Ground that keeps its heights to the bit.
struct ProtectedArea {
    std::string name;
    std::vector<Polygon> parts;

    friend bool operator==(const ProtectedArea&, const ProtectedArea&) = default;
};

enum class CrossingKind : std::uint8_t { bridge, ford, culvert };
inline constexpr std::array<std::string_view, 3> crossing_names{"bridge", "ford", "culvert"};
constexpr std::string_view name_of(CrossingKind kind) { return crossing_names.at(static_cast<std::size_t>(kind)); }

struct Road {
    std::string name;
    std::vector<Vec2> points; ///< Its centre line.
    double width = 7;         ///< Metres, 0.5 to 200.
    /// It is built after the carve, on the finished ground. An existing road keeps its heights instead.
    bool planned = false;
    /// Default: a culvert under an existing road, and for a narrow stream under a planned one; otherwise a bridge.
    /// An existing road has no fords, and the ground under its bridges is carved.
    std::optional<CrossingKind> crossing;
    // These shape a planned road's crossings.
    double clearance = 2;    ///< The least metres from the water to the underside of a bridge, 0.1 to 100.
    double max_grade = 0.08; ///< Of its approaches, in metres a metre, 0.01 to 0.5.
    double side_slope = 2;   ///< Of their embankments and cuttings, in metres across for each metre up, 1.2 to 10.

    friend bool operator==(const Road&, const Road&) = default;
};

/// A point that floods are reported for.
struct NamedPlace {
    std::string name;
    Vec2 at;
    std::string disk; ///< The id of the disk that asked for it, if any.

    friend bool operator==(const NamedPlace&, const NamedPlace&) = default;
};

/// Names are unique within each list.
struct Places {
    std::vector<ProtectedArea> areas;
    std::vector<Road> roads;
    std::vector<NamedPlace> named;

    friend bool operator==(const Places&, const Places&) = default;
};

/// Where a road meets water.
struct RoadCrossing {
    std::string road;
    std::string water; ///< The name of the river or the lake; empty for the sea.
    CrossingKind kind = CrossingKind::bridge;
    Vec3 at;         ///< On the road's line in mid-water, at the water's surface.
    double span = 0; ///< Metres along the road from one abutment to the other.
    double deck = 0; ///< The height of the road at `at`.
    /// Metres from the water up to the underside of a bridge or to the road over a culvert. A ford's is negative.
    double clearance = 0;
    std::array<Vec3, 2> abutments{}; ///< On the road's line, in its order, at its height.

    friend bool operator==(const RoadCrossing&, const RoadCrossing&) = default;
};

/// A planned road's approach to a crossing, which is graded after the carve.
struct Grading {
    std::string road;
    std::vector<Vec3> profile; ///< Along the road's line, at its finished height.
    double width = 0;          ///< Of its level top.
    double side_slope = 0;
    Ring footprint; ///< No sample outside it is graded.

    friend bool operator==(const Grading&, const Grading&) = default;
};

} // namespace headwater
