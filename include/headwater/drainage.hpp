#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"

namespace headwater {

/// The height of a sample that swallows all the water that reaches it, as the sea does.
inline constexpr float sink = -std::numeric_limits<float>::infinity();

/// Where each sample's water goes next. Every path ends at an outlet.
struct Drainage {
    /// Directions 0 to 7 are these steps in (column, row): east, south-east, south and so on.
    static constexpr std::array<std::array<int, 2>, 8> steps{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    static constexpr std::uint8_t outlet = 8; ///< The water leaves the map here, or the sample is a sink.
    static constexpr std::uint8_t none = 255; ///< NoData.

    Grid grid;
    std::vector<std::uint8_t> directions; ///< Row-major, north first.
};

/// Routes a whole map's water by steepest descent, and out of each depression over its lowest pass, in linear time.
/// The map's edge, NoData and sinks are the ways out. So the highest ground on a sample's path is the level to
/// which water would stand there. The ground is only read. No two paths cross.
[[nodiscard]] Drainage drain(const Heightmap& ground, const Context& context = {});

/// Replaces each of `amounts` with its sum over all the samples that drain through that one, itself included.
/// The sums are exact to float precision, whatever the length of the path.
[[nodiscard]] Heightmap accumulate(const Drainage& drainage, Heightmap amounts, const Context& context = {});

/// Square metres that drain through each sample; `no_data` where the ground has none.
[[nodiscard]] Heightmap catchment(const Drainage& drainage, const Context& context = {});

/// The level to which water would stand on each sample if every depression were full. A sink stays one.
[[nodiscard]] Heightmap spill_levels(const Drainage& drainage, const Heightmap& ground);

} // namespace headwater
