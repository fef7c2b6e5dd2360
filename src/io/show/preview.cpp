#include <fmt/core.h>

#include <cmath>

#include "headwater/show.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"

namespace headwater {

show::Image show::picture_of(const World& world, const SparseHeights& levels, const Grid& frame,
                             const Context& context) {
    Image image = shaded_relief(world.ground, frame, context);
    paint_water(image, world, levels);
    paint_places(image, world.solution);
    paint_scale_bar(image);
    context.check_cancel();
    return image;
}

std::string show::whole_preview(const World& world, const SparseHeights& levels, const Context& context) {
    const Box area = extent_of(world.ground.grid(), world.ground.window());
    return picture_of(world, levels, frame_over(area, View().pixels), context).png();
}

std::string preview_png(const World& world, const View& view, const Context& context) {
    constexpr int most_pixels = 16384;
    if (view.pixels < 1 || view.pixels > most_pixels) {
        throw InputError(fmt::format("a view of {} pixels cannot be drawn: give 1 to {}", view.pixels, most_pixels));
    }
    const Box area = view.area.value_or(show::extent_of(world.ground.grid(), world.ground.window()));
    const Vec2 size = area.high - area.low;
    if (!std::isfinite(length(size)) || size.x <= 0 || size.y <= 0) {
        throw InputError("the view's area is empty: put its high corner north and east of its low corner");
    }
    const SparseHeights levels = water_levels(world.ground, world.solution);
    return show::picture_of(world, levels, show::frame_over(area, view.pixels), context).png();
}

} // namespace headwater
