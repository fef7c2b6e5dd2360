#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>

#include "hexes/lattice.hpp"
#include "hexes/maps.hpp"

namespace headwater::test {
namespace {

/// HEADWATER_HEX_MAPS=2000 runs more of them.
std::uint64_t hex_map_count() {
    const char* count = std::getenv("HEADWATER_HEX_MAPS"); // NOLINT(concurrency-mt-unsafe)
    return count != nullptr ? std::stoull(count) : 20;
}

/// The most that a river's water stands over the uncarved land on both its sides, near it or far. The sea and the
/// lakes beside a mouth are no lowland.
double worst_ridge(const Heightmap& uncarved, const Solution& solution, double spacing) {
    const SparseHeights still =
        water_levels(uncarved, {.origin = solution.origin, .sea_level = solution.sea_level, .lakes = solution.lakes});
    const auto land_at = [&](Vec2 point) {
        const Vec2 index = uncarved.grid().index(point - solution.origin);
        return std::isnan(still.at(static_cast<int>(index.x), static_cast<int>(index.y))) ? uncarved.at(point)
                                                                                          : no_data;
    };
    double worst = 0;
    for (const River& river : solution.rivers) {
        const std::vector<double> along = distances_along(river);
        for (const double metres : {spacing / 8, spacing / 2}) {
            for (std::size_t i = 0, first = 0, last = 0; i < along.size(); ++i) {
                while (along[first] < along[i] - metres) {
                    ++first;
                }
                while (last + 1 < along.size() && along[last] < along[i] + metres) {
                    ++last;
                }
                // Across the chord, and against the water at its lower end, since a bend leads round to that.
                const Station& station = river.stations[i];
                const Vec2 left =
                    left_of(unit(river.stations[last].at - river.stations[first].at)) * (station.width / 2 + metres);
                const double water = river.stations[last].surface;
                const double over_left = water - land_at(station.at + left);
                const double over_right = water - land_at(station.at - left);
                worst = over_left > worst && over_right > worst ? std::min(over_left, over_right) : worst;
            }
        }
    }
    return worst;
}

/// Whether a solution has a station with just the crossing's point, level and flow.
bool passes_through(const Solution& solution, const EdgeCrossing& crossing) {
    return std::ranges::any_of(solution.rivers, [&](const River& river) {
        return std::ranges::any_of(river.stations, [&](const Station& station) {
            return station.at == crossing.at && station.surface == crossing.level &&
                   station.discharge == crossing.discharge;
        });
    });
}

void expect_alone_as_in_whole(const HexMap& map, const BakedHexes& whole, Hex hex) {
    const Window window = window_of(map.settings.layout, grid_of(map), hex);
    const Heightmap alone = hex_ground(map)->read(window, {});
    EXPECT_EQ(
        std::memcmp(alone.samples().data(), whole.uncarved.copy(window).samples().data(), alone.samples().size_bytes()),
        0);
    const Solution rivers = hex_rivers(map, window);
    std::vector<Hex> crossed = HexLattice(map).inflows(hex);
    crossed.push_back(hex);
    for (const Hex from : crossed) {
        // An estuary may have drowned a crossing.
        if (const auto crossing = exit_of(map, from); crossing && crossing->level != map.settings.sea_level) {
            EXPECT_TRUE(passes_through(rivers, *crossing)) << "from " << from.q << "," << from.r;
            EXPECT_TRUE(passes_through(whole.world.solution, *crossing));
        }
    }
}

TEST(HexProperty, RandomMapsHaveNoRiseNoRidgeAndNoMismatch) {
    std::size_t most_inflows = 0;
    std::size_t lakes = 0;
    for (std::uint64_t seed = 1; seed <= hex_map_count(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const HexMap map = random_hex_map(seed);
        const HexLattice lattice(map);
        const BakedHexes whole(map);
        EXPECT_EQ(whole.faults(), "");
        EXPECT_LE(worst_ridge(whole.uncarved, whole.world.solution, lattice.spacing()), 0);
        expect_alone_as_in_whole(map, whole, {});
        const auto flowing = [&](Hex hex) { return exit_of(map, hex).has_value(); };
        most_inflows = std::max<std::size_t>(most_inflows, std::ranges::count_if(lattice.inflows({}), flowing));
        lakes += whole.world.solution.lakes.size();
    }
    EXPECT_EQ(most_inflows, 5);
    EXPECT_GT(lakes, 0);
}

} // namespace
} // namespace headwater::test
