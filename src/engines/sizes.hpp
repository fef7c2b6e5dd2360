#pragma once

#include <optional>
#include <string>

#include "headwater/engine.hpp"
#include "headwater/grid.hpp"

namespace headwater {

/// Samples along the side of one terrain of Unity or HTerrain. Neighbours share a row.
inline constexpr int largest_engine_tile = 4097;

/// How Unreal divides a landscape.
struct Landscape {
    int quads_a_section = 0;
    int sections_a_component = 0; ///< Along a side.
    int components_x = 0;
    int components_y = 0;

    [[nodiscard]] int columns() const { return components_x * sections_a_component * quads_a_section + 1; }
    [[nodiscard]] int rows() const { return components_y * sections_a_component * quads_a_section + 1; }
};

/// The smallest that holds a map, with the fewest components. Unset if none does.
[[nodiscard]] std::optional<Landscape> landscape_holding(int columns, int rows);
/// The same, for a map that is known to fit.
[[nodiscard]] Landscape landscape_for(int columns, int rows);

/// "1025 or 2049": the legal sizes nearest to one that is not.
[[nodiscard]] std::string legal_sizes_near(Engine engine, int size);

} // namespace headwater
