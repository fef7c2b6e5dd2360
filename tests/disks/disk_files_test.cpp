// Manifests, the seal on a disk's folder, and disks in bakes.
#include "cli/program.hpp"
#include "headwater/bake.hpp"
#include "headwater/live.hpp"
#include "io/document/field.hpp"
#include "support/rasters.hpp"

namespace headwater::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_head = "format = 1\nid = 'town'\nversion = '1.0'\nworld = 'flat'\n";
constexpr const char* small_grid = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 6\n";

std::string patch_table(const std::string& file, const std::string& keys = "size = 20") {
    return "[[patch]]\nfile = '" + file + "'\nat = [60, 30]\nheights = 'above-ground'\n" + keys + "\n";
}

struct Disks : Program {
    void SetUp() override {
        fs::create_directory(scratch / "town");
        write_valley();
        scratch.write("valley.toml", "disks = ['town']\n" + bytes_of(scratch / "valley.toml"));
    }
    void write_disk(const std::string& tables) { scratch.write("town/disk.toml", manifest_head + tables); }
    [[nodiscard]] Recipe recipe() const { return read_recipe(scratch / "valley.toml"); }
    [[nodiscard]] Disk disk() const { return read_disks(recipe()).at(0); }
    [[nodiscard]] const Heightmap& patch_heights() {
        kept = disk();
        return std::get<LandscapePatch>(kept.features.at(0).shape).surface->heights;
    }
    void expect_refused(const std::string& tables, std::initializer_list<std::string_view> parts) {
        write_disk(tables);
        expect_refusal([&] { return disk(); }, parts);
    }

    Disk kept;
};

TEST_F(Disks, ReadAManifestAsUsersSaveIt) {
    scratch.write("town/mesa.asc", small_grid);
    scratch.write("town/line.csv", "x;y\r\n1;2\r\n30;40\r\n");
    scratch.write("town/Disk.TOML",
                  "\xEF\xBB\xBF"
                  "Format = 1\r\nID = 'Town'\r\nversion = '2'\r\nWorld = 'FLAT'\r\nattribution = '''A\r\nB'''\r\n"
                  "[[Patch]]\r\nFile = 'mesa.asc'\r\nat = [1, 2]\r\nHeights = 'Absolute'\r\n"
                  "[[HILL]]\r\nat = [3, 4]\r\nradius = [50, 20]\r\nsummit = 70\r\n"
                  "[River]\r\nsketch = 'line.csv'\r\nwidth = 5\r\n"
                  "[[place]]\r\nname = 'inn'\r\nradius = 4\r\n[place.Requires]\r\nHeight = [1, 2]\r\ndry_at = 3\r\n"
                  "water = [{ River = 'brook', MAX = 9 }, { sea = true, min = 5 }]\r\n");
    const Disk read = disk();
    EXPECT_EQ(read.id, "town");
    EXPECT_EQ(read.attribution, "A\nB");
    EXPECT_EQ(std::get<LandscapePatch>(read.features.at(0).shape).size, (Vec2{20, 10}));
    EXPECT_EQ(std::get<Hill>(read.features.at(1).shape).radii, (Vec2{50, 20}));
    EXPECT_EQ(read.rivers.at(0).sketch.points, (std::vector<Vec2>{{1, 2}, {30, 40}}));
    using Of = Requirement::Of;
    EXPECT_EQ(read.places.at(0).requirements, (std::vector<Requirement>{{Of::height, "", {1, 2}},
                                                                        {Of::river, "brook", {.high = 9}},
                                                                        {Of::sea, "", {.low = 5}},
                                                                        {Of::flood, "", {.low = 3}}}));
    EXPECT_EQ(read.files.size(), 3U);
}

TEST_F(Disks, RefuseAFaultyManifestWithItsLineAndTheRemedy) {
    expect_refusal([&] { return disk(); }, {"has no disk.toml"});
    scratch.write("town/disk.toml", "format = 2\nvolcano = 1\n");
    expect_refusal([&] { return disk(); }, {"disk.toml:1", "format 2", "Update Headwater"});
    const std::string inn = "[[place]]\nname = 'inn'\nradius = 1\n";
    expect_refused("license = 'MIT'", {"disk.toml:5", "Did you mean 'licence'"});
    expect_refused(inn + "dry_at = 1", {"disk.toml:8", "[place.requires]"});
    expect_refused(inn + "requires.slope = 5", {"{ max = 8 }"});
    expect_refused(inn + "requires.water = { min = 5, max = 1 }", {"min is above max"});
    expect_refused(inn + "search = 5", {"`around`"});
    expect_refused(inn + "requires.near = { place = 'inn', max = 9 }", {"no place before it"});
    expect_refused(inn + inn, {"disk.toml:8", "disk 'town' has that name"});
    expect_refused("[[river]]\nname = 'brook'\nsketch = [[0, 0], [9, 9]]", {"the recipe has that name"});
    expect_refused("[[hill]]\nat = [0, 0]\nradius = 9", {"one of two keys"});
    expect_refused(R"(name = "a\u001b[2J")", {"control character"});
    std::string crowd;
    for (int i = 0; i < 201; ++i) {
        crowd += inn;
    }
    expect_refused(crowd, {"over the limit of 200"});
    scratch.write("town/vast.asc",
                  "ncols 9000\nnrows 9000\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + std::string(200'000, '1'));
    expect_refused(patch_table("vast.asc"), {"9000 x 9000 samples", "over the limit"});
    write_disk("");
    Recipe twice = recipe();
    twice.disks.push_back(twice.disks[0]);
    expect_refusal([&] { return read_disks(twice); }, {"both have the id 'town'"});
}

TEST_F(Disks, AreForOneKindOfWorld) {
    Recipe planet = recipe();
    planet.planet.emplace();
    write_disk("");
    expect_refusal([&] { return read_disks(planet); }, {"disk 'town' is for a flat world", "makes a planet"});
    const std::string head = "format = 1\nid = 'town'\nversion = '1'\nworld = 'planet'\n[[river]]\n";
    scratch.write("town/line.geojson", R"({"type": "LineString", "coordinates": [[120, 10], [121, 11]]})");
    scratch.write("town/disk.toml", head + "sketch = 'line.geojson'");
    expect_refusal([&] { return disk(); }, {"disk 'town' is for a planet"});
    EXPECT_EQ(read_disks(planet).at(0).rivers.at(0).sketch.points.at(0), (Vec2{10, 120}));
    scratch.write("town/disk.toml", head + "sketch = [[120, 10], [121, 11]]");
    expect_refusal([&] { return read_disks(planet); }, {"disk.toml:5", "[latitude, longitude]"});
}

TEST_F(Disks, ReadPatchesInTheUsualFormatsWithTheirSideFiles) {
    for (const auto& [file, driver] : {std::pair{"a.tif", "GTiff"}, {"b.bil", "EHdr"}, {"c.raw", "ENVI"}}) {
        Raster{.transform = {{500, 5, 0, 900, 0, -5}}}.save(scratch / "town" / file, driver);
        write_disk(patch_table(file, ""));
        EXPECT_EQ(patch_heights().at(3, 2), 23) << file;
        EXPECT_EQ(std::get<LandscapePatch>(kept.features[0].shape).size, (Vec2{15, 10})) << file;
    }
    Raster{.type = GDT_Byte}.save(scratch / "town/d.png", "PNG");
    expect_refused(patch_table("d.png", ""), {"Add size"});
    write_disk(patch_table("d.png", "size = 20\nheight_range = [0, 510]"));
    EXPECT_EQ(patch_heights().at(3, 2), 46);
}

TEST_F(Disks, RefusePathsAndLinksThatLeaveTheFolder) {
    const std::string outside = scratch.write("outside.asc", small_grid).string();
    for (const std::string& path : std::vector<std::string>{outside, "../outside.asc", "a/../../outside.asc",
                                                            "/vsigzip/" + outside, "C:/a.asc", "NETCDF:a.nc:z"}) {
        expect_refused(patch_table(path), {"disk.toml:6", "nothing outside its folder"});
        expect_refused("[[river]]\nsketch = '" + path + "'", {"disk.toml:6", "nothing outside its folder"});
    }
    expect_refused(patch_table("..\\outside.asc"), {"backslash"});
    fs::create_symlink(outside, scratch / "town/link.asc");
    fs::create_directory_symlink(scratch.path(), scratch / "town/up");
    scratch.write("town/mesa.asc", small_grid);
    fs::create_symlink(scratch / "town/mesa.asc", scratch / "back.asc");
    for (const char* path : {"link.asc", "up/outside.asc", "up/back.asc", "missing.asc", "."}) {
        expect_refused(patch_table(path), {"not a file in the disk's folder"});
    }
    fs::create_symlink("mesa.asc", scratch / "town/inner.asc");
    write_disk(patch_table("inner.asc"));
    EXPECT_EQ(patch_heights().at(0, 0), 1);
    fs::create_symlink(outside, scratch / "town/MESA.prj");
    expect_refused(patch_table("mesa.asc"), {"side file 'MESA.prj'"});
    fs::rename(scratch / "town/disk.toml", scratch / "elsewhere.toml");
    fs::create_symlink(scratch / "elsewhere.toml", scratch / "town/disk.toml");
    expect_refusal([&] { return disk(); }, {"disk.toml: is not a file in the disk's folder"});
}

TEST_F(Disks, FollowNoFileThatAnotherNames) {
    const std::string zeros =
        Raster{.type = GDT_Byte, .value = [](int, int, int) { return 0; }}.save(scratch / "zeros.tif").string();
    const std::string vrt =
        R"(<VRTDataset rasterXSize="4" rasterYSize="3"><Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2)"
        R"(</MDI></Metadata><VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>)" +
        zeros + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>";
    for (const std::string name : {"a.vrt", "a.tif"}) {
        scratch.write("town/" + name, vrt);
        expect_refused(patch_table(name), {"not in a format that a disk may use"});
    }
    // As a terrain, this file takes its mask from outside. As a patch it has none.
    const fs::path masked = Raster{}.save(scratch / "town/masked.tif");
    scratch.write("town/masked.tif.msk", vrt);
    expect_refusal([&] { return open_terrain({.file = masked})->read({0, 0, 4, 3}, {}); }, {"no valid cell"});
    write_disk(patch_table("masked.tif"));
    EXPECT_EQ(patch_heights().at(3, 2), 23);

    scratch.write("town/masked.tif.aux.xml", R"(<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">)" +
                                                 zeros + "</MDI></Metadata></PAMDataset>");
    expect_refused(patch_table("masked.tif"), {"names another file as its overviews"});
    scratch.write("line.csv", "WKT\n\"LINESTRING (0 0, 9 9)\"\n");
    scratch.write("town/line.vrt", R"(<OGRVRTDataSource><OGRVRTLayer name="line"><SrcDataSource relativeToVRT="1">)"
                                   "../line.csv</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>");
    expect_refused("[[river]]\nsketch = 'line.vrt'", {"not in a format that a disk may use"});
}

constexpr const char* hamlet_tables = R"(attribution = '"A" <b>'
[[hill]]
at = [100, 105]
radius = 20
height = 5
[[river]]
name = 'rill'
sketch = [[40, 125], [45, 64]]
width = 3
[[place]]
name = '</script>"inn"'
radius = 4
around = [90, 60]
requires = { water = { river = 'brook', max = 50 }, dry_at = 1 }
)";

TEST_F(Disks, GiveTheSamePlacesForEveryGoal) {
    write_disk(hamlet_tables);
    const Outcome baked = run("bake valley.toml --out all");
    ASSERT_THAT(baked, exits(0, "of disk 'town' stands at"));
    const Solution solution = open_world(scratch / "all").solution;
    EXPECT_EQ(solution.rivers.size(), 2U);
    ASSERT_EQ(solution.places.named.size(), 1U);
    EXPECT_EQ(solution.places.named[0].disk, "town");
    EXPECT_THAT(bytes_of(scratch / "all/report.html"), testing::Not(testing::HasSubstr("</script>\"inn")));
    const Document places = read_json(scratch / "all/places.geojson", 1);
    const Field place = Field(places).at("features").items().at(0).at("properties");
    EXPECT_EQ(place.at("name").text(), "</script>\"inn\"");
    EXPECT_EQ(place.at("attribution").text(), "\"A\" <b>");

    for (const std::string command : {"solve valley.toml", "bake valley.toml --only height --rivers all/rivers.json"}) {
        ASSERT_THAT(run(command + " --out other"), exits(0));
        EXPECT_EQ(bytes_of(scratch / "other/places.geojson"), bytes_of(scratch / "all/places.geojson"));
        EXPECT_EQ(bytes_of(scratch / "other/rivers.json"), bytes_of(scratch / "all/rivers.json"));
    }
    EXPECT_EQ(run("bake valley.toml --out none --dry-run").err, baked.err);
}

TEST_F(Disks, WriteNothingForAPlaceWithNoSiteAndReplaceNoneOfTheirFiles) {
    write_disk("[[place]]\nname = 'inn'\nradius = 4\nrequires.height = { min = 500 }");
    EXPECT_THAT(run("bake valley.toml --out out"), exits(2, "The nearest miss is at [4, "));
    EXPECT_FALSE(fs::exists(scratch / "out"));
    const fs::path patch = Raster{}.save(scratch / "town/height.tif");
    const std::string bytes = bytes_of(patch);
    write_disk(patch_table("height.tif"));
    EXPECT_THAT(run("bake valley.toml --only ground --out town"), exits(2, "is an input"));
    EXPECT_EQ(bytes_of(patch), bytes);
}

TEST_F(Disks, TakePointsInTheTerrainsOwnSystem) {
    Raster{.columns = 101,
           .rows = 101,
           .value = [](int, int, int) { return 10; },
           .transform = {{6'000'000 - 5, 10, 0, 2'001'000 + 5, 0, -10}},
           .crs = "EPSG:2229"}
        .save(scratch / "feet.tif");
    scratch.write("valley.toml", "disks = 'town'\n[terrain]\nfile = 'feet.tif'\nheight_unit = 'm'");
    write_disk("[[hill]]\nat = [6000500, 2000500]\nradius = 90\nheight = 30\n"
               "[[place]]\nname = 'top'\nradius = 0\naround = [6000500, 2000500]");
    LiveBake live;
    live.update(recipe());
    live.read([](const LiveState& state) {
        EXPECT_NEAR(state.places.at(0).at.x, 6'000'500 * 1200.0 / 3937, 0.01);
        EXPECT_NEAR(state.places.at(0).at.z, 40, 1e-3);
        EXPECT_THAT(state.notices.back(), testing::EndsWith("[6000500, 2000500]"));
    });
}

TEST_F(Disks, AreFollowedByALiveBake) {
    write_disk(hamlet_tables);
    LiveBake live;
    live.update(recipe());
    const auto expect_as_baked = [&](const Recipe& edited) {
        static_cast<void>(bake(edited, {.out = scratch / "out", .goal = Goal::height}));
        const World baked = open_world(scratch / "out");
        live.read([&](const LiveState& state) {
            EXPECT_EQ(hash_of(state.world.ground), hash_of(baked.ground));
            EXPECT_EQ(state.world.solution.places, baked.solution.places);
            EXPECT_EQ(state.places.size(), 1U);
            EXPECT_EQ(state.forced.size(), 1U);
            EXPECT_EQ(state.sketches.size(), 1U);
            EXPECT_THAT(state.files, testing::Contains(scratch / "town/disk.toml"));
        });
    };
    Recipe edited = recipe();
    edited.solve.places.named = {{"</script>\"inn\"", {}}};
    expect_refusal([&] { live.update(edited); }, {"the recipe has that name"});
    edited = recipe();
    edited.rivers[0].sketch.name = "beck";
    expect_refusal([&] { live.update(edited); }, {"the river 'brook'"});
    edited = recipe();
    edited.rivers[0].sketch.width = {7, 7};
    EXPECT_FALSE(live.update(edited).all_ground);
    expect_as_baked(edited);
    std::string taller = hamlet_tables;
    write_disk(taller.replace(taller.find("height = 5"), 10, "height = 7.5"));
    EXPECT_TRUE(live.update(edited).all_ground);
    expect_as_baked(edited);
}

TEST(DiskExample, PutsItsVillageOnTheBankOfAValleyThatItShapes) {
    LiveBake live;
    live.update(read_recipe(fs::path(HEADWATER_SOURCE) / "examples/village.toml"));
    live.read([](const LiveState& state) {
        const River& river = state.world.solution.rivers.at(0);
        EXPECT_EQ(river.name, "Wend");
        double deepest_cut = 0;
        double to_village = 1e9;
        for (const Station& station : river.stations) {
            deepest_cut = std::fmax(deepest_cut, state.world.old_height(station.at) - station.surface);
            to_village = std::min(to_village, distance(station.at, state.places.at(0).at.plan()));
        }
        EXPECT_LT(deepest_cut, 5);
        EXPECT_LT(to_village, 220);
    });
}

} // namespace
} // namespace headwater::test
