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
/// Where rocks take more of a lake than this share, they are islands after all.
constexpr double most_rocks = 0.04;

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
    Lake lake{.name = body.name, .level = body.level, .evaporated = body.evaporated};
    trace_lake(lake, waters.bed(), body.window, [&](int column, int row) { return waters.at(column, row) == id; });
    return lake;
}

void trace_lake(Lake& lake, const Heightmap& ground, Window window, const std::function<bool(int, int)>& wet) {
    const Grid& grid = ground.grid();
    const double cell_area = grid.cell_x * grid.cell_y;
    const auto is_rock = [&](double area) { return area <= 0 && area > -smallest_island * cell_area; };
    std::vector<Ring> rings;
    double water = 0;
    double rocks = 0;
    for (const std::vector<Crossing>& shore : trace_shores(window, {&window, 1}, wet)) {
        Ring& ring = rings.emplace_back(shore.size());
        std::ranges::transform(shore, ring.begin(),
                               [&](Crossing at) { return shore_at(at, ground, lake.level, off_samples); });
        const double area = signed_area(ring);
        water += area;
        rocks += is_rock(area) ? std::max(-area, static_cast<double>(shore.size()) * cell_area / 4) : 0;
    }
    lake.islands.clear();
    for (Ring& ring : rings) {
        const double area = signed_area(ring);
        if (is_rock(area) && rocks < most_rocks * water) {
            continue;
        }
        ring = simplified_ring(std::move(ring), tolerance * std::min(grid.cell_x, grid.cell_y));
        for (Vec2& point : ring) {
            point = Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000 + grid.origin();
        }
        (area > 0 ? lake.outline : lake.islands.emplace_back()) = std::move(ring);
    }
}

} // namespace headwater
