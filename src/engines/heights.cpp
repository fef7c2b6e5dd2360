#include "engines/heights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"

namespace headwater {
namespace {

/// Calls `take(empty, filled)` for each index that is not `known`, with the nearest that is.
template <typename Known, typename Take> void spread_nearest(int count, const Known& known, const Take& take) {
    for (int last = -1, next = 0; next <= count; ++next) {
        if (next < count && !known(next)) {
            continue;
        }
        for (int i = last + 1; i < next && (last >= 0 || next < count); ++i) {
            take(i, next == count || (last >= 0 && i - last <= next - i) ? last : next);
        }
        last = next;
    }
}

} // namespace

HeightCoding coding_for(const World& world, std::optional<HeightCoding> wanted, bool layered) {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    double deepest_change = 0;
    const auto include = [&](double height) {
        lowest = height < lowest ? height : lowest;
        highest = height > highest ? height : highest;
    };
    std::ranges::for_each(world.ground.samples(), include);
    for (const Window tile : layered ? world.before.tiles() : std::vector<Window>()) {
        for_each_sample(tile, [&](int column, int row) {
            include(world.before.at(column, row));
            deepest_change =
                std::fmax(deepest_change, std::abs(world.before.at(column, row) - world.ground.at(column, row)));
        });
    }
    double low = std::floor(lowest);
    double high = std::ceil(highest);
    const double least_span = 2.001 * deepest_change;
    if (wanted) {
        const bool holds_lowest = lowest >= wanted->low - wanted->step / 2;
        const bool holds_highest = highest <= wanted->high() + wanted->step / 2;
        if (holds_lowest && holds_highest && wanted->high() - wanted->low >= least_span) {
            return *wanted;
        }
        low = holds_lowest ? wanted->low : low;
        high = holds_highest ? wanted->high() : high;
    }
    return HeightCoding::spanning(low, high - low > least_span ? high : low + std::floor(least_span) + 1);
}

Heightmap without_voids(const Heightmap& ground) {
    Heightmap map = ground.copy();
    const Grid& grid = map.grid();
    parallel_for(static_cast<std::size_t>(grid.rows), [&](std::size_t number) {
        const auto row = static_cast<int>(number);
        spread_nearest(
            grid.columns, [&](int column) { return !std::isnan(map(column, row)); },
            [&](int column, int from) { map(column, row) = map(from, row); });
    });
    spread_nearest(
        grid.rows, [&](int row) { return !std::isnan(map(0, row)); },
        [&](int row, int from) { std::copy_n(&map(0, from), grid.columns, &map(0, row)); });
    return map;
}

std::vector<std::uint16_t> stored_heights(const Heightmap& ground, Window window, HeightCoding coding) {
    const Window map = ground.window();
    std::vector<std::uint16_t> values(window.size());
    parallel_for(static_cast<std::size_t>(window.rows), [&](std::size_t number) {
        const int row = window.row + static_cast<int>(number);
        const std::span<const float> line = ground.samples().subspan(map.slot(0, std::clamp(row, 0, map.rows - 1)));
        for (int column = window.column; column < window.end_column(); ++column) {
            values[window.slot(column, row)] =
                coding.stored(line[static_cast<std::size_t>(std::clamp(column, 0, map.columns - 1))]);
        }
    });
    return values;
}

Mask hole_cells(const Heightmap& ground, const Mask& culverts, Window samples) {
    const Window cells{samples.column, samples.row, samples.columns - 1, samples.rows - 1};
    Mask holes(cells, 0);
    parallel_for(static_cast<std::size_t>((cells.rows + Mask::tile_size - 1) / Mask::tile_size), [&](std::size_t band) {
        const int top = cells.row + static_cast<int>(band) * Mask::tile_size;
        for_each_sample(Window{cells.column, top, cells.columns, Mask::tile_size}.clipped(cells), [&](int c, int r) {
            if (std::isnan(ground.at(c, r) + ground.at(c + 1, r) + ground.at(c, r + 1) + ground.at(c + 1, r + 1))) {
                holes(c, r) = full_mask;
            }
        });
    });
    for (const Window tile : culverts.tiles()) {
        for_each_sample(tile.clipped(cells),
                        [&](int column, int row) { holes(column, row) |= culverts.at(column, row); });
    }
    return holes;
}

Mask hole_samples(const Mask& cells, std::uint8_t (*shade)(int, int, bool)) {
    const Window all = cells.extent();
    Mask samples({all.column, all.row, all.columns + 1, all.rows + 1}, 0);
    for (const Window tile : cells.tiles()) {
        for_each_sample({tile.column, tile.row, tile.columns + 1, tile.rows + 1}, [&](int column, int row) {
            const Window round = Window{column - 1, row - 1, 2, 2}.clipped(all);
            int holes = 0;
            for_each_sample(round, [&](int c, int r) { holes += cells.at(c, r) > 0 ? 1 : 0; });
            if (holes > 0) {
                samples(column, row) = shade(holes, round.columns * round.rows, cells.at(column, row) > 0);
            }
        });
    }
    return samples;
}

} // namespace headwater
