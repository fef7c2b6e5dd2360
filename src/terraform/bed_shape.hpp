#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "headwater/sparse_grid.hpp"
#include "headwater/terraform.hpp"

namespace headwater {

/// Metres, and NaN where there is no height.
using BedHeights = SparseGrid<double>;

/// Numbers the tiles of a sparse grid over a map, row by row.
struct Tiling {
    static constexpr int size = BedHeights::tile_size;
    Window map;

    [[nodiscard]] int across() const { return (map.columns + size - 1) / size; }
    [[nodiscard]] int tile_of(int column, int row) const { return row / size * across() + column / size; }
    [[nodiscard]] Window window(int tile) const {
        return Window{tile % across() * size, tile / across() * size, size, size}.clipped(map);
    }
};

/// Where a file's own samples lie on the ground. They may be rotated, upside down or spaced in degrees.
struct SampleLattice {
    using Mapping = std::function<std::vector<Vec2>(std::vector<Vec2>)>;

    Window samples;
    Box bounds;        ///< Metres, round all samples.
    double cell = 1;   ///< Metres along a cell's shorter side.
    Mapping to_metres; ///< From (column, row); whole numbers are sample centres.
    Mapping to_index;
};

/// The bed under one spline. Its work follows the tiles that the bed touches.
class BedShape {
  public:
    /// A place on the line. Where the spline has a z, `held` is 1 and `level` is that z; elsewhere both are 0.
    struct Station {
        Vec2 at;
        double along = 0;
        double reach = 0; ///< Half the width, plus the excess.
        double held = 0;
        double level = 0;
    };

    /// The points are in the lattice's metres. Throws `InputError` for a spline or a setting that is out of range.
    BedShape(std::span<const BedPoint> points, const BedSettings& settings, SampleLattice lattice);

    /// Those whose ground `lowered` reads, in order.
    [[nodiscard]] std::vector<int> tiles() const;
    [[nodiscard]] double widest_reach() const;
    /// The same tiles with the bed in them. No sample is higher than in `ground`.
    [[nodiscard]] BedHeights lowered(const BedHeights& ground, const Context& context) const;

  private:
    struct Stretch {
        std::size_t first = 0; ///< From this station to the next.
        Window samples;
    };
    void find_tiles();
    [[nodiscard]] Station station_at(double along, std::size_t near) const;
    [[nodiscard]] double cut_by(std::size_t first, Vec2 place, double ground) const;
    [[nodiscard]] BedHeights blurred(const BedHeights& ground, const BedHeights& bed, const Context& context) const;

    BedSettings settings_;
    SampleLattice lattice_;
    std::vector<Station> stations_;
    std::map<int, std::vector<Stretch>> stretches_; ///< By tile.
};

} // namespace headwater
