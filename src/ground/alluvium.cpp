#include "ground/alluvium.hpp"

#include <cmath>

#include "drainage/lattice.hpp"
#include "ground/runoff_paths.hpp"

namespace headwater {
namespace {

constexpr float alluvium_slope = 0.02F;
constexpr int smoothing_passes = 6;

/// Floors that two paths laid side by side differ a little in level. Only what is buried is evened out.
void even_out(Heightmap& ground, const Heightmap& bedrock) {
    const drainage::Lattice lattice(ground.window());
    const auto columns = static_cast<Node>(lattice.columns());
    const Heightmap rough = ground.copy();
    const std::span<const float> before = rough.samples();
    const auto thin = static_cast<float>(0.1 * ground.grid().cell());
    lattice.for_each_row({}, "", [&](int row) {
        for (Node node = lattice.cell(0, row); node < lattice.cell(0, row + 1); ++node) {
            const float buried = before[node] - bedrock.samples()[node];
            if (buried <= 0) {
                continue;
            }
            float pull = 0;
            for (const Node other : {node - 1, node + 1, node - columns, node + columns}) {
                const float shared = std::min({buried, before[other] - bedrock.samples()[other], thin}) / thin;
                pull += shared * shared * (before[other] - before[node]);
            }
            ground.samples()[node] = std::max(bedrock.samples()[node], before[node] + pull / 5);
        }
    });
}

} // namespace

void lay_alluvium(Heightmap& ground, const FlowTree& streams, double thickness) {
    const Heightmap bedrock = ground.copy();
    const std::span<const float> rock = bedrock.samples();
    const std::span<float> heights = ground.samples();
    const Strides strides(ground.grid());
    for (std::size_t i = heights.size(); i-- > 0;) {
        const Node node = streams.downstream[i];
        const Node receiver = streams.receivers[node];
        const float rise = rock[node] - rock[receiver];
        const float root = std::sqrt(streams.gathered[node] / 1e6F);
        const float laid = static_cast<float>(thickness) * root * 1.3F / (1 + 0.3F * root);
        const float least = std::min(rise / 2, alluvium_slope * strides.between(node, receiver));
        heights[node] = std::max(
            rock[node], std::clamp(rock[node] + laid, heights[receiver] + least, heights[receiver] + 1.7F * rise));
    }
    for (int pass = 0; pass < smoothing_passes; ++pass) {
        even_out(ground, bedrock);
    }
}

} // namespace headwater
