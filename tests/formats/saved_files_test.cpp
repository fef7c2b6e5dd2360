// Users keep these files, so each must open in every later version. Never make one again: add the new beside it.
#include "bake/folder.hpp"
#include "bake/tiles/records.hpp"
#include "formats/folders.hpp"
#include "headwater/bake.hpp"
#include "headwater/disk.hpp"
#include "headwater/hex_recipe.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/terraform.hpp"
#include "io/output_folder.hpp"
#include "io/places/found_places.hpp"
#include "io/places/site_record.hpp"
#include "io/planet/files.hpp"
#include "io/solution_file.hpp"
#include "io/terrain/materials_record.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/spray_file.hpp"
#include "io/water/water_record.hpp"
#include "support/folder_contents.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

using testing::ElementsAre;

TEST(SavedFile, RecipeAndItsDisk) {
    const Recipe recipe = read_recipe(saved_folder / "flat.toml");
    EXPECT_EQ(recipe.solve.seed, 7);
    EXPECT_EQ(std::get<ReliefSettings>(recipe.terrain).size, (Vec2{128, 128}));
    const Sketch& brook = recipe.rivers.at(0).sketch;
    EXPECT_THAT(brook.points, ElementsAre(Vec2{8, 64}, Vec2{64, 66}, Vec2{128, 64}));
    EXPECT_EQ(brook.pins.at(0).width, 9);
    EXPECT_EQ(brook.carve.bank_slope, 2);
    EXPECT_EQ(recipe.areas.at(0).area.name, "yard");
    EXPECT_TRUE(recipe.roads.at(0).road.planned);

    const Disk disk = read_disks(recipe).at(0);
    EXPECT_EQ(disk.id, "knoll");
    EXPECT_EQ(disk.rivers.at(0).sketch.name, "rill");
    EXPECT_EQ(std::get<Hill>(disk.features.at(0).shape).radii, (Vec2{20, 16}));
    EXPECT_EQ(std::get<LandscapePatch>(disk.features.at(1).shape).surface->heights.at(1, 1), 1);
    EXPECT_EQ(disk.places.at(0).requirements.size(), 3);
}

TEST(SavedFile, Solution) {
    const Solution solution = read_solution(saved_folder / "gorge/rivers.json");
    EXPECT_EQ(solution.ground_hash, 0x68e280e6011b58c0);
    EXPECT_THAT(solution.ground_squares, ElementsAre(0xab4ceaa95e3281d6));
    EXPECT_EQ(solution.sea_level, 0);
    const River& beck = solution.rivers.at(0);
    EXPECT_EQ(beck.mouth.into, Mouth::Into::sea);
    ASSERT_EQ(beck.stations.size(), 59);
    EXPECT_EQ(beck.stations[1].at, (Vec2{-17.065, 48}));
    EXPECT_EQ(beck.stations[42].kind, Kind::underground);
    EXPECT_EQ(beck.spline.back().at, (Vec2{254.359, 47.962}));
    EXPECT_EQ(solution.lakes.at(0).level, 11.5);
    EXPECT_EQ(solution.lakes.at(0).outlet, "beck");
    EXPECT_EQ(solution.hollows.size(), 1);
}

TEST(SavedFile, WaterfallsCulvertsAndSpray) {
    const WaterRecords records = read_water_records(saved_folder / "gorge/water.json");
    EXPECT_EQ(records.settings.spray_per_km, 500);
    EXPECT_EQ(records.falls.at(0).width, 8.401);
    EXPECT_FALSE(records.culverts.at(1).inlet);
    EXPECT_EQ(records.culverts.at(1).hole.size(), 4);
    const std::vector<Patch> spray = read_spray(saved_folder / "gorge/spray.csv");
    ASSERT_EQ(spray.size(), 12);
    EXPECT_EQ(spray[1].radius, 0.3655);
}

TEST(SavedFile, BakedFolder) {
    const fs::path folder = saved_folder / "flat";
    EXPECT_EQ(OutputFolder::intact_files(folder).size(), contents_of(folder).size() - 1);
    const World world = open_world(folder);
    EXPECT_EQ(world.solution.world, 0xdd197f15aed63627);
    EXPECT_EQ(world.solution.rivers.at(1).mouth, (Mouth{Mouth::Into::river, "brook"}));
    EXPECT_EQ(world.solution.places.areas.at(0).name, "yard");
    EXPECT_EQ(world.solution.places.roads.at(0).max_grade, 0.3);
    EXPECT_EQ(world.solution.places.named.at(1).disk, "knoll");
    EXPECT_EQ(world.solution.crossings.at(0).span, 34);
    EXPECT_EQ(world.solution.gradings.size(), 2);
    EXPECT_EQ(read_site_record(folder / files::site).grid.origin(), world.ground.grid().origin());
    EXPECT_EQ(read_found_places(folder / files::places).at(0).figures.size(), 5);
    EXPECT_EQ(read_water_glb(folder / files::mesh).chunks.at(0).triangles.size(), 277);

    // The checks may grow stricter, but this one says that both rasters and the fingerprints were read right.
    const Report report = verify_folder(folder);
    const auto untouched = std::ranges::find(report.checks, "untouched", &Check::name);
    ASSERT_NE(untouched, report.checks.end());
    EXPECT_TRUE(untouched->faults.empty());
    EXPECT_GT(report.figures.cut, 0);
}

TEST(SavedFile, RecordOfAWindow) {
    const RimRecord rim = read_ground_record(saved_folder / "window/ground.json").rim.value_or(RimRecord());
    EXPECT_EQ(rim.frame, (Window{-8, -9, 25, 26}));
    EXPECT_THAT(rim.held, ElementsAre(Window{0, 0, 8, 8}));
    EXPECT_EQ(rim.kinds.at(2).river, "rill");
}

TEST(SavedFile, TileListAndATile) {
    const TileList list = read_tile_list(saved_folder / "tiles/tiles.json").value_or(TileList());
    EXPECT_EQ(list.world, 0xe96e534b29dcc240);
    EXPECT_EQ(list.tile_size, 128);
    ASSERT_THAT(list.tiles, ElementsAre(0x36ca54804ab83792, 0x5b33a6ac397d9ecd));
    const fs::path tile = saved_folder / "tiles/tiles/1_0";
    EXPECT_TRUE(is_intact_tile(tile, list.tiles[1]));
    EXPECT_EQ(read_saved_solution(tile / files::rivers).part.value_or(PartRecord()).window, (Window{128, 0, 133, 5}));
    EXPECT_TRUE(verify_folder(tile).passed());
}

TEST(SavedFile, UndoDataRevertsToTheOriginal) {
    const Scratch folder;
    copy(saved_folder / "terraform", folder.path());
    const std::vector<Riverbed> beds = stored_riverbeds(folder / "map.r16");
    ASSERT_EQ(beds.size(), 2);
    EXPECT_THAT(beds[0].spline.points, ElementsAre(BedPoint{{-2, 8}, 48, 5}, BedPoint{{18, 7}, 47, 6}));
    EXPECT_EQ(beds[1].settings, (BedSettings{.width = 4, .depth = 3, .smoothing = 1}));
    EXPECT_GT(revert_all({.file = folder / "map.r16"}, EditMode::apply).raised, 100);
    EXPECT_EQ(bytes_of(folder / "map.r16"), bytes_of(folder / "original.r16"));
}

TEST(SavedFile, HexSolve) {
    const HexMap map = open_hex_map(read_recipe(saved_folder / "hexes.toml"), saved_folder / "hexes/hexes.json");
    EXPECT_EQ(world_id(map), 0x8bdb335dd79ea59e);
    EXPECT_NEAR(map.heights.at({0, -1}), 166.53, 0.005);
    EXPECT_EQ(map.flow({0, -1}).level, 146.11148071289062);
    EXPECT_EQ(river_name(map, {1, 0}), "brook");
}

TEST(SavedFile, Planet) {
    const Planet planet = open_planet(saved_folder / "planet");
    EXPECT_EQ(planet.continents().settings.radius, 5000);
    EXPECT_EQ(planet.continents().elevations.size(), 6 * 16 * 16);
    EXPECT_EQ(planet.continents().features.size(), 2);
    EXPECT_TRUE(verify_folder(saved_folder / "planet").passed());
}

TEST(SavedFile, Materials) {
    const GroundMaterials materials =
        read_materials(saved_folder / "materials", Grid::plain(8, 8, 2)).value_or(GroundMaterials());
    EXPECT_THAT(materials.names, ElementsAre("grass", "rock"));
    ASSERT_EQ(materials.indices.size(), 64);
    EXPECT_THAT(std::vector(materials.indices.end() - 8, materials.indices.end()),
                ElementsAre(ter_hole, 0, 0, 0, 1, 1, 1, 1));
}

} // namespace
} // namespace headwater::test
