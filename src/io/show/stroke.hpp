#pragma once

#include <algorithm>

#include "core/polyline.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater::show {

/// A straight line with round ends, in a frame's local points.
struct Stroke {
    Vec2 from;
    Vec2 to;
    double width = 0;
};

/// Calls `visit(column, row, cover, t)` for each pixel that a stroke touches, `t` of the way along it.
template <typename Visit> void for_each_pixel(const Grid& frame, const Stroke& stroke, const Visit& visit) {
    Box box{stroke.from, stroke.from};
    box.include(stroke.to);
    for_each_sample(frame.samples_in(box.grown(stroke.width / 2 + frame.cell())), [&](int column, int row) {
        const Vec2 pixel = frame.local(column, row);
        const double t = nearest_share(stroke.from, stroke.to, pixel);
        const double cover = 0.5 + (stroke.width / 2 - distance(pixel, mix(stroke.from, stroke.to, t))) / frame.cell();
        if (cover > 0) {
            visit(column, row, std::min(cover, 1.0), t);
        }
    });
}

} // namespace headwater::show
