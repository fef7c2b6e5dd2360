#include <cmath>
#include <stdexcept>

#include "drainage/routing.hpp"
#include "drainage/upstream.hpp"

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
    spread_upstream(
        Lattice(ground.window()), drainage.directions, levels.samples(), [](float level) { return !std::isnan(level); },
        [&](Cell cell, float below) { return std::max(below, heights[cell]); }, {});
    return levels;
}

} // namespace headwater
