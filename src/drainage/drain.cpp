#include <cmath>
#include <stdexcept>

#include "drainage/routing.hpp"

namespace headwater {

using namespace drainage;

Drainage drain(const Heightmap& ground, const Context& context) {
    const Window whole = ground.grid().whole();
    if (ground.window() != whole || whole.size() > std::size_t{std::numeric_limits<std::int32_t>::max()}) {
        throw std::invalid_argument("drainage needs a whole map of under 2^31 samples");
    }
    Drainage result{ground.grid(), std::vector<Direction>(whole.size())};
    const Routing routing{Lattice(whole), ground.samples(), result.directions};
    descend(routing, ground.grid(), context);
    cross_flats(routing, context);
    open_depressions(routing, context);
    return result;
}

Heightmap spill_levels(const Drainage& drainage, const Heightmap& ground) {
    require_same_map(drainage, ground);
    const auto heights = ground.samples();
    Heightmap levels(drainage.grid);
    std::ranges::transform(heights, drainage.directions, levels.samples().begin(),
                           [](float height, Direction direction) { return is_step(direction) ? no_data : height; });
    const Lattice lattice(ground.window());
    const auto known = levels.samples();
    std::vector<Direction> path;
    for (Cell start = 0; start < lattice.size(); ++start) {
        Cell cell = start;
        while (std::isnan(known[cell]) && is_step(drainage.directions[cell])) {
            path.push_back(drainage.directions[cell]);
            cell = lattice.next(cell, path.back());
        }
        for (float level = known[cell]; !path.empty(); path.pop_back()) {
            cell = lattice.next(cell, opposite(path.back()));
            known[cell] = level = std::max(level, heights[cell]);
        }
    }
    return levels;
}

} // namespace headwater
