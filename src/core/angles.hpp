#pragma once

#include "core/maths.hpp"
#include "headwater/geometry.hpp"

// Trigonometry that gives the same bits on every system, as does core/maths.
namespace headwater {

[[nodiscard]] inline double cosine_of_turns(double turns) { return sine_of_turns(turns + 0.25); }

/// The angle from the x axis towards the y axis, from -0.5 to 0.5. It is 0 for the zero vector.
[[nodiscard]] double turns_of(Vec2 direction);

/// Radians between two directions.
[[nodiscard]] double angle_between(Vec3 a, Vec3 b);

} // namespace headwater
