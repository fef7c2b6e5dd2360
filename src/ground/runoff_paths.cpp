#include "ground/runoff_paths.hpp"

#include <numeric>
#include <utility>

#include "core/random.hpp"
#include "drainage/lattice.hpp"

namespace headwater {
namespace {

/// Beside a seeded 0 to 255.
constexpr unsigned least_liking = 50;

FlowTree tree_of(std::vector<Node> receivers, const Grid& grid) {
    std::vector<float> areas(receivers.size(), static_cast<float>(grid.cell_x * grid.cell_y));
    return gather_flow(std::move(receivers), std::move(areas));
}

} // namespace

FlowTree paths_through_pits(const Heightmap& ground, std::span<const std::uint8_t> outlets) {
    Heightmap drained = ground.copy();
    std::ranges::transform(ground.samples(), outlets, drained.samples().begin(),
                           [](float height, std::uint8_t outlet) { return outlet != 0 ? sink : height; });
    const std::vector<drainage::Direction> directions = drain(drained).directions;
    const drainage::Lattice lattice(ground.window());
    std::vector<Node> receivers(lattice.size());
    for (Node node = 0; node < lattice.size(); ++node) {
        receivers[node] = drainage::is_step(directions[node]) ? lattice.next(node, directions[node]) : node;
    }
    return tree_of(std::move(receivers), ground.grid());
}

FlowTree paths_downhill(const Heightmap& ground, std::span<const std::uint8_t> outlets, std::uint64_t seed) {
    const drainage::Lattice lattice(ground.window());
    const Strides strides(ground.grid());
    const std::span<const float> heights = ground.samples();
    std::array<Node, 8> offsets{};
    std::array<float, 8> nearness{};
    for (const drainage::Direction direction : drainage::straight_first) {
        const Node middle = lattice.cell(1, 1);
        offsets[direction] = lattice.next(0, direction);
        nearness[direction] = 1 / strides.between(middle, lattice.next(middle, direction));
    }
    std::vector<Node> receivers(lattice.size());
    std::iota(receivers.begin(), receivers.end(), Node{0});
    lattice.for_each_row({}, "", [&](int row) {
        for (int column = 1; row > 0 && row < lattice.rows() - 1 && column < lattice.columns() - 1; ++column) {
            const Node node = lattice.cell(column, row);
            std::uint64_t likings = stir(seed, node);
            float steepest = 0;
            Node offset = 0;
            for (std::size_t direction = 0; direction < offsets.size(); ++direction, likings >>= 8U) {
                const float slope = (heights[node] - heights[node + offsets[direction]]) * nearness[direction] *
                                    static_cast<float>(least_liking + (likings & 255U));
                offset = slope > steepest ? offsets[direction] : offset;
                steepest = std::max(steepest, slope);
            }
            receivers[node] += outlets[node] != 0 ? 0 : offset;
        }
    });
    return tree_of(std::move(receivers), ground.grid());
}

} // namespace headwater
