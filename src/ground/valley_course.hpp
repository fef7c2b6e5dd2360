#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "headwater/settings.hpp"

namespace headwater {

inline constexpr double valley_point_spacing = 16;

/// Scales the small features: 1 in hills, falling to 0 on a plain.
[[nodiscard]] constexpr double ruggedness_of(double relief) { return std::min(1.0, relief / 100); }

struct ValleyPoint {
    Vec2 at;
    double length = 0; ///< Metres of valley that it stands for.
    double level = 0;
    double half_width = 0; ///< Of the floor.
    double openness = 0;   ///< 0 in narrows, 1 on a flood plain.
};

/// A ridge of hard rock across a valley.
struct Sill {
    Vec2 at;
    Vec2 downstream; ///< A unit vector across the ridge.
    double height = 0;
    double thickness = 0;
};

/// One sketch's valley, from source to mouth.
struct ValleyCourse {
    std::vector<ValleyPoint> points;
    std::vector<Sill> sills;
};

/// A mouth this near to another valley, or to the map's edge, ends there.
inline constexpr double joining_distance = 120;

struct ValleySettings {
    Box map;
    std::uint64_t seed = 0;
    double relief = 0;    ///< A very long valley falls by half of it.
    bool to_edge = false; ///< Valleys run on past their mouths, and off the map.
};

/// The sketch without doubled points, and with any that stray far from the map drawn in.
[[nodiscard]] std::vector<Vec2> usable_points(const Sketch& sketch, const Box& map);

/// A mouth is at height 0, or on the floor of the valley that it ends in.
[[nodiscard]] std::vector<ValleyCourse> plan_valleys(std::span<const Sketch> sketches, const ValleySettings& settings);

} // namespace headwater
