#pragma once

#include "headwater/world.hpp"
#include "io/show/image.hpp"

// The layers of a picture, from the bottom up.
namespace headwater::show {

/// The colour where there is no height.
inline constexpr Colour blank{236, 235, 231};

[[nodiscard]] Image shaded_relief(const Heightmap& ground, const Grid& frame, const Context& context);

void paint_water(Image& image, const World& world);

/// A picture too small to hold one is left alone.
void paint_scale_bar(Image& image);

/// All three.
[[nodiscard]] Image picture_of(const World& world, const Grid& frame, const Context& context);

} // namespace headwater::show
