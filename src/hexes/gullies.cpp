#include "hexes/gullies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/random.hpp"

namespace headwater {

void wear_gullies(Heightmap& nodes, std::uint64_t seed) {
    constexpr float cutting = 0.11F;
    constexpr float deepest_share = 0.55F;
    constexpr float rising = 0.16F;
    constexpr float creep = 0.1F;
    constexpr auto diagonal = static_cast<float>(1 / std::numbers::sqrt2);
    const Window window = nodes.window();
    const std::ptrdiff_t row = window.columns;
    const std::array<std::ptrdiff_t, 8> steps{1, -1, row, -row, row + 1, row - 1, 1 - row, -1 - row};
    const std::vector<float> start(nodes.samples().begin(), nodes.samples().end());
    std::vector<float> heights = start;
    std::vector<float> next = start;
    std::vector<float> gathered(start.size(), 1);
    std::vector<float> arriving(start.size());
    std::vector<float> uplift(start.size());
    for (int pass = 0; pass < gully_reach / 2; ++pass) {
        std::ranges::fill(arriving, 1);
        for_each_sample(window.grown(-1), [&](int column, int line) {
            const std::size_t slot = window.slot(column, line);
            // Chance breaks the grid's hold on the directions.
            const std::uint64_t chance = stir(stir(seed, column), line);
            float steepest = 0;
            float fall = 0;
            float around = 0;
            std::size_t receiver = slot;
            for (std::size_t i = 0; i < steps.size(); ++i) {
                const float drop = heights[slot] - heights[slot + steps[i]];
                const float slope = drop * (i < 4 ? 1 : diagonal);
                const float luck = 1 + static_cast<float>((chance >> (8 * i)) & 255U) / 600;
                around -= slope * (i < 4 ? 1 : diagonal / 2) / 5;
                if (slope * luck > steepest) {
                    steepest = slope * luck;
                    fall = slope;
                    receiver = slot + steps[i];
                }
            }
            arriving[receiver] += receiver != slot ? gathered[slot] : 0;
            uplift[slot] = pass == 0 ? rising * fall : uplift[slot];
            const float cut = std::min(deepest_share, cutting * std::sqrt(gathered[slot])) * fall;
            next[slot] = heights[slot] + uplift[slot] - cut + creep * around;
        });
        heights.swap(next);
        gathered.swap(arriving);
    }
    std::ranges::copy(heights, nodes.samples().begin());
}

} // namespace headwater
