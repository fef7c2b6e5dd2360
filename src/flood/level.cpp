#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "flood/rising_water.hpp"
#include "water/flood.hpp"

namespace headwater {
namespace {

using FillSample = std::array<int, 2>;

/// The samples at the two mouths of each tunnel that lies under the level from end to end.
std::vector<std::array<FillSample, 2>> drowned_tunnels(const World& world, double level) {
    std::vector<std::array<FillSample, 2>> tunnels;
    for (const River& river : world.solution.rivers) {
        for (const auto [first, last] : reaches_of(river, Kind::underground)) {
            if (first == 0 || last + 1 == river.stations.size()) {
                continue;
            }
            const Station& inlet = river.stations[first - 1];
            if (inlet.surface - inlet.depth < level) {
                // The last station in daylight stands at the headwall, so its nearest sample may be on the hill.
                const Station& above = river.stations[first > 2 ? first - 3 : 0];
                const Station& below = river.stations[std::min(last + 3, river.stations.size() - 1)];
                tunnels.push_back(
                    {sample_nearest(world.ground.grid(), above.at), sample_nearest(world.ground.grid(), below.at)});
            }
        }
    }
    return tunnels;
}

void require_water_at(const Heightmap& ground, double level, Vec2 at) {
    const Grid& grid = ground.grid();
    const auto [column, row] = sample_nearest(grid, at);
    if (!grid.whole().contains(column, row)) {
        const Vec2 far = grid.origin() + grid.local_bounds().high;
        throw InputError(fmt::format("({}, {}) is off the map. Give a point from ({:.1f}, {:.1f}) to ({:.1f}, {:.1f}).",
                                     at.x, at.y, grid.origin().x, grid.origin().y, far.x, far.y));
    }
    const float height = ground.at(column, row);
    if (std::isnan(height)) {
        throw InputError(fmt::format("the ground at ({}, {}) is NoData. Give a point that has a height.", at.x, at.y));
    }
    if (!std::isfinite(level) || height >= level) {
        throw InputError(fmt::format("the ground at ({}, {}) is at {:.2f} m, so a level of {} m leaves it dry. Give a "
                                     "higher level, or a point on lower ground.",
                                     at.x, at.y, height, level));
    }
}

} // namespace

FloodDepths flood_to_level(const World& world, double level, Vec2 at, const Context& context) {
    const Heightmap& ground = world.ground;
    require_water_at(ground, level, at);
    FloodDepths depths(ground.grid().whole(), 0);
    std::vector<FillSample> pending;
    const auto is_wet = [&](FillSample sample) { return depths.at(sample[0], sample[1]) > 0; };
    const auto enter = [&](FillSample sample) {
        if (const auto depth = static_cast<float>(level - ground.at(sample[0], sample[1]));
            depth > 0 && !is_wet(sample)) {
            depths(sample[0], sample[1]) = depth;
            pending.push_back(sample);
        }
    };
    const auto tunnels = drowned_tunnels(world, level);
    enter(sample_nearest(ground.grid(), at));
    while (!pending.empty()) {
        context.check_cancel();
        for (const auto [column, row] : std::exchange(pending, {})) {
            for (const auto [east, south] : flood_steps) {
                enter({column + east, row + south});
            }
        }
        if (pending.empty()) {
            for (const auto& mouths : tunnels) {
                if (std::ranges::any_of(mouths, is_wet)) {
                    std::ranges::for_each(mouths, enter);
                }
            }
        }
    }
    return depths;
}

} // namespace headwater
