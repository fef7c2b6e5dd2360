#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "headwater/heightmap.hpp"

namespace headwater {

/// Where a shore passes between a wet sample and a dry one.
struct Crossing {
    /// Clockwise on the map, as (column, row).
    static constexpr std::array<std::array<int, 2>, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

    int column = 0; ///< Of the wet sample.
    int row = 0;
    std::size_t side = 0; ///< Where the dry one lies.
};

/// The local point where the ground reaches `level`, kept `off_samples` of a cell from both samples.
[[nodiscard]] Vec2 shore_at(Crossing crossing, const Heightmap& ground, double level, double off_samples);

/// Drops the points of a line that lie within `within` of the chord past them, which spans at most `longest` points.
[[nodiscard]] std::vector<Vec2> simplified(std::span<const Vec2> line, double within, std::size_t longest);

/// Every closed shore round the samples for which `wet(column, row)`, with the water on its left. Those samples all
/// lie in `parts`, which lie in `extent`. Water that touches at a corner is joined.
template <typename Wet>
std::vector<std::vector<Crossing>> trace_shores(Window extent, std::span<const Window> parts, const Wet& wet) {
    SparseGrid<std::uint8_t> traced(extent, 0); // A bit for each side.
    const auto untraced = [&](Crossing at) {
        const auto [east, south] = Crossing::sides.at(at.side);
        return !wet(at.column + east, at.row + south) && (traced.at(at.column, at.row) & (1U << at.side)) == 0;
    };
    const auto following = [&](Crossing at) -> Crossing {
        const auto [out_column, out_row] = Crossing::sides.at(at.side);
        const auto [on_column, on_row] = Crossing::sides.at((at.side + 3) % 4);
        if (wet(at.column + on_column + out_column, at.row + on_row + out_row)) {
            return {at.column + on_column + out_column, at.row + on_row + out_row, (at.side + 1) % 4};
        }
        if (wet(at.column + on_column, at.row + on_row)) {
            return {at.column + on_column, at.row + on_row, at.side};
        }
        return {at.column, at.row, (at.side + 3) % 4};
    };
    std::vector<std::vector<Crossing>> shores;
    const auto trace = [&](Crossing at) {
        for (shores.emplace_back(); untraced(at); at = following(at)) {
            traced(at.column, at.row) |= static_cast<std::uint8_t>(1U << at.side);
            shores.back().push_back(at);
        }
    };
    for (const Window part : parts) {
        for (int row = part.row; row < part.end_row(); ++row) {
            bool here = wet(part.column, row);
            for (int column = part.column; column < part.end_column(); ++column) {
                // Every shore has some east side.
                if (std::exchange(here, wet(column + 1, row)) && !here && untraced({column, row, 0})) {
                    trace({column, row, 0});
                }
            }
        }
    }
    return shores;
}

} // namespace headwater
