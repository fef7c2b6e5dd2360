#include "headwater/tiled_bake.hpp"

#include <gmock/gmock.h>

#include <future>
#include <set>
#include <thread>

#include "bake/tiles/budget.hpp"
#include "bake/tiles/heights_file.hpp"
#include "io/gdal_access.hpp"
#include "io/geotiff.hpp"
#include "io/system/system.hpp"
#include "io/terrain_file.hpp"
#include "io/water/glb_file.hpp"
#include "io/whole_file.hpp"
#include "support/folder_contents.hpp"
#include "support/refusal.hpp"

namespace headwater::test {
namespace {

/// A brook that crosses the three northern tiles of six, with a waterfall and a tunnel, and ends in the sea.
class Tiles : public testing::Test {
  protected:
    static constexpr std::size_t tile_count = 6;

    Tiles() {
        write_terrain(0);
        recipe = read_recipe(scratch.write("world.toml", R"(
            [terrain]
            file = "ground.tif"
            sea_level = 1.5
            [water]
            lods = 1
            [tiles]
            size = 128
            [[river]]
            name = "brook"
            width = 24
            corridor = 30
            sketch = [[40, 1700], [3070, 1650]]
        )"));
        options = {.out = scratch / "out", .goal = Goal::height};
    }

    /// `bump` raises a patch in the south-western corner, far from the water.
    void write_terrain(float bump) const {
        Heightmap ground(Grid::plain(385, 257, 8));
        for_each_sample(ground.window(), [&](int column, int row) {
            const Vec2 at = ground.grid().local(column, row);
            const double ridge = std::max(0.0, 22 - std::abs(at.x - 1500) / 4);
            const double height = (2900 - at.x) / 120 + std::abs(at.y - 1680) / 25 + (at.x < 1010 ? 6 : 0) + ridge;
            ground(column, row) = static_cast<float>(height) + (column < 4 && row > 252 ? bump : 0);
        });
        write_heights(scratch / "ground.tif", ground);
    }

    [[nodiscard]] BakeOptions into(const char* name) const {
        BakeOptions other = options;
        other.out = scratch / name;
        return other;
    }
    [[nodiscard]] Recipe untiled() const {
        Recipe whole = recipe;
        whole.tile_size.reset();
        return whole;
    }
    /// Returns all that it was told.
    [[nodiscard]] std::string bake_again() const {
        std::string told;
        EXPECT_TRUE(bake(recipe, options, {.on_notice = [&](const std::string& text) { told += text; }}).passed());
        return told;
    }
    void bake_until_tiles_done(double share) const {
        std::atomic<bool> cancel = false;
        const auto watch = [&](std::string_view stage, double done) {
            cancel = cancel || (stage == "Baking the tiles" && done >= share);
        };
        BakeOptions one_at_a_time = options;
        one_at_a_time.threads = 1;
        EXPECT_THROW(bake(recipe, one_at_a_time, {.on_progress = watch, .cancel = &cancel}), Cancelled);
    }
    void expect_as_if_fresh() const {
        std::filesystem::remove_all(scratch / "fresh");
        bake(recipe, into("fresh"));
        expect_same_files(options.out, scratch / "fresh");
    }

    static void expect_same_files(const std::filesystem::path& one, const std::filesystem::path& other) {
        const Contents first = contents_of(one);
        Contents second = contents_of(other);
        EXPECT_EQ(first.size(), second.size());
        for (const auto& [name, bytes] : first) {
            EXPECT_TRUE(second.contains(name) && second[name] == bytes) << name;
        }
    }
    static void raise_heights(const std::filesystem::path& file, Window window) {
        const GdalScope gdal;
        const Dataset dataset(GDALOpen(file.c_str(), GA_Update));
        std::vector<float> heights(window.size());
        const auto transfer = [&](GDALRWFlag way) {
            ASSERT_EQ(GDALRasterIO(GDALGetRasterBand(dataset.get(), 1), way, window.column, window.row, window.columns,
                                   window.rows, heights.data(), window.columns, window.rows, GDT_Float32, 0, 0),
                      CE_None);
        };
        transfer(GF_Read);
        std::ranges::for_each(heights, [](float& height) { height += 5; });
        transfer(GF_Write);
    }
    static std::set<std::string> failed_in(const Report& report) {
        std::set<std::string> names;
        for (const Check& check : report.checks) {
            if (!check.faults.empty()) {
                names.insert(check.name);
            }
        }
        return names;
    }
    static std::multiset<std::array<double, 9>> triangles_in(const std::filesystem::path& folder) {
        std::multiset<std::array<double, 9>> triangles;
        for (const Mesh& chunk : read_water_glb(folder / "water.glb").chunks) {
            for (Triangle corners : chunk.triangles) {
                const auto place = [&](std::uint32_t i) {
                    return std::pair(chunk.vertices[i].at.x, chunk.vertices[i].at.y);
                };
                std::ranges::rotate(corners, std::ranges::min_element(corners, {}, place));
                const auto [a, b, c] = std::array{chunk.vertices[corners[0]].at, chunk.vertices[corners[1]].at,
                                                  chunk.vertices[corners[2]].at};
                triangles.insert({a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
            }
        }
        return triangles;
    }

    Scratch scratch;
    Recipe recipe;
    BakeOptions options;
};

TEST_F(Tiles, JoinIntoTheUntiledBakeAtAnyBudgetAndThreadCount) {
    options.goal = Goal::everything;
    const Report tiled = bake(recipe, options);
    const Report whole = bake(untiled(), into("whole"));
    EXPECT_TRUE(tiled.passed());
    for (const char* name : {"height.tif", "rivers.json", "ground.json", "corridors.geojson"}) {
        EXPECT_TRUE(bytes_of(options.out / name) == bytes_of(scratch / "whole" / name)) << name;
    }
    EXPECT_TRUE(triangles_in(options.out) == triangles_in(scratch / "whole"));
    EXPECT_NEAR(tiled.figures.cut, whole.figures.cut, 1e-3);
    EXPECT_EQ(tiled.figures.rivers.at(0).misfit, whole.figures.rivers.at(0).misfit);
    const WaterFigures water = tiled.figures.water.value_or(WaterFigures());
    const WaterFigures whole_water = whole.figures.water.value_or(WaterFigures());
    EXPECT_GT(water.waterfalls * water.culverts * water.patches, 0U);
    EXPECT_EQ(std::tie(water.waterfalls, water.culverts, water.patches, water.spray_vertices),
              std::tie(whole_water.waterfalls, whole_water.culverts, whole_water.patches, whole_water.spray_vertices));
    EXPECT_TRUE(verify_folder(options.out / "tiles/1_0").passed());

    BakeOptions tight = into("tight");
    tight.memory = 0.3;
    tight.threads = 1;
    bake(recipe, tight);
    expect_same_files(options.out, tight.out);

    // Under another name, a chunk is no longer part of the surface.
    std::string mesh = bytes_of(options.out / "water.glb");
    mesh.at(mesh.find("water_", mesh.find("\"nodes\":[{"))) = 'x';
    replace_file(options.out / "water.glb", mesh);
    EXPECT_THAT(failed_in(verify_folder(options.out)), testing::Contains("cover"));
    replace_file(options.out / "water.glb", mesh.substr(0, mesh.size() / 2));
    expect_refusal([&] { return verify_folder(options.out); }, {"water.glb", "cut short"});
}

TEST_F(Tiles, VerifyFindsEditsInTheJoinedHeights) {
    bake(recipe, options);
    EXPECT_TRUE(verify_folder(options.out).passed());
    std::filesystem::copy_file(options.out / "height.tif", scratch / "edited.tif");
    raise_heights(scratch / "edited.tif", {126, 34, 4, 24});
    EXPECT_THAT(failed_in(verify_folder(options.out, TerrainFile{.file = scratch / "edited.tif"})),
                testing::Contains("bed"));
    raise_heights(options.out / "height.tif", {300, 200, 1, 1});
    EXPECT_THAT(failed_in(verify_folder(options.out)), testing::ElementsAre("untouched"));
}

TEST_F(Tiles, AndWindowsMayHaveNoGroundAtAll) {
    Heightmap ground = open_terrain({.file = scratch / "ground.tif"})->read({0, 0, 385, 257}, {});
    for_each_sample({0, 110, 170, 147}, [&](int column, int row) { ground(column, row) = no_data; });
    write_heights(scratch / "ground.tif", ground);
    EXPECT_TRUE(bake(recipe, options).passed());
    bake(untiled(), into("whole"));
    EXPECT_TRUE(bytes_of(options.out / "height.tif") == bytes_of(scratch / "whole/height.tif"));
    EXPECT_TRUE(bake(untiled(), {.out = scratch / "window", .window = Window{0, 200, 40, 40}}).passed());
}

TEST_F(Tiles, ResumeAfterACancelWithoutSolvingAgain) {
    bake_until_tiles_done(0.5);
    EXPECT_FALSE(exists(options.out / "height.tif"));
    EXPECT_THAT(bake_again(), testing::AllOf(testing::HasSubstr("earlier solution is kept"),
                                             testing::HasSubstr("Kept 3 of 6 tiles")));
    expect_as_if_fresh();
}

TEST_F(Tiles, AreBakedAgainOnlyWhereAnEditReaches) {
    bake(recipe, options);
    const Contents earlier = contents_of(options.out);
    write_terrain(3);
    // With tiles this small, the next one reads the corner too.
    EXPECT_THAT(TiledBake::plan(recipe, options).pending(), testing::ElementsAre(3, 4));
    bake_until_tiles_done(1);
    Contents meanwhile = contents_of(options.out);
    std::erase_if(meanwhile, [](const auto& file) { return file.first.starts_with(".headwater-unfinished"); });
    EXPECT_TRUE(meanwhile == earlier);
    EXPECT_THAT(bake_again(), testing::HasSubstr("Kept 6 of 6 tiles"));
    expect_as_if_fresh();

    recipe.water.lods = 0;
    recipe.solve.seed = 2;
    EXPECT_EQ(TiledBake::plan(recipe, options).pending().size(), tile_count);
}

TEST_F(Tiles, AreNotTrustedOnceChanged) {
    bake(recipe, options);
    raise_heights(options.out / "tiles/0_0/height.tif", {5, 5, 1, 1});
    std::filesystem::remove(options.out / "tiles/2_1/before.tif");
    replace_file(options.out / "rivers.json", bytes_of(options.out / "rivers.json").substr(0, 500));
    const std::string told = bake_again();
    EXPECT_THAT(told, testing::AllOf(testing::HasSubstr("Kept 4 of 6"), testing::HasSubstr("kept as 0_0.kept-1")));
    EXPECT_THAT(told, testing::Not(testing::HasSubstr("earlier solution")));
    std::filesystem::remove_all(options.out / "tiles/0_0.kept-1");
    std::filesystem::remove(options.out / "rivers.kept-1.json");
    expect_as_if_fresh();
}

TEST_F(Tiles, MayBeBakedTwiceAtOnceAndInAnyOrder) {
    const TiledBake planner = TiledBake::plan(recipe, options);
    expect_refusal([&] { planner.finish(); }, {"tile 0", "missing"});
    const auto work = [&] {
        const TiledBake worker = TiledBake::join(recipe, options);
        for (std::size_t i = worker.tiles().size(); i-- > 0;) {
            worker.bake_tile(i);
        }
    };
    auto rival = std::async(std::launch::async, work);
    work();
    rival.get();
    create_directories(options.out / ".headwater-unfinished/attempt-killed/tile");
    EXPECT_THAT(planner.pending(), testing::IsEmpty());
    EXPECT_TRUE(TiledBake::join(recipe, options).finish().passed());
    planner.bake_tile(2);
    expect_as_if_fresh();
}

TEST_F(Tiles, ServeEveryGoal) {
    const Report whole = bake(untiled(), into("whole"));
    options.dry_run = true;
    const Report dry = bake(recipe, options);
    EXPECT_FALSE(exists(options.out));
    EXPECT_EQ(dry.world, whole.world);
    EXPECT_NEAR(dry.figures.fill, whole.figures.fill, 1e-3);
    EXPECT_EQ(dry.figures.footprint, whole.figures.footprint);

    options = {.out = options.out, .goal = Goal::ground};
    bake(recipe, options);
    EXPECT_TRUE(bytes_of(options.out / "height.tif") == bytes_of(scratch / "ground.tif"));
    options.goal = Goal::solution;
    bake(recipe, options);
    options.goal = Goal::height;
    EXPECT_THAT(bake_again(), testing::HasSubstr("earlier solution is kept"));
    options.rivers = options.out / "rivers.json";
    EXPECT_THAT(bake_again(), testing::HasSubstr("Kept 6 of 6"));
    EXPECT_TRUE(bytes_of(options.out / "height.tif") == bytes_of(scratch / "whole/height.tif"));

    options.rivers.reset();
    bake(untiled(), options);
    expect_same_files(options.out, scratch / "whole");

    options.window = {100, 20, 60, 50};
    bake(recipe, options);
    bake(untiled(), into("whole"));
    expect_same_files(options.out, scratch / "whole");
}

TEST_F(Tiles, RefuseWhatCannotWork) {
    expect_refusal([&] { return TiledBake::join(recipe, options); }, {"no planned bake"});
    BakeOptions starved = options;
    starved.memory = 0.1;
    expect_refusal([&] { bake(recipe, starved); }, {"--memory 0.1", "needs about 0.3 GB", "[tiles]"});
    EXPECT_FALSE(exists(options.out));
    expect_refusal([&] { require_disk_space(scratch.path(), 1e18); }, {"GB free", "Make room"});
    expect_refusal([&] { return read_recipe(scratch.write("odd.toml", "[terrain]\n[tiles]\nsize = 1000")); },
                   {"odd.toml:3", "a multiple of 128"});

    const TiledBake planned = TiledBake::plan(recipe, options);
    expect_refusal([&] { planned.bake_tile(tile_count); }, {"no tile 6"});
    std::fstream(options.out / ".headwater-unfinished/ground.f32") << "damage";
    expect_refusal([&] { planned.bake_tile(0); }, {"ground.f32", "has changed"});
    recipe.water.lods = 2;
    expect_refusal([&] { return TiledBake::join(recipe, options); }, {"another recipe"});
}

TEST(TileLayout, CoversEachSampleOnceWithNoSliver) {
    for (const int columns : {1, 127, 128, 129, 143, 144, 257, 1000}) {
        const Grid grid = Grid::plain(columns, 300, 2);
        const TileLayout layout(grid, 128);
        std::size_t samples = 0;
        for (std::size_t i = 0; const Window tile : layout.windows()) {
            samples += tile.size();
            EXPECT_GE(tile.columns, std::min(columns, 16));
            EXPECT_EQ(layout.nearest(grid.local(tile.column, tile.row)), i);
            EXPECT_EQ(layout.nearest(grid.local(tile.end_column() - 1, tile.end_row() - 1)), i++);
        }
        EXPECT_EQ(samples, grid.whole().size());
    }
}

TEST(SpilledHeights, KeepWhatWasWrittenWhenTheirPagesAreGivenBack) {
    struct Level final : Ground {
        [[nodiscard]] const Grid& grid() const override { return whole; }
        [[nodiscard]] Heightmap read(Window window, const Context& /*context*/) const override {
            Heightmap map(whole, window);
            std::fill_n(map.samples().data(), window.size(), 7.0F);
            return map;
        }
        Grid whole = Grid::plain(8192, 6000, 1);
    };
    const Scratch scratch;
    Heightmap map = spilled(Level(), scratch.path(), 0, "", {});
    EXPECT_TRUE(is_empty(scratch.path()));
    const double at_first = resident_memory().files;
    for (int row = 0; row < map.window().rows; ++row) {
        map(row, row) = 9;
    }
    const std::uint64_t written = hash_of(map);
    for (int look = 0; look < 5000 && resident_memory().files > at_first + 100e6; ++look) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    EXPECT_LE(resident_memory().files, at_first + 100e6);
    EXPECT_EQ(map.at(10, 10), 9);
    EXPECT_EQ(hash_of(map), written);
}

} // namespace
} // namespace headwater::test
