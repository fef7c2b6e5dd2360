#include "network/outline.hpp"

#include <algorithm>
#include <cmath>

#include "water/lake_shape.hpp"
#include "water/shores.hpp"

namespace headwater {
namespace {

// In cells. The shore keeps this far from every sample, so that dropping points cannot make it cross itself.
constexpr double off_samples = 0.15;
constexpr double tolerance = 0.09;
constexpr std::size_t longest_chord = 64;
/// In cells. A smaller island is only a rock: the ground shows it.
constexpr double smallest_island = 4;

Ring simplified_ring(Ring ring, double within) {
    ring.push_back(ring.front());
    Ring kept = simplified(ring, within, longest_chord);
    if (kept.size() > 3) {
        ring = std::move(kept);
    }
    ring.pop_back();
    return ring;
}

} // namespace

Lake outlined(const Waters& waters, Waters::Id id) {
    const Body& body = waters.body(id);
    const Grid& grid = waters.bed().grid();
    Lake lake{.name = body.name, .level = body.level, .evaporated = body.evaporated};
    const auto wet = [&](int column, int row) { return waters.at(column, row) == id; };
    for (const std::vector<Crossing>& shore : trace_shores(body.window, {&body.window, 1}, wet)) {
        Ring ring;
        ring.reserve(shore.size());
        for (const Crossing crossing : shore) {
            ring.push_back(shore_at(crossing, waters.bed(), body.level, off_samples));
        }
        const double area = signed_area(ring);
        if (area <= 0 && area > -smallest_island * grid.cell_x * grid.cell_y) {
            continue;
        }
        ring = simplified_ring(std::move(ring), tolerance * std::min(grid.cell_x, grid.cell_y));
        for (Vec2& point : ring) {
            point = Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000 + grid.origin();
        }
        (area > 0 ? lake.outline : lake.islands.emplace_back()) = std::move(ring);
    }
    return lake;
}

} // namespace headwater
