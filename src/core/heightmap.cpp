#include "headwater/heightmap.hpp"

#include <xxhash.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/bilinear.hpp"
#include "core/hashed_memo.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/ground_squares.hpp"

namespace headwater {
namespace {

/// Faulting in a large map a small page at a time takes longer than filling it.
void prefer_large_pages([[maybe_unused]] std::span<float> samples) {
#ifdef __linux__
    constexpr std::size_t large_page = 2 << 20;
    void* start = samples.data();
    if (std::size_t bytes = samples.size_bytes(); std::align(large_page, large_page, start, bytes) != nullptr) {
        madvise(start, bytes - bytes % large_page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace

Heightmap::Heightmap(Grid grid, Window window) : grid_(std::move(grid)), window_(window) {
    samples_ = std::make_unique_for_overwrite<float[]>(window.size()); // NOLINT(*-avoid-c-arrays)
    prefer_large_pages(samples());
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

Window squares_touching(Window window) {
    if (window.empty()) {
        return {};
    }
    const int column = window.column / ground_square_size;
    const int row = window.row / ground_square_size;
    return {column, row, (window.end_column() - 1) / ground_square_size + 1 - column,
            (window.end_row() - 1) / ground_square_size + 1 - row};
}

std::vector<std::uint64_t> ground_squares_of(const Heightmap& map) {
    const Window window = map.window();
    const Window squares = squares_touching({0, 0, window.columns, window.rows});
    std::vector<std::uint64_t> hashes(squares.size());
    parallel_for(static_cast<std::size_t>(squares.rows), [&](std::size_t down) {
        const int first = static_cast<int>(down) * ground_square_size;
        for (int row = first; row < std::min(first + ground_square_size, window.rows); ++row) {
            for (int across = 0; across < squares.columns; ++across) {
                const int column = across * ground_square_size;
                const auto line = map.samples().subspan(
                    window.slot(window.column + column, window.row + row),
                    static_cast<std::size_t>(std::min(ground_square_size, window.columns - column)));
                std::uint64_t& hash = hashes[squares.slot(across, static_cast<int>(down))];
                hash = folded(hash, XXH3_64bits(line.data(), line.size_bytes()));
            }
        }
    });
    return hashes;
}

std::vector<std::uint64_t> ground_squares_of(const Ground& ground, const Context& context) {
    const Window whole = ground.grid().whole();
    std::vector<std::uint64_t> hashes;
    for (int row = 0; row < whole.rows; row += ground_square_size) {
        context.progress("Identifying the ground", static_cast<double>(row) / whole.rows);
        const Window strip = Window{0, row, whole.columns, ground_square_size}.clipped(whole);
        const std::vector<std::uint64_t> more = ground_squares_of(ground.read(strip, {.cancel = context.cancel}));
        hashes.insert(hashes.end(), more.begin(), more.end());
    }
    return hashes;
}

std::uint64_t hash_of_squares(std::span<const std::uint64_t> squares, const Grid& grid) {
    const std::array<double, 4> shape{grid.cell_x, grid.cell_y, static_cast<double>(grid.columns),
                                      static_cast<double>(grid.rows)};
    return XXH3_64bits_withSeed(squares.data(), squares.size_bytes(), XXH3_64bits(shape.data(), sizeof(shape)));
}

std::uint64_t hash_of(const Heightmap& map) {
    return hash_of_squares(ground_squares_of(map), {.columns = map.window().columns,
                                                    .rows = map.window().rows,
                                                    .cell_x = map.grid().cell_x,
                                                    .cell_y = map.grid().cell_y});
}

} // namespace headwater
