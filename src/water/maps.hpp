#pragma once

#include <array>
#include <cstdint>

#include "headwater/water.hpp"

namespace headwater {

/// From 0, outside, to `full_mask`.
using Mask = SparseGrid<std::uint8_t>;
inline constexpr std::uint8_t full_mask = 255;

/// Metres a second, east and north.
using FlowMap = SparseGrid<std::array<float, 2>>;

/// The water at each sample of the terrain's grid. Underground reaches show only in `corridor`.
struct WaterMaps {
    SparseHeights level; ///< As `water_levels` gives it.
    FlowMap flow;
    Mask water;    ///< The ground lies under the level.
    Mask bed;      ///< Between a river's edges, but not where it crosses a lake.
    Mask bank;     ///< Dry: from a river's edge to the middle of its berm, or next to any water.
    Mask foam;     ///< How white the water is, from the surface's foam and the spray.
    Mask corridor; ///< The carve may change it.
    Mask hole;     ///< The north-west sample of each cell that a culvert replaces.
};

/// `ground` is carved: the whole map, or the ground of a `Neighbourhood`. The maps cover its tiles.
[[nodiscard]] WaterMaps water_maps(const Heightmap& ground, const Solution& solution, const Water& water,
                                   const Context& context = {});
/// The same, but right only a sample inside `wanted`.
[[nodiscard]] WaterMaps water_maps(const Heightmap& ground, const Solution& solution, const Water& water, Window wanted,
                                   const Context& context);

} // namespace headwater
