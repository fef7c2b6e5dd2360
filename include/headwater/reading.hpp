#pragma once

#include <optional>

#include "headwater/geometry.hpp"

namespace headwater {

/// What a world holds at one point.
struct Reading {
    double height = 0;           ///< Of the finished ground; NaN where there is none.
    std::optional<double> level; ///< Of the water's surface, if the point is under open water.
    double depth = 0;            ///< From the level down to the ground; 0 where it is dry.
    Vec2 flow;                   ///< Metres a second, east and north.
};

} // namespace headwater
