// The minimum spanning tree of the basins (Cordonnier, Bovy and Braun 2019), by Boruvka's method: in each round every
// closed basin spills over its lowest pass and joins the basin beyond, which at least halves their number. The passes
// are read from the map in each round, since on rough ground a list of them would outweigh the map.
#include <hwy/cache_control.h>

#include <atomic>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "drainage/basins.hpp"

namespace headwater::drainage {
namespace {

/// A way out of a basin, packed so that the better is the smaller number: the lower, then the one that stays on the
/// map, then the first. So the best does not depend on the order in which threads find them.
class Pass {
  public:
    Pass() = default;
    Pass(float level, bool leaves_map, Cell cell) {
        const auto bits = std::bit_cast<std::uint32_t>(level + 0.0F); // The sum turns -0 into 0.
        const std::uint32_t ordered = (bits & top_bit) != 0 ? ~bits : bits | top_bit;
        packed_ = std::uint64_t{ordered} << 32U | (leaves_map ? top_bit : 0) | cell;
    }
    friend auto operator<=>(Pass, Pass) = default;

    /// The last sample inside the basin.
    [[nodiscard]] Cell cell() const { return static_cast<Cell>(packed_) & ~top_bit; }

  private:
    static constexpr std::uint32_t top_bit = 1U << 31U;
    std::uint64_t packed_ = std::numeric_limits<std::uint64_t>::max();
};

struct Crossing {
    Pass pass;
    Direction direction = Drainage::none;
};

class Depressions {
  public:
    Depressions(const Routing& routing, const Context& context)
        : lattice_(routing.lattice), heights_(routing.heights), directions_(routing.directions), context_(context),
          basins_(routing, context), lowest_(basins_.count()), words_a_row_((lattice_.columns() + 63) / 64),
          rims_(words_a_row_ * lattice_.rows()) {}

    void open() {
        lattice_.for_each_row(context_, "Finding rims", [&](int row) { mark_rims(row); });
        for (Basin closed = basins_.count() - first_closed; closed > 0; closed -= spill()) {
            basins_.flatten();
            lattice_.for_each_row(context_, "Finding passes", [&](int row) { search_rims(row); });
        }
    }

  private:
    std::span<std::uint64_t> rims_of(int row) { return std::span(rims_).subspan(row * words_a_row_, words_a_row_); }

    void mark_rims(int row) {
        const std::ptrdiff_t columns = lattice_.columns();
        std::vector<std::uint8_t> on_rim(columns, 1);
        if (row > 0 && row < lattice_.rows() - 1) {
            const Basin* labels = basins_.labels() + lattice_.cell(0, row);
            std::uint8_t* marks = on_rim.data();
            for (std::ptrdiff_t column = 1; column < columns - 1; ++column) {
                Basin difference = 0;
                for (const auto [across, down] : Drainage::steps) {
                    difference |= labels[column] ^ labels[column + down * columns + across];
                }
                marks[column] = difference != 0 ? 1 : 0;
            }
        }
        std::ptrdiff_t column = 0;
        for (std::uint64_t& word : rims_of(row)) {
            std::uint64_t bits = 0;
            for (unsigned bit = 0; bit < 64 && column < columns; ++bit) {
                bits |= std::uint64_t{on_rim[column++]} << bit;
            }
            word = bits;
        }
    }

    /// Notes the passes in a row, and forgets the samples that are no longer on a closed basin's rim.
    void search_rims(int row) {
        int first_column = 0;
        for (std::uint64_t& word : rims_of(row)) {
            for (std::uint64_t rest = word; rest != 0; rest &= rest - 1) {
                const int bit = std::countr_zero(rest);
                if (!search_rim(first_column + bit, row)) {
                    word &= ~(std::uint64_t{1} << bit);
                }
            }
            first_column += 64;
        }
    }

    bool search_rim(int column, int row) {
        const Cell cell = lattice_.cell(column, row);
        // A rim runs on to the rows below, and its samples lie too far apart for the processor to foresee.
        const Cell below = std::min(lattice_.cell(column, row + 2), lattice_.size() - 1);
        hwy::Prefetch(basins_.labels() + below);
        hwy::Prefetch(&heights_[below]);
        const Basin basin = basins_.of(cell);
        if (basin < first_closed) {
            return false;
        }
        Basin difference = lattice_.on_edge(column, row) ? 1 : 0;
        if (difference == 0) {
            for (const Direction direction : straight_first) {
                difference |= basin ^ basins_.of(lattice_.next(cell, direction));
            }
        }
        std::atomic<Pass>& lowest = lowest_[basin];
        Pass known = lowest.load(std::memory_order_relaxed);
        if (difference != 0 && Pass(heights_[cell], /*leaves_map=*/false, cell) < known) {
            const Pass pass = best_crossing(column, row, [&](Cell other) { return basins_.of(other) != basin; }).pass;
            while (pass < known && !lowest.compare_exchange_weak(known, pass, std::memory_order_relaxed)) {
            }
        }
        return difference != 0;
    }

    /// The best way from a sample off the map, or to a neighbour that is `foreign`.
    template <typename Foreign> [[nodiscard]] Crossing best_crossing(int column, int row, Foreign foreign) const {
        const Cell cell = lattice_.cell(column, row);
        bool beside_void = lattice_.on_edge(column, row);
        Crossing best;
        float lowest = std::numeric_limits<float>::infinity();
        lattice_.for_each_neighbour(column, row, [&](Direction direction, Cell neighbour) {
            const float beyond = heights_[neighbour];
            const float level = std::max(heights_[cell], beyond);
            beside_void = beside_void || std::isnan(beyond);
            if (beyond <= lowest && foreign(neighbour) && !has_way_round(cell, direction, level)) {
                best = {Pass(level, /*leaves_map=*/false, cell), direction};
                lowest = beyond;
            }
        });
        const Pass out(heights_[cell], /*leaves_map=*/true, cell);
        return beside_void && out < best.pass ? Crossing{out, Drainage::outlet} : best;
    }

    /// A diagonal is not needed where two straight steps climb no higher. Any other diagonal crosses no path.
    [[nodiscard]] bool has_way_round(Cell cell, Direction direction, float level) const {
        return is_diagonal(direction) && (heights_[lattice_.next(cell, turned(direction, 1))] <= level ||
                                          heights_[lattice_.next(cell, turned(direction, 7))] <= level);
    }

    /// Returns how many basins it joined to another.
    Basin spill() {
        Basin joined = 0;
        for (Basin basin = first_closed; basin < basins_.count(); ++basin) {
            if (basins_.is_joined(basin)) {
                continue;
            }
            context_.check_cancel();
            const Pass pass = lowest_[basin].load(std::memory_order_relaxed);
            lowest_[basin].store({}, std::memory_order_relaxed);
            const Cell cell = pass.cell();
            const auto [still_best, direction] = best_crossing(
                lattice_.column(cell), lattice_.row(cell), [&](Cell other) { return basins_.find(other) != basin; });
            if (still_best == pass) { // Otherwise the basin beyond has just spilt into this one.
                basins_.join(basin, is_step(direction) ? basins_.find(lattice_.next(cell, direction)) : drained);
                reverse_path(cell, direction);
                ++joined;
            }
        }
        return joined;
    }

    /// Turns the path from `cell` to its pit round, so that it leaves `cell` in `direction`.
    void reverse_path(Cell cell, Direction direction) {
        for (Direction old = std::exchange(directions_[cell], direction); old != pit;) {
            cell = lattice_.next(cell, old);
            old = std::exchange(directions_[cell], opposite(old));
        }
    }

    Lattice lattice_;
    std::span<const float> heights_;
    std::span<Direction> directions_;
    const Context& context_;
    Basins basins_;
    std::vector<std::atomic<Pass>> lowest_; ///< For each basin, in this round.
    std::size_t words_a_row_;
    std::vector<std::uint64_t> rims_; ///< A bit for each sample that may be a pass.
};

} // namespace

void open_depressions(const Routing& routing, const Context& context) { Depressions(routing, context).open(); }

} // namespace headwater::drainage
