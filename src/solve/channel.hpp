#pragma once

#include <span>
#include <vector>

#include "solve/course.hpp"

namespace headwater {

/// The most that variation multiplies a width by.
[[nodiscard]] double widest_variation(const Brief& brief);

/// Gives a course its pools and riffles, and narrows it at the source and past the map's edge.
void shape_channel(Course& course, const Brief& brief);

/// One station for each node, at local points, with no velocity or corridor yet.
[[nodiscard]] std::vector<Station> stations_of(const Course& course, const Brief& brief,
                                               std::span<const double> levels);

/// Rounds falling levels to a nanometre or so. That takes out the last bits, in which they depend on the whole
/// river's length.
void tidy_levels(std::span<Station> stations);

/// Gives a finished station another section, and the velocity that carries the same flow through it.
void resize(Station& station, double width, double depth);

} // namespace headwater
