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
    return count != nullptr ? std::stoull(count) : 30;
}

/// The most that the uncarved land beside a river lies under its water. Down a slope the water falls too, so each
/// side is held against the lowest water that is as near to it.
double worst_ridge(const Heightmap& uncarved, const Solution& solution, double spacing) {
    double worst = 0;
    for (const River& river : solution.rivers) {
        for (std::size_t i = 1; i + 1 < river.stations.size(); i += 7) {
            const Station& station = river.stations[i];
            const Vec2 left = left_of(unit(river.stations[i + 1].at - river.stations[i - 1].at));
            for (const double side : {-1.0, 1.0}) {
                const double metres = station.width / 2 + spacing / 8;
                const Vec2 beside = station.at + left * (side * metres);
                double water = station.surface;
                for (const River& other : solution.rivers) {
                    for (const Station& near : other.stations) {
                        water = distance(near.at, beside) < 1.5 * metres ? std::min(water, near.surface) : water;
                    }
                }
                const bool by_shore = water == solution.sea_level || std::ranges::any_of(solution.lakes, [&](const Lake& lake) {
                    return std::abs(lake.level - water) < 0.1;
                });
                worst = by_shore ? worst : std::fmax(worst, water - uncarved.at(beside));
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
    EXPECT_EQ(std::memcmp(alone.samples().data(), whole.uncarved.copy(window).samples().data(),
                          alone.samples().size_bytes()),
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
