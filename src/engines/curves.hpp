#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engines/reaches.hpp"
#include "headwater/report.hpp"

// A reach as the cubic curve that an engine draws through a few points.
namespace headwater {

struct CurvePoint {
    Vec3 at;      ///< A map point on the water.
    Vec3 tangent; ///< The curve's derivative on both sides, where each segment runs from 0 to 1.
    double width = 0;
    double depth = 0;
    double velocity = 0;
    Kind kind = Kind::open; ///< Of the water from here on.
    double station = 0;     ///< Its place among the reach's stations.
};

enum class Tangents : std::uint8_t {
    ours,        ///< The engine takes a tangent for each point.
    catmull_rom, ///< It uses half the step from the point before to the point after, and repeats the end points.
};

using EngineCurve = std::vector<CurvePoint>;

/// It stays within `spline_tolerance` of the stations' line, apart from rounding its corners, and never climbs.
[[nodiscard]] EngineCurve fit_curve(const EngineReach& reach, Tangents tangents);

/// Measures that. There is a curve for each reach.
[[nodiscard]] Check check_curves(std::span<const EngineReach> reaches, std::span<const EngineCurve> curves);

} // namespace headwater
