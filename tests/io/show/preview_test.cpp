#include <cpl_vsi.h>
#include <gdal.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/parallel.hpp"
#include "headwater/show.hpp"
#include "io/gdal_access.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"
#include "io/show/worlds.hpp"

namespace headwater::test {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

struct Picture {
    Window window;
    std::vector<Rgb> pixels;

    [[nodiscard]] Rgb at(int column, int row) const { return pixels.at(window.slot(column, row)); }
    /// Land is never bluer than it is red.
    [[nodiscard]] bool wet(int column, int row) const { return at(column, row)[2] > at(column, row)[0] + 5; }
    [[nodiscard]] int wet_in(Window part) const {
        int count = 0;
        for_each_sample(part, [&](int column, int row) { count += wet(column, row) ? 1 : 0; });
        return count;
    }
    [[nodiscard]] int wet_in_column(int column) const { return wet_in({column, 0, 1, window.rows}); }
};

Picture draw(const World& world, const View& view) {
    const std::string png = preview_png(world, view);
    std::vector<GByte> bytes(png.begin(), png.end());
    const GdalScope gdal;
    const char* name = "/vsimem/preview_test.png";
    VSIFCloseL(VSIFileFromMemBuffer(name, bytes.data(), bytes.size(), FALSE));
    GDALDatasetH file = GDALOpen(name, GA_ReadOnly);
    const int columns = GDALGetRasterXSize(file);
    const int rows = GDALGetRasterYSize(file);
    Picture picture{.window = {0, 0, columns, rows}};
    picture.pixels.resize(picture.window.size());
    EXPECT_EQ(GDALDatasetRasterIO(file, GF_Read, 0, 0, columns, rows, picture.pixels.data(), columns, rows, GDT_Byte, 3,
                                  nullptr, 3, 3 * columns, 1),
              CE_None);
    GDALClose(file);
    VSIUnlink(name);
    return picture;
}

World dry_world(const Grid& grid, const std::function<double(Vec2)>& height) {
    return {.ground = terrain_of(grid, height), .before = SparseHeights(grid.whole())};
}

void set_kind(World& world, Kind kind) {
    for (Station& station : world.solution.rivers[0].stations) {
        station.kind = kind;
    }
}

const View close_up{.area = Box{{50, 22}, {70, 42}}, .pixels = 100};

TEST(Resampled, KeepsAPlaneAtAnyScale) {
    const auto plane = [](Vec2 p) { return 0.3 * p.x - 0.1 * p.y; };
    const Heightmap map = terrain_of(Grid::plain(100, 100, 2), plane);
    for (const int pixels : {7, 37, 100, 333}) {
        const Grid frame = show::frame_over(show::extent_of(map.grid(), map.window()), pixels);
        const Heightmap heights = show::resampled(map, frame);
        double worst = 0;
        for_each_sample(frame.whole(), [&](int column, int row) {
            const double error = std::abs(heights.at(column, row) - plane(show::point_of(frame, column, row)));
            worst = error <= worst ? worst : error;
        });
        EXPECT_LT(worst, 1e-4) << pixels;
    }
}

TEST(Resampled, AveragesAwayWhatAPixelCannotShow) {
    const Heightmap map = terrain_of(Grid::plain(100, 100, 1), [](Vec2 p) { return std::fmod(p.x, 2); });
    const Heightmap heights = show::resampled(map, show::frame_over(show::extent_of(map.grid(), map.window()), 13));
    for (int column = 1; column < 12; ++column) {
        EXPECT_NEAR(heights.at(column, 6), 0.5, 0.03);
    }
}

TEST(Preview, FindsTheShoreBetweenSamples) {
    // 8.6 m of water on 1 m cells, at five pixels a metre.
    EXPECT_NEAR(draw(channel_world(), close_up).wet_in_column(50), 43, 1);
}

TEST(Preview, ShowsNoWaterWhereTheBedIsFilled) {
    World world = channel_world();
    for_each_sample({56, 0, 9, 65}, [&](int column, int row) { world.ground(column, row) = 10; });
    EXPECT_EQ(draw(world, close_up).wet_in_column(50), 0);
}

TEST(Preview, KeepsAStreamOneCellWideBetweenHighWalls) {
    World world = channel_world();
    world.ground = terrain_of(world.ground.grid(), [](Vec2 p) { return p.y == 32 ? 8 : 13; });
    EXPECT_TRUE(draw(world, {.area = Box::around({60, 32}, 5), .pixels = 101}).wet(50, 50));
}

TEST(Preview, DeepWaterIsDarkerAndRapidsAndFallsAreWhiter) {
    World world = channel_world();
    const auto red_along = [&](int row) {
        const Picture picture = draw(world, close_up);
        int sum = 0;
        for (int column = 0; column < 100; ++column) {
            sum += picture.at(column, row)[0];
        }
        return sum / 100;
    };
    const int open = red_along(50);
    EXPECT_GT(red_along(32), open + 30);
    set_kind(world, Kind::rapids);
    const int rapids = red_along(50);
    EXPECT_GT(rapids, open + 30);
    set_kind(world, Kind::fall);
    EXPECT_GT(red_along(50), rapids + 30);
}

TEST(Preview, DrawsARiverThinnerThanAPixelWithoutAGap) {
    const Picture picture = draw(channel_world(Grid::plain(1000, 100, 1), 2), {.pixels = 100});
    for (int column = 0; column < 100; ++column) {
        EXPECT_NEAR(picture.wet_in_column(column), 1.5, 0.5) << column;
    }
}

TEST(Preview, TellsRiversOfOneWidthApartByTheirFlow) {
    World world = carved_plain(Grid::plain(500, 100, 1), [](Vec2) { return 10; },
                               {river_along(30, 0, 500, 2), river_along(70, 0, 500, 2, "trunk")});
    for (Station& station : world.solution.rivers[1].stations) {
        station.discharge = 500;
    }
    const Picture picture = draw(world, {.pixels = 250});
    const int brook = picture.wet_in({0, 25, 250, 25});
    EXPECT_GE(brook, 250);
    EXPECT_GT(picture.wet_in({0, 0, 250, 25}), 2 * brook);
}

TEST(Preview, ShadesLakesAndTheSeaByDepthWithNoLineAcross) {
    World world = lake_and_sea_world();
    for (Station& station : world.solution.rivers[0].stations) {
        station.surface -= 1e-6;
    }
    const SparseHeights levels = water_levels(world.ground, world.solution);
    const Grid frame = show::frame_over(show::extent_of(world.ground.grid(), world.ground.window()), 129);
    const show::Image with_rivers = show::picture_of(world, levels, frame, {});
    world.solution.rivers.clear();
    const show::Image without = show::picture_of(world, levels, frame, {});
    for (const int column : {27, 40, 53, 102, 108}) {
        EXPECT_NEAR(with_rivers.at(column, 32).red, without.at(column, 32).red, 1) << column;
    }
    EXPECT_LT(with_rivers.at(70, 32).red, without.at(70, 32).red - 50);
    EXPECT_LT(without.at(40, 32).red, without.at(48, 32).red - 10);
    EXPECT_LT(without.at(48, 32).red, without.at(54, 32).red - 10);
    EXPECT_LT(without.at(125, 10).red, without.at(102, 10).red - 30);
}

TEST(Preview, DashesATunnel) {
    World world = carved_plain(Grid::plain(129, 65, 1), [](Vec2) { return 10; }, {river_along(32, 0, 128, 8)});
    set_kind(world, Kind::underground);
    const Picture picture = draw(world, {.pixels = 129});
    EXPECT_NEAR(picture.wet_in({0, 32, 129, 1}), 82, 15);
    EXPECT_EQ(picture.wet_in({0, 0, 129, 30}), 0);
}

TEST(Preview, LeavesNoDataAndTheLandOffTheMapPlain) {
    World world = channel_world();
    for_each_sample({0, 0, 20, 65}, [&](int column, int row) { world.ground(column, row) = no_data; });
    const Picture picture = draw(world, {.area = Box{{-20, 0}, {160, 60}}, .pixels = 45});
    for (const Window part : {Window{0, 0, 9, 15}, Window{38, 0, 7, 15}}) {
        for_each_sample(part, [&](int column, int row) { EXPECT_EQ(picture.at(column, row), picture.at(0, 0)); });
    }
    EXPECT_GT(picture.wet_in_column(20), 0);
}

TEST(Preview, KeepsTheMapsShapeOnOblongCells) {
    const Grid grid{.columns = 50, .rows = 100, .west = -2, .north = 99.5, .cell_x = 4, .cell_y = 1};
    const Picture picture = draw(channel_world(grid), {.pixels = 200});
    EXPECT_EQ(picture.window, (Window{0, 0, 200, 100}));
    EXPECT_EQ(picture.wet_in({150, 63, 1, 9}), 9);
    EXPECT_EQ(picture.wet_in_column(150), 9);
}

TEST(Preview, LightsSlopesFromTheNorthWest) {
    const auto cone = [](Vec2 p) { return -0.3 * distance(p, {32, 32}); };
    const Picture picture = draw(dry_world(Grid::plain(65, 65, 1), cone), {.pixels = 65});
    EXPECT_GT(picture.at(20, 20)[1], picture.at(44, 44)[1] + 40);
}

TEST(Preview, DrawsTheSmallestAndEmptiestMaps) {
    EXPECT_EQ(draw(dry_world(Grid::plain(1, 1, 1), [](Vec2) { return 5; }), {.pixels = 8}).pixels.size(), 64U);
    EXPECT_EQ(draw(dry_world(Grid::plain(900, 2, 1), [](Vec2) { return 5; }), {.pixels = 8}).pixels.size(), 8U);
    EXPECT_EQ(draw(dry_world(Grid::plain(9, 9, 1), [](Vec2) { return no_data; }), {.pixels = 8}).pixels.size(), 64U);
}

TEST(Preview, IsTheSameOnOneThreadAndFarFromTheOrigin) {
    const World world = channel_world();
    const std::string png = preview_png(world, {.pixels = 258});
    Grid moved = world.ground.grid();
    moved.west += 700000;
    moved.north += 4000000;
    World far = channel_world(moved);
    for (Station& station : far.solution.rivers[0].stations) {
        station.at += moved.origin();
    }
    with_threads(1, [&] { EXPECT_TRUE(preview_png(far, {.pixels = 258}) == png); });
}

TEST(Preview, RefusesAnEmptyViewAndStopsWhenCancelled) {
    const World world = channel_world();
    EXPECT_THROW((void)preview_png(world, {.pixels = 0}), InputError);
    EXPECT_THROW((void)preview_png(world, {.pixels = 100000}), InputError);
    EXPECT_THROW((void)preview_png(world, {.area = Box{}}), InputError);
    const std::atomic<bool> cancel = true;
    EXPECT_THROW((void)preview_png(world, close_up, {.cancel = &cancel}), Cancelled);
}

} // namespace
} // namespace headwater::test
