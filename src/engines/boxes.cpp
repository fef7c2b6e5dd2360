#include "engines/boxes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/shapes.hpp"

namespace headwater {
namespace {

enum class Cover : std::uint8_t { optional, barred, needed };

/// What each cell asks for. A cell goes by its north-west sample.
class BoxCutter {
  public:
    BoxCutter(const Heightmap& ground, Window samples, double level)
        : ground_(&ground), level_(level), cells_{samples.column, samples.row, samples.columns - 1, samples.rows - 1},
          covers_(cells_.size()) {}

    /// Marks the cells round a sample, if it lies under the level.
    void mark(int column, int row, Cover cover) {
        if (ground_->at(column, row) < level_) {
            for_each_sample(Window{column - 1, row - 1, 2, 2}.clipped(cells_),
                            [&](int c, int r) { covers_[cells_.slot(c, r)] = cover; });
        }
    }

    [[nodiscard]] std::vector<Box> boxes() const {
        const Grid& grid = ground_->grid();
        std::vector<Box> boxes;
        for (std::vector<Window> waiting{cells_}; !waiting.empty();) {
            const Window box = extent_of(Cover::needed, waiting.back());
            waiting.pop_back();
            if (const Window barred = extent_of(Cover::barred, box); !barred.empty()) {
                std::ranges::copy(halves_of(box, barred), std::back_inserter(waiting));
            } else if (!box.empty()) {
                boxes.push_back({grid.origin() + grid.local(box.column, box.end_row()),
                                 grid.origin() + grid.local(box.end_column(), box.row)});
            }
        }
        return boxes;
    }

  private:
    [[nodiscard]] Window extent_of(Cover cover, Window within) const {
        Box found;
        for_each_sample(within, [&](int column, int row) {
            if (covers_[cells_.slot(column, row)] == cover) {
                found.include({1.0 * column, 1.0 * row});
            }
        });
        if (found.low.x > found.high.x) {
            return {};
        }
        const Vec2 size = found.high - found.low + Vec2{1, 1};
        return {static_cast<int>(found.low.x), static_cast<int>(found.low.y), static_cast<int>(size.x),
                static_cast<int>(size.y)};
    }

    /// Cuts off the largest side that is clear of the barred cells, or else cuts the box in two.
    static std::array<Window, 2> halves_of(Window box, Window barred) {
        const auto at_column = [box](int column) {
            return std::array{Window{box.column, box.row, column - box.column, box.rows},
                              Window{column, box.row, box.end_column() - column, box.rows}};
        };
        const auto at_row = [box](int row) {
            return std::array{Window{box.column, box.row, box.columns, row - box.row},
                              Window{box.column, row, box.columns, box.end_row() - row}};
        };
        const auto clear_size = [barred](const std::array<Window, 2>& halves) {
            return halves[0].clipped(barred).empty() ? halves[0].size() : halves[1].size();
        };
        const auto best = std::ranges::max(
            {at_column(barred.column), at_column(barred.end_column()), at_row(barred.row), at_row(barred.end_row())},
            {}, clear_size);
        if (4 * clear_size(best) >= box.size()) {
            return best;
        }
        return box.columns > box.rows ? at_column(box.column + box.columns / 2) : at_row(box.row + box.rows / 2);
    }

    const Heightmap* ground_;
    double level_;
    Window cells_;
    std::vector<Cover> covers_;
};

} // namespace

std::vector<Box> boxes_of_lake(const Heightmap& ground, const Lake& lake) {
    const Grid& grid = ground.grid();
    Box bounds;
    std::ranges::for_each(lake.outline, [&](Vec2 point) { bounds.include(point - grid.origin()); });
    const Window samples = grid.samples_in(bounds.grown(2 * grid.cell()));
    BoxCutter cutter(ground, samples, lake.level);
    for_each_sample(samples, [&](int column, int row) { cutter.mark(column, row, Cover::barred); });
    for_each_sample_inside(lake.outline, lake.islands, grid,
                           [&](int column, int row) { cutter.mark(column, row, Cover::needed); });
    return cutter.boxes();
}

std::vector<Box> boxes_of_sea(const World& world, double level) {
    const Grid& grid = world.ground.grid();
    BoxCutter cutter(world.ground, grid.whole(), level);
    for_each_sample(grid.whole(), [&](int column, int row) { cutter.mark(column, row, Cover::needed); });
    for (const Ring& hollow : world.solution.hollows) {
        for_each_sample_inside(hollow, {}, grid, [&](int column, int row) { cutter.mark(column, row, Cover::barred); });
    }
    return cutter.boxes();
}

} // namespace headwater
