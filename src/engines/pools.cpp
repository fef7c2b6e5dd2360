#include "engines/pools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "headwater/flood.hpp"
#include "water/lake_shape.hpp"
#include "water/still_water.hpp"

namespace headwater {
namespace {

/// Metres between the levels of a broad's terraces.
constexpr double terrace_step = 0.1;

using PoolSamples = std::vector<std::array<int, 2>>;

bool is_on_a_river(const Lake& lake, const Solution& solution) {
    const auto in_lake = [&](const Station& station) {
        return station.kind == Kind::lake && station.surface == lake.level;
    };
    return !lake.outlet.empty() || std::ranges::any_of(solution.rivers, [&](const River& river) {
        return (river.mouth.into == Mouth::Into::lake && river.mouth.name == lake.name) ||
               std::ranges::any_of(river.stations, in_lake);
    });
}

/// A pool for each sheet of water that stands over some samples.
void add_sheets(std::vector<EnginePool>& pools, const World& world, const PoolSamples& samples,
                const EnginePool& like) {
    FloodDepths depths(world.ground.window(), 0);
    for (const auto [column, row] : samples) {
        if (const double depth = like.lake.level - world.ground.at(column, row); depth > 0) {
            depths(column, row) = static_cast<float>(depth);
        }
    }
    for (Polygon& sheet : flood_outlines(world, depths)) {
        pools.push_back(
            {{like.lake.name, like.lake.level, std::move(sheet.outline), std::move(sheet.holes)}, like.on_river});
    }
}

/// By river and terrace. Each terrace reaches a sample under the next higher one, so that no gap shows.
std::map<std::pair<std::size_t, double>, PoolSamples> terraces_of_broads(const World& world) {
    const Grid& grid = world.ground.grid();
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    const StillWater still(world.ground, world.solution, rivers, /*with_sea=*/false);
    std::map<std::pair<std::size_t, double>, PoolSamples> terraces;
    for (const Window tile : still.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            const StillWater::Body body = still.at(column, row);
            const std::optional<std::size_t> river = body != StillWater::dry ? still.river_of(body) : std::nullopt;
            if (!river) {
                return;
            }
            const double level = still.level(body, grid.local(column, row));
            PoolSamples& samples = terraces[{*river, std::floor(level / terrace_step)}];
            for_each_sample(Window{column, row, 1, 1}.grown(1), [&](int c, int r) {
                if (still.at(c, r) == body && still.level(body, grid.local(c, r)) >= level) {
                    samples.push_back({c, r});
                }
            });
        });
    }
    return terraces;
}

} // namespace

std::vector<EnginePool> engine_pools(const World& world, bool is_part) {
    std::vector<EnginePool> pools;
    for (const Lake& lake : world.solution.lakes) {
        EnginePool whole{lake, is_on_a_river(lake, world.solution)};
        if (is_part) {
            PoolSamples samples;
            for_each_lake_sample(lake, world.ground.grid(),
                                 [&](int column, int row) { samples.push_back({column, row}); });
            add_sheets(pools, world, samples, whole);
        } else {
            pools.push_back(std::move(whole));
        }
    }
    for (const auto& [key, samples] : terraces_of_broads(world)) {
        add_sheets(pools, world, samples,
                   {{world.solution.rivers[key.first].name + " broad", key.second * terrace_step}, true});
    }
    std::set<std::string> taken;
    std::map<std::string, int> numbers;
    for (EnginePool& pool : pools) {
        for (const std::string stem = pool.lake.name; !taken.insert(pool.lake.name).second;) {
            pool.lake.name = fmt::format("{} {}", stem, ++numbers[stem] + 1);
        }
    }
    return pools;
}

} // namespace headwater
