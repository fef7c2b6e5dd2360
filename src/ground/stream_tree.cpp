#include "ground/stream_tree.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <queue>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {
namespace {

constexpr double jitter = 0.42;
/// Land this near to a floor drains to it. A lower stream that captured it would leave the floor on a ledge.
constexpr double valley_side = 320;
constexpr int rounds = 10;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A jittered lattice of nodes, in which each round reroutes the streams down the heights of the last.
class StreamGrower {
  public:
    StreamGrower(const Box& area, const Valleys& valleys, std::uint64_t seed, double relief)
        : lattice_(lattice_over(area)), relief_(relief), nodes_(lattice_.size()), sites_(lattice_.size()) {
        parallel_for(nodes_.size(), [&](std::size_t node) { plant(node, valleys, seed); });
        flood();
        for (int round = 0; round < rounds; ++round) {
            raise();
            reroute();
        }
        raise();
        straighten();
    }

    [[nodiscard]] std::vector<StreamNode> take() { return std::move(nodes_); }

  private:
    struct Site {
        double hardness = 1;    ///< Harder rock stands steeper.
        double grain = 1;       ///< Uneven resistance, which makes the first streams wander and merge.
        double from_valley = 0; ///< Metres from the nearest floor, up to `valley_side`.
        bool outlet = false;
    };

    static Window lattice_over(const Box& area) {
        const auto index = [](double metres) { return static_cast<int>(std::floor(metres / stream_spacing)); };
        return {index(area.low.x), index(area.low.y), index(area.high.x) - index(area.low.x) + 1,
                index(area.high.y) - index(area.low.y) + 1};
    }

    [[nodiscard]] Window cell_of(std::size_t node) const {
        const int number = static_cast<int>(node);
        return {lattice_.column + number % lattice_.columns, lattice_.row + number / lattice_.columns, 1, 1};
    }

    template <typename Visit> void for_each_neighbour(std::size_t node, const Visit& visit) const {
        for_each_sample(cell_of(node).grown(1).clipped(lattice_), [&](int i, int j) {
            if (const std::size_t other = lattice_.slot(i, j); other != node) {
                visit(other, distance(nodes_[node].at, nodes_[other].at));
            }
        });
    }

    [[nodiscard]] bool leaves_valley(std::size_t from, std::size_t to) const {
        return sites_[to].from_valley > sites_[from].from_valley;
    }

    void plant(std::size_t node, const Valleys& valleys, std::uint64_t seed) {
        const Window cell = cell_of(node);
        const auto random = [&](int purpose) { return random_at(stir(seed, purpose), cell.column, cell.row); };
        const Vec2 at =
            Vec2{cell.column + 0.5 + jitter * random(1), cell.row + 0.5 + jitter * random(2)} * stream_spacing;
        const auto floor = valleys.floor_at(at);
        const bool on_floor = floor && floor->outside < 0.3 * stream_spacing;
        const bool on_edge = !lattice_.grown(-1).contains(cell.column, cell.row);
        const double rock = 0.7 * noise(stir(seed, 3), at, 2300) + 0.3 * noise(stir(seed, 4), at, 800);
        sites_[node] = {.hardness = square(1 + 0.5 * rock),
                        .grain = square(1 + 0.5 * random(5) + 0.45 * noise(stir(seed, 6), at, 420)),
                        .from_valley = floor ? std::min(floor->outside, valley_side) : valley_side,
                        .outlet = on_floor || on_edge};
        // The edge stands high, so that most of the land drains to the sketched valleys.
        const double edge_height = relief_ * (0.22 + 0.12 * noise(stir(seed, 7), at, 1500));
        nodes_[node] = {.at = at, .height = on_floor ? floor->height : edge_height, .receiver = node};
    }

    /// The first streams: each node's cheapest way to an outlet.
    void flood() {
        const double price = relief_ / 5000;
        using Entry = std::pair<double, std::size_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        std::vector<double> costs(nodes_.size(), infinity);
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            if (sites_[node].outlet) {
                queue.emplace(costs[node] = nodes_[node].height, node);
            }
        }
        while (!queue.empty()) {
            const Entry next = queue.top();
            queue.pop();
            for_each_neighbour(next.second, [&](std::size_t other, double metres) {
                const double resistance =
                    leaves_valley(other, next.second) ? 50 : sites_[other].grain * sites_[other].hardness;
                const double cost = next.first + price * metres * resistance;
                if (!sites_[other].outlet && cost < costs[other]) {
                    nodes_[other].receiver = next.second;
                    queue.emplace(costs[other] = cost, other);
                }
            });
        }
    }

    /// Counts each node's catchment, and returns the nodes with every one before its receiver.
    std::vector<std::size_t> gather() {
        std::vector<int> donors(nodes_.size());
        for (StreamNode& node : nodes_) {
            node.catchment = 1;
            ++donors[node.receiver];
        }
        std::vector<std::size_t> order;
        for (std::size_t start = 0; start < nodes_.size(); ++start) {
            for (std::size_t node = start; donors[node] == 0; node = nodes_[node].receiver) {
                order.push_back(node);
                donors[node] = -1;
                --donors[nodes_[node].receiver];
                nodes_[nodes_[node].receiver].catchment += nodes_[node].catchment;
            }
        }
        return order;
    }

    /// Slope falls with the square root of catchment, as in a landscape where erosion balances uplift.
    void raise() {
        std::vector<std::size_t> upstream = gather();
        std::ranges::reverse(upstream);
        std::vector<double> rise(nodes_.size());
        double highest = stream_spacing;
        for (const std::size_t node : upstream) {
            const StreamNode& here = nodes_[node];
            const double slope = sites_[node].hardness / std::sqrt(here.catchment + 3);
            rise[node] = rise[here.receiver] + slope * distance(here.at, nodes_[here.receiver].at);
            highest = std::max(highest, rise[node]);
        }
        const double factor = relief_ / highest;
        for (const std::size_t node : upstream) {
            StreamNode& here = nodes_[node];
            here.height = nodes_[here.receiver].height + factor * (rise[node] - rise[here.receiver]);
        }
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            nodes_[node].hillside = 0.8 * factor * sites_[node].hardness;
        }
    }

    /// Heights fall strictly along every stream, so the steepest way down never makes a loop.
    void reroute() {
        parallel_for(nodes_.size(), [&](std::size_t node) {
            double steepest = 0;
            for_each_neighbour(node, [&](std::size_t other, double metres) {
                const double slope = (nodes_[node].height - nodes_[other].height) / metres;
                if (!sites_[node].outlet && !leaves_valley(node, other) && slope > steepest) {
                    steepest = slope;
                    nodes_[node].receiver = other;
                }
            });
        });
    }

    /// Eases the lattice's zigzag out of each stream. The shift is bounded, so that no ground is left far from one.
    void straighten() {
        const std::vector<StreamNode> before = nodes_;
        std::vector<double> largest(nodes_.size());
        for (const StreamNode& donor : before) {
            const StreamNode& node = before[donor.receiver];
            if (!sites_[donor.receiver].outlet && donor.catchment > largest[donor.receiver]) {
                largest[donor.receiver] = donor.catchment;
                const Vec2 shift = (mix(donor.at, before[node.receiver].at, 0.5) - node.at) / 2;
                nodes_[donor.receiver].at = node.at + unit(shift) * std::min(length(shift), 0.3 * stream_spacing);
            }
        }
    }

    Window lattice_;
    double relief_;
    std::vector<StreamNode> nodes_;
    std::vector<Site> sites_;
};

} // namespace

std::vector<StreamNode> grow_streams(const Box& area, const Valleys& valleys, std::uint64_t seed, double relief) {
    return StreamGrower(area, valleys, seed, relief).take();
}

} // namespace headwater
