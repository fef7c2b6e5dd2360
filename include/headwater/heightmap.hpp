#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "headwater/context.hpp"
#include "headwater/grid.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {

/// Heights in metres over a window of a map, with `no_data` where there are none.
class Heightmap {
  public:
    using Samples = std::shared_ptr<float[]>; // NOLINT(*-avoid-c-arrays): a vector would zero them.
    /// Finds room for this many samples elsewhere than on the heap.
    using Allocator = std::function<Samples(std::size_t)>;

    /// The samples start unset, since touching a large buffer twice is slow: write every one.
    Heightmap(Grid grid, Window window);
    explicit Heightmap(const Grid& grid) : Heightmap(grid, grid.whole()) {}
    /// Over samples that lie elsewhere, such as in an array or a file. Whole copies get theirs from `for_copies`.
    Heightmap(Grid grid, Window window, Samples samples, Allocator for_copies = {});
    Heightmap(const Heightmap&) = delete;
    Heightmap(Heightmap&&) = default;
    Heightmap& operator=(const Heightmap&) = delete;
    Heightmap& operator=(Heightmap&&) = default;
    ~Heightmap() = default;

    /// Copies are large, so they are spelt out.
    [[nodiscard]] Heightmap copy() const;
    [[nodiscard]] Heightmap copy(Window part) const;

    [[nodiscard]] const Grid& grid() const { return grid_; }
    [[nodiscard]] Window window() const { return window_; }
    /// Row-major, north first.
    [[nodiscard]] std::span<float> samples() { return {samples_.get(), window_.size()}; }
    [[nodiscard]] std::span<const float> samples() const { return {samples_.get(), window_.size()}; }

    /// The sample must lie in the window.
    float& operator()(int column, int row) { return samples_[window_.slot(column, row)]; }
    /// `no_data` outside the window.
    [[nodiscard]] float at(int column, int row) const {
        return window_.contains(column, row) ? samples_[window_.slot(column, row)] : no_data;
    }
    /// The bilinear height at a local point; NaN off the window and beside NoData.
    [[nodiscard]] double at_local(Vec2 local) const;
    /// The same at a map point.
    [[nodiscard]] double at(Vec2 point) const { return at_local(point - grid_.origin()); }

  private:
    Grid grid_;
    Window window_;
    Samples samples_;
    Allocator for_copies_;
};

/// Heights for a few samples of a map, and `no_data` for all others.
class SparseHeights : public SparseGrid<float> {
  public:
    explicit SparseHeights(Window extent = {}) : SparseGrid(extent, no_data) {}
};

/// Swaps each height in `changes` with the map's. Doing it twice restores both.
void exchange(Heightmap& map, SparseHeights& changes);

/// Identifies a map's size, cell size and heights, wherever it is placed.
[[nodiscard]] std::uint64_t hash_of(const Heightmap& map);

/// A source of uncarved ground. Any window holds the bits that the whole map holds there.
class Ground {
  public:
    Ground() = default;
    Ground(const Ground&) = delete;
    Ground(Ground&&) = delete;
    Ground& operator=(const Ground&) = delete;
    Ground& operator=(Ground&&) = delete;
    virtual ~Ground() = default;

    [[nodiscard]] virtual const Grid& grid() const = 0;
    [[nodiscard]] virtual Heightmap read(Window window, const Context& context) const = 0;
};

} // namespace headwater
