#include "planet/cube_drainage.hpp"

#include <algorithm>
#include <bit>
#include <queue>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace headwater {
namespace {

/// Visits the land from its outlets, always at the lowest cell that it has reached. So it comes over a depression's
/// sill, runs down to its floor and climbs out along its valleys, and that path, reversed, is the water's.
class LowestFirstSearch {
  public:
    LowestFirstSearch(const CubeGrid& grid, std::span<const float> heights)
        : grid_(grid), heights_(heights), receivers_(grid.count(), CubeGrid::none), turns_(grid.count()) {}

    void run(float basin_depth) {
        for (Node node = 0; node < grid_.count(); ++node) {
            if (heights_[node] <= 0) {
                receivers_[node] = node;
            } else {
                start_from(node, basin_depth);
            }
        }
        Node turn = 0;
        while (!queue_.empty()) {
            const auto node = static_cast<Node>(queue_.top() & node_bits);
            const bool as_floor = (queue_.top() & floor_bit) != 0;
            queue_.pop();
            if (as_floor && receivers_[node] != CubeGrid::none) {
                continue;
            }
            receivers_[node] = as_floor ? node : receivers_[node];
            turns_[node] = ++turn;
            for (const Node next : links_of(node)) {
                if (next != CubeGrid::none && receivers_[next] == CubeGrid::none) {
                    receivers_[next] = node;
                    push(heights_[next], next);
                }
            }
        }
    }

    /// Wherever a cell has lower neighbours that were visited before it, it takes a steep one of them.
    [[nodiscard]] std::vector<Node> receivers(std::uint64_t seed) && {
        const auto size = static_cast<Node>(grid_.size());
        parallel_for(grid_.count() / size, [&](std::size_t row) {
            for (Node node = static_cast<Node>(row) * size; node < (row + 1) * size; ++node) {
                if (receivers_[node] != node) {
                    descend(node, stir(seed, node));
                }
            }
        });
        return std::move(receivers_);
    }

  private:
    static constexpr std::uint64_t floor_bit = std::uint64_t{1} << 31U;
    static constexpr std::uint64_t node_bits = floor_bit - 1;

    /// Positive floats sort as their bits do.
    void push(float height, std::uint64_t entry) {
        queue_.push(std::uint64_t{std::bit_cast<std::uint32_t>(height)} << 32U | entry);
    }

    /// Of the two diagonals between four cells only the lower is a link, so links never cross.
    [[nodiscard]] std::array<Node, 8> links_of(Node node) const {
        std::array<Node, 8> links = grid_.neighbours(node);
        const auto rank = [&](Node a, Node b) { return std::pair(heights_[a] + heights_[b], std::min(a, b)); };
        for (std::size_t k = 1; k < links.size(); k += 2) {
            if (links[k] != CubeGrid::none && rank(node, links[k]) > rank(links[k - 1], links[(k + 1) % 8])) {
                links[k] = CubeGrid::none;
            }
        }
        return links;
    }

    /// A pit becomes an outlet if the search has not found it by the time that it is `basin_depth` higher.
    void start_from(Node node, float basin_depth) {
        Node lowest = node;
        for (const Node next : links_of(node)) {
            lowest = next != CubeGrid::none && heights_[next] < heights_[lowest] ? next : lowest;
        }
        if (heights_[lowest] <= 0) {
            receivers_[node] = lowest;
            push(heights_[node], node);
        } else if (lowest == node) {
            push(heights_[node] + basin_depth, floor_bit | node);
        }
    }

    /// Always taking the steepest would draw straight lines along the grid, so each slope has a random weight.
    void descend(Node node, std::uint64_t random) {
        const Vec3 here = grid_.direction(node);
        double steepest = 0;
        for (const Node next : links_of(node)) {
            const auto weight = static_cast<double>(160 + (random & 255U));
            random >>= 8U;
            if (next == CubeGrid::none || turns_[next] >= turns_[node] || heights_[next] >= heights_[node]) {
                continue;
            }
            const double slope = weight * (heights_[node] - heights_[next]) / length(grid_.direction(next) - here);
            if (slope > steepest) {
                steepest = slope;
                receivers_[node] = next;
            }
        }
    }

    CubeGrid grid_;
    std::span<const float> heights_;
    std::vector<Node> receivers_;
    std::vector<Node> turns_; ///< When each was visited; 0 for the sea.
    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue_;
};

} // namespace

void for_each_row(const CubeGrid& grid, const std::function<void(Node, std::span<const Vec3>)>& body) {
    const auto size = static_cast<Node>(grid.size());
    parallel_for(grid.count() / size, [&](std::size_t row) {
        const Node first = static_cast<Node>(row) * size;
        std::vector<Vec3> directions(size);
        for (Node column = 0; column < size; ++column) {
            directions[column] = grid.direction(first + column);
        }
        body(first, directions);
    });
}

std::vector<float> cell_areas(const CubeGrid& grid, double radius) {
    std::vector<float> areas(grid.count());
    const Node on_a_face = grid.count() / cube_faces;
    for (Node node = 0; node < grid.count(); ++node) {
        areas[node] = node < on_a_face ? static_cast<float>(grid.area(node) * square(radius)) : areas[node - on_a_face];
    }
    return areas;
}

std::vector<Node> route_water(const CubeGrid& grid, std::span<const float> heights, std::uint64_t seed,
                              float basin_depth) {
    LowestFirstSearch search(grid, heights);
    search.run(basin_depth);
    return std::move(search).receivers(seed);
}

} // namespace headwater
