// Water crosses a flat by the quickest way to an exit, over ground whose slowness varies from place to place.
// On even ground the quickest ways would be parallel lines along the grid; on uneven ground they merge into a tree.
#include <bit>
#include <deque>
#include <vector>

#include "core/random.hpp"
#include "drainage/routing.hpp"

namespace headwater::drainage {
namespace {

/// What a sample of the flat holds until its direction is settled, in the order it holds them.
constexpr Direction surveyed = pit + 1;
constexpr Direction offered_diagonal = pit + 2;
constexpr Direction offered_straight = pit + 3;

constexpr unsigned straight_length = 5;
constexpr unsigned diagonal_length = 7;
constexpr unsigned most_slowness = 18;

/// From 1 to `most_slowness`: patches that bend the streams, and a grain that gathers them.
unsigned slowness(int column, int row) {
    constexpr double patch_samples = 11;
    constexpr std::uint64_t patch_seed = 1;
    constexpr std::uint64_t grain_seed = 2;
    // Turned, so that the noise's own lattice does not lie along the map's.
    const Vec2 place{0.8 * column + 0.6 * row, 0.8 * row - 0.6 * column};
    const double share = (2 + noise(patch_seed, place, patch_samples) + random_at(grain_seed, column, row)) / 4;
    return 1 + static_cast<unsigned>(share * share * (most_slowness - 1));
}

class FlatRouter {
  public:
    FlatRouter(const Routing& routing, const Context& context)
        : lattice_(routing.lattice), heights_(routing.heights), directions_(routing.directions), context_(context) {}

    /// Routes the whole flat on which `start` lies.
    void route(Cell start) {
        survey(start);
        if (offers_ == 0) {
            end_paths();
        }
        spread();
    }

  private:
    struct Offer {
        Cell cell;
        Direction direction;
    };

    /// Lists the flat's samples, and offers each exit to those beside it.
    void survey(Cell start) {
        cells_.assign(1, start);
        directions_[start] = surveyed;
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            const Cell cell = cells_[i];
            lattice_.for_each_neighbour(cell, [&](Direction direction, Cell neighbour) {
                if (directions_[neighbour] == unrouted) { // Neither is lower than the other, so they are level.
                    directions_[neighbour] = surveyed;
                    cells_.push_back(neighbour);
                } else if (is_step(directions_[neighbour]) && heights_[neighbour] == heights_[cell]) {
                    offer(cell, direction);
                }
            });
            context_.check_cancel();
        }
    }

    /// For a flat with no lower exit.
    void end_paths() {
        const auto is_outlet = [&](Cell cell) {
            int with_data = 0;
            lattice_.for_each_neighbour(cell, [&](Direction, Cell neighbour) {
                with_data += directions_[neighbour] != Drainage::none ? 1 : 0;
            });
            return with_data < 8;
        };
        bool closed = true;
        for (const Cell cell : cells_) {
            if (is_outlet(cell)) {
                settle(cell, Drainage::outlet);
                closed = false;
            }
        }
        if (closed) {
            settle(middle(), pit);
        }
    }

    [[nodiscard]] Cell middle() const {
        const auto place = [&](Cell cell) { return Vec2{1.0 * lattice_.column(cell), 1.0 * lattice_.row(cell)}; };
        Vec2 sum;
        for (const Cell cell : cells_) {
            sum = sum + place(cell);
        }
        const Vec2 centre = sum / static_cast<double>(cells_.size());
        return std::ranges::min(cells_, {}, [&](Cell cell) { return distance(place(cell), centre); });
    }

    /// Dijkstra's search, with a ring of buckets for a queue.
    void spread() {
        for (; offers_ > 0; ++now_) {
            std::vector<Offer> due;
            due.swap(ring_[now_ % ring_.size()]);
            offers_ -= due.size();
            for (const auto [cell, direction] : due) {
                if (is_open(cell)) {
                    settle(cell, direction);
                }
                context_.check_cancel();
            }
        }
    }

    void settle(Cell cell, Direction direction) {
        directions_[cell] = direction;
        lattice_.for_each_neighbour(cell, [&](Direction outwards, Cell neighbour) {
            if (is_open(neighbour)) {
                offer(neighbour, opposite(outwards));
            }
        });
    }

    /// A step's time depends only on its length and on the sample that takes it. So a later offer can win only if it
    /// is straight and the first was not; and of two diagonals that would cross, one loses to a straight step.
    void offer(Cell cell, Direction direction) {
        const Direction state = is_diagonal(direction) ? offered_diagonal : offered_straight;
        if (directions_[cell] < state) {
            directions_[cell] = state;
            const unsigned length = is_diagonal(direction) ? diagonal_length : straight_length;
            const unsigned arrival = now_ + length * slowness(lattice_.column(cell), lattice_.row(cell));
            ring_[arrival % ring_.size()].push_back({cell, direction});
            ++offers_;
        }
    }

    [[nodiscard]] bool is_open(Cell cell) const {
        return directions_[cell] >= surveyed && directions_[cell] <= offered_straight;
    }

    Lattice lattice_;
    std::span<const float> heights_;
    std::span<Direction> directions_;
    const Context& context_;
    std::deque<Cell> cells_; ///< A vector would need thrice the memory while it grows.
    std::array<std::vector<Offer>, std::bit_ceil(diagonal_length* most_slowness + 1)> ring_;
    std::size_t offers_ = 0;
    unsigned now_ = 0;
};

} // namespace

void cross_flats(const Routing& routing, const Context& context) {
    FlatRouter router(routing, context);
    const Lattice& lattice = routing.lattice;
    for (int row = 0; row < lattice.rows(); ++row) {
        context.progress("Crossing flats", static_cast<double>(row) / lattice.rows());
        lattice.for_each_marked(routing.directions, row, unrouted, [&](Cell cell) { router.route(cell); });
    }
}

} // namespace headwater::drainage
