#include <pthread.h>

#include <numeric>

#include "core/parallel.hpp"
#include "drainage/maps.hpp"

namespace headwater::test {
namespace {

constexpr int east = 0;
constexpr int south_east = 1;
constexpr int south = 2;

/// Spans several of the tiles in which flow is added up.
const Grid wide = Grid::plain(531, 301, 2);

void expect_cells(const Heightmap& ground, const std::function<double(int column, int row)>& cells) {
    const Grid& grid = ground.grid();
    const Heightmap expected = map_of(grid, [&](int c, int r) { return cells(c, r) * grid.cell_x * grid.cell_y; });
    EXPECT_TRUE(same_samples(catchment(drain(ground)), expected));
}

TEST(Catchment, GrowsByOneCellAStepDownATiltedPlane) {
    expect_cells(map_of(wide, [](int c, int) { return -c; }), [](int c, int) { return c + 1; });
    expect_cells(map_of(wide, [](int, int r) { return r; }), [](int, int r) { return wide.rows - r; });
}

TEST(Catchment, FollowsTheDiagonalsOfAPlaneTiltedToACorner) {
    const Heightmap areas = catchment(drain(map_of(wide, [](int c, int r) { return -c - r; })));
    for_each_sample({0, 0, wide.columns - 1, wide.rows - 1},
                    [&](int c, int r) { ASSERT_EQ(areas.at(c, r), 4 * (std::min(c, r) + 1)); });
    EXPECT_EQ(areas.at(wide.columns - 1, wide.rows - 1), 4 * wide.whole().size());
}

TEST(Catchment, GathersBothSidesOfAValley) {
    constexpr int floor = 260;
    expect_cells(map_of(wide, [](int c, int r) { return 8 * std::abs(c - floor) - r; }), [](int c, int r) {
        const int side = c < floor ? c + 1 : wide.columns - c;
        return c == floor ? (r + 1) * wide.columns : side;
    });
}

TEST(Catchment, BringsAWholeInvertedConeToItsApex) {
    const Grid grid = Grid::plain(201, 201, 1);
    Heightmap cone = map_of(grid, [](int c, int r) { return std::hypot(c - 100, r - 100); });
    const Drainage full = drain(cone);
    EXPECT_EQ(spill_levels(full, cone).at(100, 100), 100);
    EXPECT_EQ(std::ranges::count(full.directions, Drainage::outlet), 1);
    EXPECT_EQ(catchment(full).at(100, 0), 201 * 201);
    cone(100, 100) = sink;
    EXPECT_EQ(catchment(drain(cone)).at(100, 100), 201 * 201);
}

TEST(Catchment, MeasuresSlopesAndAreasInMetresOnOblongCells) {
    const auto plane = [](double cell_x, double cell_y) {
        return map_of({.columns = 9, .rows = 9, .cell_x = cell_x, .cell_y = cell_y},
                      [](int c, int r) { return -c - r; });
    };
    EXPECT_EQ(direction_at(drain(plane(1, 1)), 4, 4), south_east);
    EXPECT_EQ(direction_at(drain(plane(1, 3)), 4, 4), east);
    EXPECT_EQ(direction_at(drain(plane(3, 1)), 4, 4), south);
    expect_cells(plane(1, 3), [](int c, int r) { return c == 8 ? 9 * (r + 1) : c + 1; });
}

TEST(Accumulate, LosesNoTrickleToALargeRiver) {
    const Grid grid = Grid::plain(3, 4000, 1);
    const Drainage valley = drain(map_of(grid, [](int c, int r) { return 8 * std::abs(c - 1) - r; }));
    constexpr float river = 1 << 26; // Adding 1 to this float leaves it as it is.
    const Heightmap sums = accumulate(valley, map_of(grid, [](int c, int r) { return c == 1 && r == 0 ? river : 1; }));
    EXPECT_FLOAT_EQ(sums.at(1, 3999), river + 11999.0);
}

TEST(Flats, ALevelPlainDrainsWhollyThroughItsOneOutlet) {
    const Grid grid = Grid::plain(120, 90, 1);
    for (const double wall : {0, 5}) {
        for (const double hollow : {0, 2}) {
            const Heightmap plain = map_of(grid, [&](int c, int r) -> double {
                if (c == 119 && r == 30) {
                    return 9;
                }
                const bool on_edge = !grid.whole().grown(-1).contains(c, r);
                return 10 + (on_edge ? wall : 0) - (c == 20 && r == 20 ? hollow : 0);
            });
            EXPECT_EQ(catchment(drain(plain)).at(119, 30), 120 * 90) << "wall " << wall << ", hollow " << hollow;
        }
    }
}

TEST(Flats, AWhollyLevelMapDrainsOverItsEdge) {
    const Drainage drainage = drain(map_of(Grid::plain(30, 20, 1), [](int, int) { return 3; }));
    EXPECT_EQ(std::ranges::count(drainage.directions, Drainage::outlet), 30 * 20 - 28 * 18);
}

TEST(Flats, StreamsMergeOnTheirWayToALongShore) {
    const Grid grid = Grid::plain(300, 300, 1);
    const Heightmap areas = catchment(drain(map_of(grid, [](int c, int) { return c == 299 ? 0 : 1; })));
    std::vector<float> mouths;
    mouths.reserve(300);
    for (int row = 0; row < 300; ++row) {
        mouths.push_back(areas.at(299, row));
    }
    std::ranges::sort(mouths, std::greater());
    // Parallel lines would bring 3 % to any ten.
    EXPECT_GT(std::accumulate(mouths.begin(), mouths.begin() + 10, 0.0), 0.8 * 300 * 300);
}

TEST(Depressions, TwoDiagonalTrenchesThroughOneBlockDoNotCross) {
    for (const double fall : {0.0, 0.01, -0.01}) {
        for (const double step : {0.0, 1.0}) {
            const Heightmap ground = map_of(Grid::plain(20, 20, 1), [&](int c, int r) {
                const double off_the_first = c + r == 19 ? step + fall * r : 10;
                return c == r ? fall * std::abs(r - 5) : off_the_first;
            });
            const Drainage drainage = drain(ground);
            EXPECT_EQ(crossings(drainage), 0);
            EXPECT_TRUE(same_samples(spill_levels(drainage, ground), flooded(ground)));
        }
    }
}

void on_a_small_stack(std::function<void()> job) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::size_t{1} << 20U), 0);
    const auto run = [](void* function) -> void* {
        with_threads(1, *static_cast<std::function<void()>*>(function));
        return nullptr;
    };
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, run, &job), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

/// A trench one sample wide, from the west edge round and round to the middle. Its floor is `floor(step)`.
Heightmap spiral(int size, const std::function<float(int step)>& floor) {
    Heightmap ground = map_of(Grid::plain(size, size, 1), [](int, int) { return 1e6; });
    int column = 0;
    int row = 1;
    int step = 0;
    ground(column, row) = floor(step);
    for (int leg = 0, length = size - 2; length > 0; ++leg, length = size - 3 - (leg - 1) / 2 * 2) {
        for (int i = 0; i < length; ++i) {
            column += Drainage::steps[leg % 4 * 2][0];
            row += Drainage::steps[leg % 4 * 2][1];
            ground(column, row) = floor(++step);
        }
    }
    return ground;
}

TEST(Depressions, ASpiralTrenchDrainsOnASmallStack) {
    const std::array<std::function<float(int)>, 4> floors{[](int step) { return step; }, [](int step) { return -step; },
                                                          [](int) { return 0; },
                                                          [](int step) { return step % 4 == 0 ? 0 : -1; }};
    for (const auto& floor : floors) {
        const Heightmap ground = spiral(1025, floor);
        on_a_small_stack([&] {
            const Drainage drainage = drain(ground);
            EXPECT_GT(catchment(drainage).at(0, 1), 0.99 * 1025 * 1025);
            EXPECT_LT(spill_levels(drainage, ground).at(511, 511), 1e6);
        });
    }
}

TEST(Drain, StopsWhenCancelled) {
    const std::atomic cancel = true;
    const Heightmap ground = map_of(wide, [](int c, int) { return c; });
    EXPECT_THROW(static_cast<void>(drain(ground, {.cancel = &cancel})), Cancelled);
    EXPECT_THROW(static_cast<void>(catchment(drain(ground), {.cancel = &cancel})), Cancelled);
}

} // namespace
} // namespace headwater::test
