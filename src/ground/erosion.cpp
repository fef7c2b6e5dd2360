#include "ground/erosion.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "drainage/lattice.hpp"
#include "ground/runoff_paths.hpp"

namespace headwater {
namespace {

/// A sample's new height is `own + share × its receiver's`.
struct Balance {
    float own = 0;
    float share = 0;
};

} // namespace

Rock::Rock(std::size_t samples)
    : uplift(samples, 1), lowest(samples, -std::numeric_limits<float>::infinity()),
      highest(samples, std::numeric_limits<float>::infinity()), fixed(samples) {}

Erosion::Erosion(Heightmap ground, Rock rock, std::uint64_t seed)
    : ground_(std::move(ground)), rock_(std::move(rock)), seed_(seed) {}

void Erosion::advance(const ErosionStep& step) {
    streams_ = streams_.receivers.empty() ? paths_through_pits(ground_, rock_.fixed)
                                          : paths_downhill(ground_, rock_.fixed, seed_);
    const drainage::Lattice lattice(ground_.window());
    const Strides strides(ground_.grid());
    const std::span<float> heights = ground_.samples();
    const auto columns = static_cast<Node>(lattice.columns());
    const auto time = static_cast<float>(step.time);
    const auto uplift = static_cast<float>(step.time * step.uplift);
    const auto creep = static_cast<float>(step.time * step.creep / ground_.grid().cell() / ground_.grid().cell());
    const auto steepest = static_cast<float>(step.steepest);
    const auto hillside = static_cast<float>(step.hillside);

    std::vector<Balance> balances(heights.size());
    lattice.for_each_row({}, "", [&](int row) {
        for (Node node = lattice.cell(0, row); node < lattice.cell(0, row + 1); ++node) {
            if (rock_.fixed[node] != 0) {
                continue;
            }
            const float stride = strides.between(node, streams_.receivers[node]);
            const float rising = uplift * rock_.uplift[node];
            // Slides do the work that a small stream cannot, so slopes near the steepest without reaching it.
            const float sliding = hillside + rising / time / steepest;
            const float cutting = time * std::sqrt(streams_.gathered[node] + sliding * sliding) / stride;
            const auto sum = [&](Node a, Node b) {
                return heights[node - a] + heights[node + a] + heights[node - b] + heights[node + b];
            };
            const float around = (4 * sum(1, columns) + sum(columns - 1, columns + 1)) / 6;
            const float weight = 1 / (1 + cutting + 20.0F / 6 * creep);
            balances[node] = {.own = (heights[node] + rising + creep * around) * weight, .share = cutting * weight};
        }
    });

    for (std::size_t i = heights.size(); i-- > 0;) {
        const Node node = streams_.downstream[i];
        const Node receiver = streams_.receivers[node];
        if (receiver == node) {
            continue;
        }
        const float below = heights[receiver];
        // Just over its receiver, so that no pit or flat forms.
        const float lowest = std::max(rock_.lowest[node], below + 1e-6F * (1 + std::abs(below)));
        heights[node] =
            std::max(lowest, std::min(rock_.highest[node], balances[node].own + balances[node].share * below));
    }
}

double Erosion::relief() const {
    const std::span<const float> heights = ground_.samples();
    std::vector<float> bases(heights.size());
    float most = 0;
    for (std::size_t i = heights.size(); i-- > 0;) {
        const Node node = streams_.downstream[i];
        const Node receiver = streams_.receivers[node];
        bases[node] = receiver == node ? heights[node] : bases[receiver];
        most = std::max(most, heights[node] - bases[node]);
    }
    return most;
}

} // namespace headwater
