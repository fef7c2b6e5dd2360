// A sample passes its sum on once all its donors have passed on theirs. Tiles do what they can alone, in parallel and
// in the cache; then one thread follows the streams that cross between them. Sums travel as doubles, so a long river
// loses no small tributary to rounding, and in a fixed order, so threads change nothing.
#include <unordered_map>
#include <vector>

#include "drainage/lattice.hpp"

namespace headwater {
namespace {

using namespace drainage;

constexpr int tile_size = 256;

/// A finished sum that has yet to reach `cell`.
struct Delivery {
    Cell cell;
    double sum;
};

/// A window of the map, with a margin of one sample.
class Tile {
  public:
    Tile(const Drainage& drainage, Window window)
        : window_(window), padded_(window.grown(1)), lattice_(padded_), directions_(padded_.size(), Drainage::none),
          awaited_(padded_.size(), never_ready), sums_(padded_.size()) {
        const Window whole = drainage.grid.whole();
        const Window known = padded_.clipped(whole);
        for (int row = known.row; row < known.end_row(); ++row) {
            std::copy_n(&drainage.directions[whole.slot(known.column, row)], known.columns,
                        &directions_[padded_.slot(known.column, row)]);
        }
        for (int row = window.row; row < window.end_row(); ++row) {
            count_donors(padded_.slot(window.column, row));
        }
    }

    /// Leaves in `amounts` the sums so far, and in `awaited` how many donors each still lacks.
    void add_up(Heightmap& amounts, std::span<std::uint8_t> awaited) {
        const int columns = window_.columns;
        for (int row = window_.row; row < window_.end_row(); ++row) {
            std::copy_n(&amounts(window_.column, row), columns, &sums_[padded_.slot(window_.column, row)]);
        }
        pass_sums_on();
        for (int row = window_.row; row < window_.end_row(); ++row) {
            const std::size_t first = padded_.slot(window_.column, row);
            std::copy_n(&sums_[first], columns, &amounts(window_.column, row));
            std::copy_n(&awaited_[first], columns, &awaited[amounts.window().slot(window_.column, row)]);
        }
    }

    /// The finished sums that leave the tile.
    [[nodiscard]] std::vector<Delivery> deliveries(const Lattice& map) const {
        std::vector<Delivery> leaving;
        for (int row = window_.row; row < window_.end_row(); ++row) {
            const bool whole_row = row == window_.row || row == window_.end_row() - 1;
            const int stride = whole_row ? 1 : std::max(1, window_.columns - 1);
            for (int column = window_.column; column < window_.end_column(); column += stride) {
                const std::size_t slot = padded_.slot(column, row);
                if (awaited_[slot] != 0 || !is_step(directions_[slot])) {
                    continue;
                }
                const auto [across, down] = Drainage::steps[directions_[slot]];
                if (!window_.contains(column + across, row + down)) {
                    leaving.push_back({map.cell(column + across, row + down), sums_[slot]});
                }
            }
        }
        return leaving;
    }

  private:
    static constexpr std::uint8_t never_ready = 255; ///< More donors than the margin can have.

    void count_donors(std::size_t first) {
        const Direction* directions = &directions_[first];
        std::uint8_t* awaited = &awaited_[first];
        const std::ptrdiff_t columns = window_.columns;
        for (std::ptrdiff_t column = 0; column < columns; ++column) {
            std::uint8_t donors = 0;
            for (const Direction direction : straight_first) {
                const auto [across, down] = Drainage::steps[direction];
                donors += directions[column + down * (columns + 2) + across] == opposite(direction) ? 1 : 0;
            }
            awaited[column] = donors;
        }
    }

    /// Each sample is written to the queue, and kept only if it is ready: a branch there would often be mispredicted.
    void pass_sums_on() {
        const Lattice lattice = lattice_;
        const std::span directions(directions_);
        const std::span awaited(awaited_);
        const std::span sums(sums_);
        std::vector<Cell> ready(lattice.size());
        std::size_t end = 0;
        for (Cell cell = 0; cell < lattice.size(); ++cell) {
            ready[end] = cell;
            end += awaited[cell] == 0 ? 1 : 0;
        }
        for (std::size_t i = 0; i < end; ++i) {
            const Cell cell = ready[i];
            if (is_step(directions[cell])) {
                const Cell receiver = lattice.next(cell, directions[cell]);
                sums[receiver] += sums[cell];
                ready[end] = receiver;
                end += --awaited[receiver] == 0 ? 1 : 0;
            }
        }
    }

    Window window_;
    Window padded_;
    Lattice lattice_;
    std::vector<Direction> directions_;
    std::vector<std::uint8_t> awaited_;
    std::vector<double> sums_;
};

void deliver(const std::vector<std::vector<Delivery>>& tiles, const Drainage& drainage, std::span<float> sums,
             std::span<std::uint8_t> awaited, const Context& context) {
    constexpr std::uint8_t has_early_sum = 0x80; // A flag in `awaited`, which spares most look-ups.
    const Lattice lattice(drainage.grid.whole());
    std::unordered_map<Cell, double> early; // What has reached a junction that awaits more.
    for (const auto& deliveries : tiles) {
        context.check_cancel();
        for (auto [cell, sum] : deliveries) {
            while (true) {
                if ((--awaited[cell] & ~has_early_sum) != 0) {
                    early[cell] += sum;
                    awaited[cell] |= has_early_sum;
                    break;
                }
                sum += sums[cell] + (awaited[cell] == has_early_sum ? early.extract(cell).mapped() : 0);
                sums[cell] = static_cast<float>(sum);
                if (!is_step(drainage.directions[cell])) {
                    break;
                }
                cell = lattice.next(cell, drainage.directions[cell]);
            }
        }
    }
}

} // namespace

Heightmap accumulate(const Drainage& drainage, Heightmap amounts, const Context& context) {
    require_same_map(drainage, amounts);
    const Window whole = drainage.grid.whole();
    const Lattice tiles({0, 0, (whole.columns + tile_size - 1) / tile_size, (whole.rows + tile_size - 1) / tile_size});
    std::vector<std::uint8_t> awaited(whole.size());
    std::vector<std::vector<Delivery>> deliveries(tiles.size());
    parallel_for(tiles.size(), context, "Adding up the flow", [&](Cell number) {
        const Window window{tiles.column(number) * tile_size, tiles.row(number) * tile_size, tile_size, tile_size};
        Tile tile(drainage, window.clipped(whole));
        tile.add_up(amounts, awaited);
        deliveries[number] = tile.deliveries(Lattice(whole));
    });
    deliver(deliveries, drainage, amounts.samples(), awaited, context);
    return amounts;
}

Heightmap catchment(const Drainage& drainage, const Context& context) {
    const Grid& grid = drainage.grid;
    const Lattice lattice(grid.whole());
    const auto area = static_cast<float>(grid.cell_x * grid.cell_y);
    Heightmap areas(grid);
    lattice.for_each_row(context, "Measuring cells", [&](int row) {
        std::ranges::transform(std::span(drainage.directions).subspan(lattice.cell(0, row), grid.columns),
                               &areas(0, row),
                               [area](Direction direction) { return direction == Drainage::none ? no_data : area; });
    });
    return accumulate(drainage, std::move(areas), context);
}

} // namespace headwater
