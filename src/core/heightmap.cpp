#include "headwater/heightmap.hpp"

#include <xxhash.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"

namespace headwater {

Heightmap::Heightmap(Grid grid, Window window) : grid_(std::move(grid)), window_(window) {
    samples_ = std::make_unique_for_overwrite<float[]>(window.size()); // NOLINT(*-avoid-c-arrays)
}

Heightmap Heightmap::copy(Window part) const {
    Heightmap result(grid_, part);
    parallel_for(static_cast<std::size_t>(part.rows), [&](std::size_t row) {
        const Window line{part.column, part.row + static_cast<int>(row), part.columns, 1};
        if (line.clipped(window_) == line) {
            std::ranges::copy(samples().subspan(window_.slot(line.column, line.row), line.size()), &result(line.column, line.row));
        } else {
            for_each_sample(line, [&](int c, int r) { result(c, r) = at(c, r); });
        }
    });
    return result;
}

double Heightmap::at_local(Vec2 local) const {
    return bilinear(grid_.index(local), [this](int column, int row) { return at(column, row); });
}

void exchange(Heightmap& map, SparseHeights& changes) {
    const std::vector<Window> tiles = changes.tiles();
    parallel_for(tiles.size(), [&](std::size_t i) {
        for_each_sample(tiles[i].clipped(map.window()), [&](int column, int row) {
            if (!std::isnan(changes.at(column, row))) {
                std::swap(changes(column, row), map(column, row));
            }
        });
    });
}

std::uint64_t hash_of(const Heightmap& map) {
    const auto columns = static_cast<std::size_t>(map.window().columns);
    std::vector<std::uint64_t> rows(static_cast<std::size_t>(map.window().rows));
    parallel_for(rows.size(), [&](std::size_t row) {
        const auto samples = map.samples().subspan(row * columns, columns);
        rows[row] = XXH3_64bits(samples.data(), samples.size_bytes());
    });
    const std::array cell{map.grid().cell_x, map.grid().cell_y};
    return XXH3_64bits_withSeed(rows.data(), rows.size() * sizeof(rows[0]), XXH3_64bits(cell.data(), sizeof(cell)));
}

} // namespace headwater
