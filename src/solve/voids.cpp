#include "solve/voids.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace headwater {
namespace {

constexpr int block_size = 16;

Window samples_of(int across, int down, Window map) {
    return Window{across * block_size, down * block_size, block_size, block_size}.clipped(map);
}

} // namespace

Voids::Voids(const Heightmap& ground)
    : ground_(&ground), blocks_{0, 0, (ground.grid().columns + block_size - 1) / block_size,
                                (ground.grid().rows + block_size - 1) / block_size},
      kinds_(blocks_.size()) {
    parallel_for(static_cast<std::size_t>(blocks_.rows), [&](std::size_t down) {
        for (int across = 0; across < blocks_.columns; ++across) {
            const Window block = samples_of(across, static_cast<int>(down), ground.window());
            std::size_t missing = 0;
            for (int row = block.row; row < block.end_row(); ++row) {
                const auto line = ground.samples().subspan(ground.window().slot(block.column, row),
                                                           static_cast<std::size_t>(block.columns));
                missing += static_cast<std::size_t>(std::ranges::count_if(line, [](float z) { return std::isnan(z); }));
            }
            const Block some = missing == block.size() ? Block::empty : Block::mixed;
            kinds_[blocks_.slot(across, static_cast<int>(down))] = missing == 0 ? Block::solid : some;
        }
    });
    solid_ = std::ranges::count(kinds_, Block::solid) == std::ssize(kinds_);
}

std::optional<Vec2> Voids::nearest(Vec2 point, double within) const {
    const Grid& grid = ground_->grid();
    const Vec2 index = grid.index(point);
    const Vec2 own{std::round(index.x), std::round(index.y)};
    if (!grid.local_bounds().contains(point)) {
        return point;
    }
    std::optional<Vec2> best;
    const auto consider = [&](double column, double row) {
        if (const double metres = distance(point, grid.local(column, row)); metres <= within) {
            within = metres;
            best = grid.local(column, row);
        }
    };
    consider(-1, own.y);
    consider(grid.columns, own.y);
    consider(own.x, -1);
    consider(own.x, grid.rows);
    const Window near = grid.samples_in(Box::around(point, within));
    for (int down = near.row / block_size; !near.empty() && down * block_size < near.end_row(); ++down) {
        for (int across = near.column / block_size; across * block_size < near.end_column(); ++across) {
            const Block kind = kinds_[blocks_.slot(across, down)];
            const Window block = samples_of(across, down, near);
            if (kind == Block::empty) {
                consider(std::clamp<double>(own.x, block.column, block.end_column() - 1),
                         std::clamp<double>(own.y, block.row, block.end_row() - 1));
            } else if (kind == Block::mixed) {
                for_each_sample(block, [&](int column, int row) {
                    if (std::isnan(ground_->at(column, row))) {
                        consider(column, row);
                    }
                });
            }
        }
    }
    return best;
}

double Voids::intrusion(Vec2 point, double width) const {
    const double cell = ground_->grid().cell();
    const double clearance = width + 2 * cell;
    if (solid_ && ground_->grid().local_bounds().grown(-clearance).contains(point)) {
        return 0;
    }
    const auto found = nearest(point, clearance);
    return found ? std::min(1.0, (clearance - distance(point, *found)) / (clearance - cell)) : 0;
}

} // namespace headwater
