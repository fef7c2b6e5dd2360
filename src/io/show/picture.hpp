#pragma once

#include "headwater/world.hpp"
#include "io/show/image.hpp"

// The layers of a picture, from the bottom up.
namespace headwater::show {

/// The colour where there is no height.
inline constexpr Colour blank{236, 235, 231};

[[nodiscard]] Image shaded_relief(const Heightmap& ground, const Grid& frame, const Context& context);

/// The water's surface at a fractional (column, row) of `water_levels`, or NaN away from the water.
[[nodiscard]] double level_at(const SparseHeights& levels, Vec2 index);

void paint_water(Image& image, const World& world, const SparseHeights& levels);

/// Protected areas, gradings, roads, crossings and named places.
void paint_places(Image& image, const Solution& solution);

/// A picture too small to hold one is left alone.
void paint_scale_bar(Image& image);

/// All four.
[[nodiscard]] Image picture_of(const World& world, const SparseHeights& levels, const Grid& frame,
                               const Context& context);

/// `preview_png` of the whole map, given its `water_levels`.
[[nodiscard]] std::string whole_preview(const World& world, const SparseHeights& levels, const Context& context);

} // namespace headwater::show
