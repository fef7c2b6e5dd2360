#pragma once

#include "solve/line.hpp"
#include "solve/site.hpp"

namespace headwater {

/// The offsets tried on each side of a node.
struct Offsets {
    int steps = 0;
    double step = 0; ///< In widths.
};

/// Moves each node sideways, choosing line and water surface together: one
/// dynamic programme over (node, sideways offset, water level), which is optimal on its lattice.
[[nodiscard]] Line fit_line_and_level(const Line& line, const Brief& brief, Offsets offsets);

} // namespace headwater
