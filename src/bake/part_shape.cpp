#include "bake/part_shape.hpp"

#include "core/centreline.hpp"
#include "verify/scope.hpp"

namespace headwater {
namespace {

std::vector<Window> strips_held_by(const Part& part) {
    const Window window = part.window;
    if (!part.holds) {
        return {window};
    }
    std::vector<Window> strips;
    for (int row = window.row; row < window.end_row(); ++row) {
        const auto held = [&](std::size_t i) { return part.holds(window.column + static_cast<int>(i), row); };
        for (const Run run : runs_where(static_cast<std::size_t>(window.columns), held)) {
            strips.push_back(
                {window.column + static_cast<int>(run.first), row, static_cast<int>(run.last - run.first) + 1, 1});
        }
    }
    return strips;
}

} // namespace

Window with_rim(Window window, const Grid& grid) { return window.grown(rim_margin(grid)).clipped(grid.whole()); }

Grid grid_of_window(Window window, const Grid& grid) {
    Grid own = grid;
    own.columns = window.columns;
    own.rows = window.rows;
    own.west += window.column * grid.cell_x;
    own.north -= window.row * grid.cell_y;
    return own;
}

Vec2 corner_of_window(Window window, const Grid& grid) {
    constexpr double steps_a_metre = 1 << 20;
    const Vec2 steps = grid.local(window.column, window.end_row() - 1) * steps_a_metre;
    return Vec2{std::round(steps.x), std::round(steps.y)} / steps_a_metre;
}

PartShape::PartShape(const Part& part, const Grid& map)
    : map_(&map), rim_(rim_margin(map)), strips_(strips_held_by(part)), held_(part.window, strips_) {}

bool PartShape::is_near(const Box& box) const {
    const Window reached = nearest_samples(*map_, box.grown(map_->cell()));
    const auto is_reached = [&](Window strip) { return !strip.grown(rim_).clipped(reached).empty(); };
    return is_reached(window()) && std::ranges::any_of(strips_, is_reached);
}

bool PartShape::side_crosses(const Box& box) const {
    const Window reached = nearest_samples(*map_, box.grown(map_->cell() / 100));
    std::size_t held = 0;
    for_each_sample(reached.clipped(window()), [&](int column, int row) { held += held_.has(column, row) ? 1 : 0; });
    return held > 0 && held < reached.size();
}

} // namespace headwater
