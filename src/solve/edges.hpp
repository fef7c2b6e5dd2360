#pragma once

#include <optional>
#include <vector>

#include "solve/brief.hpp"

// Where a sketch meets the edge of the map or of its data.
namespace headwater {

/// The stretches of a local line that lie over ground, to within a cell.
[[nodiscard]] std::vector<Stretch> stretches_on_map(const Polyline& line, const Heightmap& ground);

/// A way off the map: the first point without ground, and one well beyond it.
struct Exit {
    Vec2 edge;
    Vec2 beyond;
};

/// The way straight out from `point`, if an edge is `within` this many metres and has `overrun` metres
/// without ground behind it. A small hole in the data is no edge.
[[nodiscard]] std::optional<Exit> exit_from(Vec2 point, const Heightmap& ground, double within, double overrun);

} // namespace headwater
