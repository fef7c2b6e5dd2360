#pragma once

#include "solve/line.hpp"
#include "solve/site.hpp"

namespace headwater {

/// Moves each node sideways by up to three steps of `step` widths, to the smoothest line that still fits the
/// ground at the present water level. It prices each bend, which the joint programme cannot see.
[[nodiscard]] Line fit_bends(const Line& line, const Brief& brief, double step);

/// Opens every bend that is too tight for the river's width, and parts arms that would share a bank.
/// Geometry alone decides, since these hold whatever the ground.
[[nodiscard]] Line eased(Line line, const Brief& brief);

/// The distance between two centrelines that leaves room for a bank on each.
[[nodiscard]] double clearance_between(double width, double other_width, double cell);

} // namespace headwater
