#include "io/geotiff.hpp"

#include <sys/resource.h>

#include <cmath>
#include <csignal>

#include "support/rasters.hpp"
#include "support/terrain.hpp"

namespace headwater::test {
namespace {

using testing::HasSubstr;

Heightmap rough(const Grid& grid) {
    return terrain_of(grid, [](Vec2 p) { return p == Vec2{} ? no_data : std::sin(p.x * p.y) * 100 / 3; });
}

TEST_F(TerrainFiles, WrittenHeightsReadBackIdentically) {
    for (const Grid& grid : {Grid::plain(701, 403, 0.3), Grid{5, 4, 0, 0, 1, 1},
                             Grid{9, 7, 1e6 / 3, 1e7 / 7, 5.0024, 5.0002, Raster::wkt_for("EPSG:2193")}}) {
        const Heightmap map = rough(grid);
        write_heights(folder / "a.tif", map);
        write_heights(folder / "b.tif", map);
        const Heightmap back = read({folder / "a.tif"});
        EXPECT_EQ(hash_of(back), hash_of(map));
        EXPECT_EQ(back.grid().west, grid.west);
        EXPECT_EQ(back.grid().north, grid.north);
        EXPECT_EQ(back.grid().crs.empty(), grid.crs.empty());
        EXPECT_TRUE(bytes_of(folder / "a.tif") == bytes_of(folder / "b.tif"));
    }
    EXPECT_EQ(notices, "");
}

TEST_F(TerrainFiles, StripsOfNoDataAreStoredForReadersOtherThanGdal) {
    write_heights(folder / "a.tif", terrain_of(Grid::plain(600, 600, 1), [](Vec2) { return no_data; }));
    EXPECT_GT(file_size(folder / "a.tif"), sizeof(float) * 600 * 600);
}

TEST_F(TerrainFiles, AWrittenWindowKeepsItsPlace) {
    const Heightmap map = rough(Grid::plain(50, 50, 2));
    write_heights(folder / "a.tif", map.copy({10, 20, 5, 6}));
    EXPECT_EQ(read({folder / "a.tif"}).at(Vec2{24, 54}), map.at(Vec2{24, 54}));
}

TEST_F(TerrainFiles, SparseHeightsTakeSpaceOnlyWhereTheyAre) {
    const Grid grid = Grid::plain(4097, 4097, 1);
    SparseHeights heights(grid.whole());
    heights(70, 3) = 0;
    heights(4096, 4096) = -1.25;
    write_sparse_heights(folder / "a.tif", heights, grid);
    EXPECT_LT(file_size(folder / "a.tif"), 50'000U);
    const SparseHeights back = read_sparse_heights(folder / "a.tif", grid);
    EXPECT_EQ(back.tiles(), heights.tiles());
    EXPECT_EQ(back.at(70, 3), 0);
    EXPECT_EQ(back.at(4096, 4096), -1.25);
    EXPECT_TRUE(std::isnan(back.at(71, 3)));

    EXPECT_THAT(refusal([&] { return read_sparse_heights(folder / "a.tif", Grid::plain(9, 9, 1)); }),
                HasSubstr("9 x 9"));
    std::filesystem::resize_file(folder / "a.tif", file_size(folder / "a.tif") - 20);
    EXPECT_THAT(refusal([&] { return read_sparse_heights(folder / "a.tif", grid); }), HasSubstr("damaged"));
}

TEST_F(TerrainFiles, NoChangesAreStillAFile) {
    const Grid grid = Grid::plain(100, 100, 1);
    write_sparse_heights(folder / "a.tif", SparseHeights(grid.whole()), grid);
    EXPECT_TRUE(read_sparse_heights(folder / "a.tif", grid).tiles().empty());
}

TEST_F(TerrainFiles, AFailedWriteIsReportedAndLeavesNothing) {
    const Heightmap map = rough(Grid::plain(300, 300, 1));
    write_heights(folder / "a.tif", map);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    for (const rlim_t room : {rlim_t{1000}, rlim_t{file_size(folder / "a.tif") - 1}}) {
        const rlimit tight{room, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
        const std::string message = refusal([&] { write_heights(folder / "b.tif", map); });
        setrlimit(RLIMIT_FSIZE, &usual);
        EXPECT_THAT(message, HasSubstr("b.tif: could not be written")) << room;
        EXPECT_FALSE(exists(folder / "b.tif"));
    }
    std::signal(SIGXFSZ, handler);
}

} // namespace
} // namespace headwater::test
