#include "core/parallel.hpp"
#include "core/random.hpp"
#include "drainage/maps.hpp"

namespace headwater::test {
namespace {

/// Hills or white noise, of any shape of map and cell, some with terraces, holes and sinks.
Heightmap random_ground(std::uint64_t seed) {
    const auto pick = [seed](int question, int choices) { return static_cast<int>(stir(seed, question) % choices); };
    const int least = seed % 50 == 0 ? 270 : 1; // A few span several tiles.
    const Grid grid{
        .columns = least + pick(0, 40), .rows = least + pick(1, 40), .cell_x = 1.0 + pick(2, 3), .cell_y = 2};
    const double roughness = std::array{0.0, 0.6, 8.0}[pick(3, 3)];
    return map_of(grid, [&](int column, int row) -> double {
        const Vec2 place{1.0 * column, 1.0 * row};
        const double chance = random_at(seed + 1, column, row);
        if (pick(4, 2) == 0 && (chance > 0.99 || noise(seed + 2, place, 9) > 0.6)) {
            return no_data;
        }
        if (pick(5, 3) == 0 && (chance < -0.99 || noise(seed + 3, place, 9) > 0.7)) {
            return sink;
        }
        const double height = 3 * noise(seed, place, 12) + roughness * random_at(seed + 4, column, row);
        return pick(6, 2) == 0 ? std::round(height) : height;
    });
}

/// Counts the samples that drain through each, by walking every path to its end. Fails on a path that has none.
std::vector<int> walk_every_path(const Drainage& drainage, const Heightmap& ground) {
    const Window whole = ground.window();
    std::vector<int> visits(whole.size());
    int astray = 0;
    for_each_sample(whole, [&](int column, int row) {
        if (std::isnan(ground.at(column, row))) {
            astray += direction_at(drainage, column, row) == Drainage::none ? 0 : 1;
            return;
        }
        for (std::size_t steps = 0; steps < whole.size(); ++steps) {
            const auto direction = direction_at(drainage, column, row);
            if (direction > Drainage::outlet) {
                break;
            }
            ++visits[whole.slot(column, row)];
            if (direction == Drainage::outlet) {
                astray += is_way_out(ground, column, row) ? 0 : 1;
                return;
            }
            column += Drainage::steps[direction][0];
            row += Drainage::steps[direction][1];
        }
        ++astray;
    });
    EXPECT_EQ(astray, 0);
    return visits;
}

template <typename Check> void on_random_grounds(Check check) {
    for (std::uint64_t seed = 0; seed < 150 && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        const Heightmap ground = random_ground(seed);
        check(ground, drain(ground));
    }
}

TEST(DrainageInvariants, EveryPathEndsAtAWayOutAndAllTheAreaArrives) {
    on_random_grounds([](const Heightmap& ground, const Drainage& drainage) {
        const double cell = ground.grid().cell_x * ground.grid().cell_y;
        const std::vector<int> visits = walk_every_path(drainage, ground);
        const Heightmap areas = catchment(drainage);
        EXPECT_TRUE(same_samples(areas, map_of(ground.grid(), [&](int c, int r) {
                                     return std::isnan(ground.at(c, r)) ? no_data
                                                                        : visits[ground.window().slot(c, r)] * cell;
                                 })));
        double balance = 0;
        for_each_sample(ground.window(), [&](int c, int r) {
            balance += std::isnan(ground.at(c, r)) ? 0 : cell;
            balance -= direction_at(drainage, c, r) == Drainage::outlet ? areas.at(c, r) : 0;
        });
        EXPECT_EQ(balance, 0);
    });
}

TEST(DrainageInvariants, SpillLevelsAreThoseOfAPriorityFlood) {
    on_random_grounds([](const Heightmap& ground, const Drainage& drainage) {
        EXPECT_TRUE(same_samples(spill_levels(drainage, ground), flooded(ground)));
    });
}

TEST(DrainageInvariants, NoPathsCross) {
    on_random_grounds([](const Heightmap&, const Drainage& drainage) { EXPECT_EQ(crossings(drainage), 0); });
}

TEST(DrainageInvariants, SinksAreOutletsAndSwallowTheirNeighbours) {
    on_random_grounds([](const Heightmap& ground, const Drainage& drainage) {
        for_each_sample(ground.window(), [&](int column, int row) {
            const auto sinks = [&](const auto& step) { return ground.at(column + step[0], row + step[1]) == sink; };
            const auto direction = direction_at(drainage, column, row);
            if (ground.at(column, row) == sink) {
                ASSERT_EQ(direction, Drainage::outlet);
            } else if (direction != Drainage::none && std::ranges::any_of(Drainage::steps, sinks)) {
                ASSERT_TRUE(direction < Drainage::outlet && sinks(Drainage::steps[direction]));
            }
        });
    });
}

TEST(DrainageInvariants, OneThreadGivesTheSameBytesAndTheGroundIsUnchanged) {
    on_random_grounds([](const Heightmap& ground, const Drainage& drainage) {
        const std::uint64_t before = hash_of(ground);
        const auto rain = [&] { return map_of(ground.grid(), [](int c, int r) { return 1 + random_at(7, c, r); }); };
        const std::uint64_t flow = hash_of(accumulate(drainage, rain()));
        with_threads(1, [&] {
            EXPECT_EQ(drain(ground).directions, drainage.directions);
            EXPECT_EQ(hash_of(accumulate(drainage, rain())), flow);
        });
        EXPECT_EQ(hash_of(ground), before);
    });
}

TEST(DrainageInvariants, BasinsHoldAcrossTheBandsOfALargeMap) {
    const Heightmap ground = map_of(Grid::plain(6000, 100, 1), [](int c, int r) {
        return noise(1, {1.0 * c, 1.0 * r}, 30) + 0.05 * random_at(2, c, r);
    });
    const Drainage drainage = drain(ground);
    EXPECT_TRUE(same_samples(spill_levels(drainage, ground), flooded(ground)));
    with_threads(1, [&] { EXPECT_EQ(drain(ground).directions, drainage.directions); });
}

} // namespace
} // namespace headwater::test
