#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/corridors.hpp"

// Distances from all the samples of a block at once, on the widest vectors that the processor has. They have the bits
// that asking for each sample would give.
namespace headwater {

/// A value for each sample of a whole block, row by row.
template <typename Value> using BlockOf = std::array<Value, std::size_t{CorridorBlock::side} * CorridorBlock::side>;

/// The local points of a block that starts at a window's corner.
struct BlockPoints {
    BlockPoints(const Grid& grid, Window part);

    [[nodiscard]] std::size_t slot(int column, int row) const { return whole.slot(column, row); }

    Window whole;
    BlockOf<double> x;
    BlockOf<double> y;
};

/// `Polyline::nearest` among some segments.
struct BlockNearest {
    BlockNearest(const Polyline& line, std::span<const std::size_t> segments, const BlockPoints& points);

    [[nodiscard]] Polyline::Nearest operator[](std::size_t slot) const {
        return {{static_cast<std::size_t>(segment[slot]), t[slot]}, distance[slot]};
    }

    BlockOf<double> segment;
    BlockOf<double> t;
    BlockOf<double> distance;
};

/// `Centreline::room` among some segments.
[[nodiscard]] BlockOf<double> rooms_in(const Centreline& river, std::span<const std::size_t> segments,
                                       const BlockPoints& points);

} // namespace headwater
