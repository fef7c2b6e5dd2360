#include "network/open_water.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/maths.hpp"

namespace headwater {
namespace {

/// Metres of water that a bank's blend or the mesh may lose.
constexpr double mere_film = 0.03;
/// In widths: the side of the largest puddle, and the longest way out of one.
constexpr double puddle_side = 3;
constexpr double longest_way = 6;

using Spot = std::array<int, 2>;

/// The pools of one lake, in a window.
class Pools {
  public:
    Pools(const Waters& waters, Waters::Id id, Window window, double open_samples)
        : waters_(&waters), id_(id), open_samples_(open_samples), tried_(window, 0) {}

    /// Whether a sample is in a large pool that was not tried before.
    bool is_open(Spot start) {
        std::vector<Spot> pool;
        const auto take = [&](int column, int row) {
            if (tried_.extent().contains(column, row) && tried_.at(column, row) == 0 &&
                waters_->at(column, row) == id_ &&
                waters_->bed().at(column, row) < waters_->body(id_).level - mere_film) {
                tried_(column, row) = 1;
                pool.push_back({column, row});
            }
        };
        take(start[0], start[1]);
        for (std::size_t i = 0; i < pool.size() && static_cast<double>(i) < open_samples_; ++i) {
            const auto [column, row] = pool[i];
            take(column + 1, row);
            take(column - 1, row);
            take(column, row + 1);
            take(column, row - 1);
        }
        return static_cast<double>(pool.size()) >= open_samples_;
    }

  private:
    const Waters* waters_;
    Waters::Id id_;
    double open_samples_;
    SparseGrid<std::uint8_t> tried_;
};

} // namespace

std::optional<Vec2> way_out_of_puddle(const Waters& waters, Vec2 point, double width) {
    const Waters::Id id = waters.at(point);
    if (id == Waters::dry || waters.body(id).sea) {
        return std::nullopt;
    }
    const Grid& grid = waters.bed().grid();
    const Window near = grid.samples_in(Box::around(point, longest_way * width));
    const double open_samples = std::min(square(puddle_side * width) / (grid.cell_x * grid.cell_y),
                                         static_cast<double>(waters.body(id).samples) / 4);
    Pools pools(waters, id, near, open_samples);
    const Vec2 index = grid.index(point);
    std::vector<Spot> reached{{static_cast<int>(std::lround(index.x)), static_cast<int>(std::lround(index.y))}};
    SparseGrid<std::uint8_t> seen(near, 0);
    for (std::size_t i = 0; i < reached.size(); ++i) { // NOLINT(modernize-loop-convert): it grows.
        if (pools.is_open(reached[i])) {
            // The river's own round end reaches so far.
            const Vec2 open = grid.local(reached[i][0], reached[i][1]);
            return distance(open, point) > width / 2 ? std::optional(open) : std::nullopt;
        }
        for_each_sample(Window{reached[i][0], reached[i][1], 1, 1}.grown(1).clipped(near), [&](int column, int row) {
            if (waters.at(column, row) == id && std::exchange(seen(column, row), 1) == 0) {
                reached.push_back({column, row});
            }
        });
    }
    return std::nullopt;
}

} // namespace headwater
