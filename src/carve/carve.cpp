#include "headwater/carve.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "carve/grade.hpp"
#include "carve/memory.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/neighbourhood.hpp"

namespace headwater {
namespace {

SparseHeights carve_within(Window shaped, const Heightmap& ground, const Solution& solution, CarveMemory* memory,
                           const Context& context) {
    context.progress("Carving", 0);
    const std::vector<Centreline> rivers = centrelines_of(solution);
    const KeptGround kept(solution.places, solution.crossings, ground.grid(), ground.window());
    Draft draft = shape_corridors(solution, rivers, ground, shaped, kept, memory, context);
    context.progress("Mending beds and banks", 0);
    grade_roads(draft, solution.gradings, rivers, kept);
    deepen_beds(draft, rivers);
    keep_lakes(draft, solution);
    seal_banks(draft, rivers, solution.sea_level);
    settle_cliffs(draft);
    deepen_beds(draft, rivers); // A narrow bed rises with the banks and shores beside it.

    // A change too small to matter would only widen the footprint.
    constexpr float least_change = 1e-4F;
    SparseHeights changes(draft.heights.extent());
    const std::vector<Window> tiles = draft.heights.tiles();
    parallel_for(tiles.size(), [&](std::size_t i) {
        const Window part = tiles[i].clipped(ground.window());
        for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
            const std::span heights = row_of(draft.heights, part, row);
            const std::span old = row_of(ground, part, row);
            const auto changed = [&](std::size_t k) { return std::abs(heights[k] - old[k]) > least_change; };
            if (std::ranges::any_of(std::views::iota(std::size_t{0}, old.size()), changed)) {
                const std::span kept_row(&changes(part.column, row), old.size());
                for (std::size_t k = 0; k < old.size(); ++k) {
                    kept_row[k] = changed(k) ? heights[k] : no_data;
                }
            }
        }
    });
    if (memory != nullptr) {
        memory->complete(changes, solution);
    }
    return changes;
}

} // namespace

SparseHeights carve(const Heightmap& ground, const Solution& solution, const Context& context) {
    return carve(ground, solution, nullptr, context);
}

SparseHeights carve(const Heightmap& ground, const Solution& solution, CarveMemory* memory, const Context& context) {
    return carve_within(ground.window(), ground, solution, memory, context);
}

SparseHeights carve(const Heightmap& ground, const Neighbourhood& around, const Context& context) {
    return carve_within(around.shaped.clipped(ground.window()), ground, around.solution, nullptr, context);
}

} // namespace headwater
