#include "headwater/heightmap.hpp"

#include <xxhash.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/bilinear.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"

namespace headwater {

Heightmap::Heightmap(Grid grid, Window window) : grid_(std::move(grid)), window_(window) {
    samples_ = std::make_unique_for_overwrite<float[]>(window.size()); // NOLINT(*-avoid-c-arrays)
}

Heightmap::Heightmap(Grid grid, Window window, Samples samples, Allocator for_copies)
    : grid_(std::move(grid)), window_(window), samples_(std::move(samples)), for_copies_(std::move(for_copies)) {}

Heightmap Heightmap::copy() const { return copy(window_); }

Heightmap Heightmap::copy(Window part) const {
    Heightmap result = for_copies_ && part == window_ ? Heightmap(grid_, part, for_copies_(part.size()), for_copies_)
                                                      : Heightmap(grid_, part);
    parallel_for(static_cast<std::size_t>(part.rows), [&](std::size_t row) {
        const Window line{part.column, part.row + static_cast<int>(row), part.columns, 1};
        if (line.clipped(window_) == line) {
            std::ranges::copy(samples().subspan(window_.slot(line.column, line.row), line.size()),
                              &result(line.column, line.row));
        } else {
            for_each_sample(line, [&](int c, int r) { result(c, r) = at(c, r); });
        }
    });
    return result;
}

double Heightmap::at_local(Vec2 local) const {
    const Vec2 index = grid_.index(local);
    // Nearly all points lie strictly inside a cell, and this is the solver's innermost loop.
    if (index.x > window_.column && index.x < window_.end_column() - 1 && index.y > window_.row &&
        index.y < window_.end_row() - 1 && index.x > 0 && index.y > 0) {
        const int column = static_cast<int>(index.x);
        const int row = static_cast<int>(index.y);
        if (const Vec2 t{index.x - column, index.y - row}; t.x > 0 && t.y > 0) {
            const std::size_t north = window_.slot(column, row);
            const std::size_t south = north + static_cast<std::size_t>(window_.columns);
            return (1 - t.x) * (1 - t.y) * samples_[north] + t.x * (1 - t.y) * samples_[north + 1] +
                   (1 - t.x) * t.y * samples_[south] + t.x * t.y * samples_[south + 1];
        }
    }
    return bilinear(index, [this](int column, int row) { return at(column, row); });
}

void exchange(Heightmap& map, SparseHeights& changes) {
    const std::vector<Window> tiles = changes.tiles();
    parallel_for(tiles.size(), [&](std::size_t i) {
        const Window part = tiles[i].clipped(map.window());
        for (int row = part.row; !part.empty() && row < part.end_row(); ++row) {
            const std::span ours(&changes(part.column, row), static_cast<std::size_t>(part.columns));
            const std::span theirs(&map(part.column, row), ours.size());
            // With no branch, this is vectorised.
            for (std::size_t k = 0; k < ours.size(); ++k) {
                const float change = ours[k];
                const float height = theirs[k];
                ours[k] = std::isnan(change) ? change : height;
                theirs[k] = std::isnan(change) ? height : change;
            }
        }
    });
}

TileHashes tile_hashes(const SparseHeights& heights) {
    const std::vector<Window> tiles = heights.tiles();
    std::vector<std::pair<std::pair<int, int>, std::uint64_t>> hashes(tiles.size());
    parallel_for(tiles.size(), [&](std::size_t i) {
        // A tile is stored whole, even at the map's edge.
        hashes[i] = {{tiles[i].row, tiles[i].column},
                     XXH3_64bits(&heights.at(tiles[i].column, tiles[i].row), sizeof(float) * tile_side * tile_side)};
    });
    return {hashes.begin(), hashes.end()};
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
