#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "cli/program.hpp"
#include "core/angles.hpp"
#include "headwater/bake.hpp"
#include "headwater/identity.hpp"
#include "headwater/patch.hpp"
#include "headwater/planet_folder.hpp"
#include "io/document/field.hpp"
#include "io/planet/files.hpp"
#include "support/rasters.hpp"

namespace headwater {
namespace {

using namespace testing;
using test::bytes_of;
using test::expect_refusal;

constexpr std::string_view small_planet = "seed = 4\n[planet]\nradius = 300000\nface_size = 32\ndrainage_size = 32\n";
constexpr std::string_view raster_planet = "seed = 4\n[planet]\nface_size = 32\ndrainage_size = 48\n";

/// One round continent, highest at 20° N 170° E, so that its rivers cross the antimeridian.
double one_continent(LatLon point) { return 4000 * (dot(direction_of(point), direction_of(LatLon{20, 170})) - 0.5); }

test::Raster globe_raster(std::array<double, 6> transform, int columns = 180, int rows = 90) {
    const auto value = [transform](int column, int row, int) {
        return one_continent({transform[3] + (row + 0.5) * transform[5], transform[0] + (column + 0.5) * transform[1]});
    };
    return {.columns = columns, .rows = rows, .value = value, .transform = transform, .crs = "EPSG:4326"};
}

struct PlanetBake : test::Program {
    [[nodiscard]] Recipe recipe(std::string_view text, std::string_view more = "") {
        return read_recipe(scratch.write("planet.toml", fmt::format("{}{}", text, more)));
    }
    Report bake_into(const std::string& folder, std::string_view text, std::string_view more = "", int threads = 0) {
        return bake(recipe(text, more), {.out = scratch / folder, .goal = Goal::height, .threads = threads});
    }
    void replace_in(const std::string& file, std::string_view old_text, std::string_view new_text) {
        std::string bytes = bytes_of(scratch / file);
        scratch.write(file, bytes.replace(bytes.find(old_text), old_text.size(), new_text));
    }
    [[nodiscard]] std::vector<std::string> failed_checks(const std::string& folder) const {
        std::vector<std::string> names;
        for (const Check& check : verify_folder(scratch / folder).checks) {
            if (!check.faults.empty()) {
                names.push_back(check.name);
            }
        }
        return names;
    }
};

TEST_F(PlanetBake, WritesTheHeightFunctionAsBigEndianFacesSideBySide) {
    const Report report = bake_into("out", small_planet);
    EXPECT_TRUE(report.passed());
    const std::string header = fmt::format("P5\n# headwater world {}\n192 32\n65535\n", id_text(report.world));
    const std::string pgm = bytes_of(scratch / "out/strip.pgm");
    ASSERT_THAT(pgm, AllOf(StartsWith(header), SizeIs(header.size() + 192 * 32 * 2)));
    const Planet planet = make_planet(recipe(small_planet));
    const auto png = open_terrain({.file = scratch / "out/strip.png", .cell_size = 1, .height_range = {{0, 65'535}}});
    const Heightmap png_values = png->read(png->grid().whole(), {});
    for (int i = 0; i < 192 * 32; i += 7) {
        const auto byte = [&](int part) { return static_cast<unsigned char>(pgm[header.size() + 2 * i + part]); };
        const int value = 256 * byte(0) + byte(1);
        const int row = i / 192;
        const Vec3 at = direction_of(FacePoint{i % 192 / 32, {2 * (i % 32 + 0.5) / 32 - 1, 1 - 2 * (row + 0.5) / 32}});
        ASSERT_NEAR(0.25 * value - 8000, planet.at(lat_lon_of(at)).height, 0.25);
        ASSERT_EQ(png_values.at(i % 192, row), value);
    }
}

TEST_F(PlanetBake, GivesTheSameBytesOnAnyNumberOfThreads) {
    bake_into("one", small_planet, "", 1);
    bake_into("many", small_planet, "", 4);
    EXPECT_TRUE(test::contents_of(scratch / "one") == test::contents_of(scratch / "many"));
}

TEST_F(PlanetBake, RefusesAFileOfAnotherWorldByName) {
    const std::string ours = id_text(bake_into("ours", small_planet).world);
    const std::string theirs = id_text(bake_into("theirs", small_planet, "relief = 11").world);
    for (const std::string name : {"planet.json", "continents.bin", "strip.png", "strip.pgm", "rivers.geojson"}) {
        const std::string own = bytes_of(scratch / "ours" / name);
        scratch.write("ours/" + name, bytes_of(scratch / "theirs" / name));
        expect_refusal([&] { return open_planet(scratch / "ours"); },
                       {fmt::format("{}: it belongs to world {}", name, theirs), ours});
        scratch.write("ours/" + name, own);
    }
    EXPECT_EQ(id_text(world_id(open_planet(scratch / "ours"))), ours);
    replace_in("ours/planet.json", "300000", "300001");
    expect_refusal([&] { return open_planet(scratch / "ours"); }, {"planet.json", "edited"});
    scratch.write("theirs/continents.bin", bytes_of(scratch / "theirs/continents.bin").substr(0, 5000));
    expect_refusal([&] { return open_planet(scratch / "theirs"); }, {"continents.bin", "damaged"});
}

TEST_F(PlanetBake, ChecksFailOnEditedFiles) {
    bake_into("out", small_planet);
    const std::string pgm = bytes_of(scratch / "out/strip.pgm");
    std::string edited = pgm;
    edited[edited.size() - 1] ^= 4;
    scratch.write("out/strip.pgm", edited);
    EXPECT_THAT(failed_checks("out"), ElementsAre("strip"));
    scratch.write("out/strip.pgm", pgm);

    const PlanetStation source = open_planet(scratch / "out").rivers().at(0).stations.at(0);
    replace_in("out/rivers.geojson", fmt::format(",{:.3f}]", source.surface), ",0.0]");
    EXPECT_THAT(failed_checks("out"), ElementsAre("downhill", "channels"));
}

TEST_F(PlanetBake, RefusesRecipesThatMakeNoSense) {
    const auto refuses = [&](std::string_view text, std::initializer_list<std::string_view> parts) {
        expect_refusal([&] { return recipe(text); }, parts);
    };
    scratch.write("earth.tif", "x");
    refuses("[planet]\nbits = 8", {"planet.toml:1", "64.2 m", "flatten", "bits = 16"});
    refuses("[planet]\nrelief = 0.5", {"flatten", "8191 m"});
    refuses("[planet]\nface_size = 100000", {"face_size", "16 to 4096"});
    refuses("[planet]\nradius = 5000\ndrainage_size = 512", {"drainage_size", "226 or less"});
    refuses("[planet]\nmin_catchment = 1", {"min_catchment", "drainage_size"});
    refuses("[planet]\nfile = 'earth.tif'", {"needs a seed"});
    refuses("seed = 1\n[planet]\nfile = 'earth.tif'\nocean = 0.5", {"planet.ocean", "has a file"});
    refuses("[planet]\n[terrain]", {"terrain", "nothing on a planet"});
    refuses("[planet]\n[[river]]\nsketch = [[0, 0], [1, 1]]", {"river", "disk"});
    refuses("[patch]\nat = [0, 0]", {"[planet]"});
    refuses("[planet]\n[patch]\nat = [120, 0]", {"latitude comes first"});
    EXPECT_TRUE(bake_into("eight", small_planet, "bits = 8\nmountains = 300\nheight_range = [-300, 330]").passed());
    expect_refusal([&] { return bake_into("high", small_planet, "height_range = [-2000, 500]"); },
                   {"Set height_range"});
    EXPECT_FALSE(exists(scratch / "high"));
}

TEST_F(PlanetBake, ReadsARasterHoweverItIsLaidOut) {
    globe_raster({-180, 2, 0, 90, 0, -2}).save(scratch / "plain.tif");
    globe_raster({0, 2, 0, 90, 0, -2}).save(scratch / "from-zero.tif");
    globe_raster({-180, 2, 0, -90, 0, 2}).save(scratch / "south-up.tif");
    globe_raster({-181, 2, 0, 91, 0, -2}, 181, 91).save(scratch / "on-the-lines.tif");
    test::Raster metres = globe_raster({-180, 2, 0, 90, 0, -2});
    const double degree = 6'378'137 * std::numbers::pi / 180;
    metres.transform = {{-180 * degree, 2 * degree, 0, 90 * degree, 0, -2 * degree}};
    metres.crs = "EPSG:4087";
    metres.save(scratch / "metres.tif");
    const auto shade = [&](int column, int row, int) { return (metres.value(column, row, 1) + 6000) / 8000 * 65'535; };
    test::Raster{.columns = 180, .rows = 90, .type = GDT_UInt16, .value = shade}.save(scratch / "image.png", "PNG");
    for (const char* keys : {"'plain.tif'", "'from-zero.tif'", "'south-up.tif'", "'on-the-lines.tif'", "'metres.tif'",
                             "'image.png'\nfile_range = [-6000, 2000]"}) {
        const Planet planet = make_planet(recipe(raster_planet, fmt::format("min_catchment = 1e9\nfile = {}", keys)));
        for (const LatLon point : {LatLon{90, 0}, {-90, 0}, {0, 180}, {35, -179.5}, {-40, 0.3}, {10, 100}, {60, -70}}) {
            EXPECT_NEAR(planet.continents().elevation_at(direction_of(point)), one_continent(point), 5) << keys;
        }
    }
    expect_refusal([&] { return make_planet(recipe(raster_planet, "file = 'image.png'")); },
                   {"image.png", "file_range"});
}

TEST_F(PlanetBake, RefusesARasterWithGaps) {
    globe_raster({-180, 2, 0, 60, 0, -2}, 180, 60).save(scratch / "band.tif");
    test::Raster holed = globe_raster({-180, 2, 0, 90, 0, -2});
    holed.value = [](int column, int row, int) { return column == 100 && row == 30 ? -9999 : 5; };
    holed.save(scratch / "holed.tif");
    test::Raster{.columns = 64, .rows = 64}.save(scratch / "square.tif");
    const auto planet_from = [&](std::string_view keys) {
        return [this, keys] { return make_planet(recipe(raster_planet, keys)); };
    };
    expect_refusal(planet_from("file = 'band.tif'"), {"band.tif", "latitudes -60 to 60", "not the globe"});
    expect_refusal(planet_from("file = 'holed.tif'"), {"holed.tif", "NoData", "latitude 29.00, longitude 21.00"});
    expect_refusal(planet_from("file = 'square.tif'"), {"square.tif", "twice as wide"});
}

TEST_F(PlanetBake, FillsTrenchesOnlyUnderTheDefaultRange) {
    test::Raster deep = globe_raster({-180, 2, 0, 90, 0, -2});
    deep.value = [](int /*column*/, int row, int) { return row < 45 ? 100 : -9000; };
    deep.save(scratch / "deep.tif");
    const auto lowest = [](const Report& report) { return report.figures.planet.value_or(PlanetFigures()).lowest; };
    const Report filled = bake_into("out", raster_planet, "file = 'deep.tif'");
    EXPECT_NEAR(lowest(filled), -7987, 12);
    EXPECT_THAT(filled.notices, Contains(HasSubstr("height_range = [-9100, 7283.75]")));
    EXPECT_NEAR(lowest(bake_into("out", raster_planet, "file = 'deep.tif'\nheight_range = [-9100, 7283.75]")), -9000,
                12);
}

TEST_F(PlanetBake, SplitsRiversAtTheAntimeridian) {
    globe_raster({-180, 2, 0, 90, 0, -2}).save(scratch / "plain.tif");
    const Report report = bake_into("out", raster_planet, "file = 'plain.tif'");
    EXPECT_TRUE(report.passed());
    EXPECT_NEAR(report.figures.planet.value_or(PlanetFigures()).land / (std::numbers::pi * square(6'371'000)), 1, 0.02);
    const Document document = read_json(scratch / "out/rivers.geojson", 10);
    int split = 0;
    for (const headwater::Field& river : headwater::Field(document).at("features").items()) {
        std::size_t points = 0;
        const auto parts = river.at("geometry").at("coordinates").items();
        for (const headwater::Field& part : parts) {
            const auto longitude = [line = part.items()](std::size_t i) { return line[i].items()[0].number(); };
            for (std::size_t i = 1; i < part.items().size(); ++i) {
                ASSERT_LT(std::abs(longitude(i) - longitude(i - 1)), 30);
            }
            ASSERT_TRUE(points == 0 || std::abs(longitude(0)) == 180);
            points += part.items().size();
        }
        ASSERT_THAT(river.at("properties").at("width_along").items(), SizeIs(points));
        split += parts.size() > 1 ? 1 : 0;
    }
    EXPECT_GT(split, 0);
}

TEST_F(PlanetBake, EachGoalWritesItsOwnFiles) {
    scratch.write("p.toml", small_planet);
    scratch.write("flat.toml", "[terrain]\nsize = 64");
    const auto names_in = [&](const std::string& folder) {
        std::string names;
        for (const auto& [name, bytes] : test::contents_of(scratch / folder)) {
            names += name.starts_with('.') ? "" : name + " ";
        }
        return names;
    };
    EXPECT_THAT(run("bake p.toml --dry-run").out, AllOf(HasSubstr("largest basin"), HasSubstr("nothing was written")));
    EXPECT_THAT(run("bake p.toml --only ground --out ground"), test::exits(0));
    EXPECT_EQ(names_in("ground"), "height.tif ");
    EXPECT_THAT(run("solve p.toml --out solved"), test::exits(0));
    EXPECT_EQ(names_in("solved"), "continents.bin planet.json rivers.geojson ");
    EXPECT_THAT(run("bake p.toml --out all"), test::exits(0));
    EXPECT_EQ(names_in("all"),
              "continents.bin planet.json preview.png report.html report.json rivers.geojson strip.pgm strip.png ");
    EXPECT_THAT(run("verify all").out, HasSubstr("ok      edges"));
    scratch.write("p.toml", fmt::format("{}[patch]\nat = [0, 0]\nsize = 64", small_planet));
    EXPECT_THAT(run("bake p.toml --patch -30,-60 --only ground --out patch"), test::exits(0));
    const Document record = read_json(scratch / "patch/patch.json", 1);
    EXPECT_LT(distance(headwater::Field(record).at("middle").point(), {-30, -60}), 1e-3);
    EXPECT_THAT(run("bake p.toml --patch 100,0 --out bad"), test::exits(2, "latitude first"));
    EXPECT_THAT(run("bake p.toml --rivers p.toml --out bad"), test::exits(2, "--rivers"));
    EXPECT_THAT(run("bake flat.toml --patch 0,0 --out bad"), test::exits(2, "no [planet]"));
}

TEST_F(PlanetBake, APatchOfASavedPlanetHasTheSameBytes) {
    scratch.write("p.toml", small_planet);
    scratch.write("patch.toml", fmt::format("{}[patch]\nat = [0, 0]\nsize = 128", small_planet));
    ASSERT_THAT(run("solve p.toml --out saved"), test::exits(0));
    EXPECT_THAT(run("bake patch.toml --patch 10,20 --out made"), test::exits(0));
    EXPECT_THAT(run("bake patch.toml --patch 10,20 --rivers saved/planet.json --out opened"), test::exits(0));
    EXPECT_TRUE(test::contents_of(scratch / "made") == test::contents_of(scratch / "opened"));
    EXPECT_THAT(run("bake patch.toml --rivers saved/planet.json --out saved"), test::exits(2, "folder of its own"));
    EXPECT_THAT(run("bake patch.toml --rivers saved/rivers.geojson --out bad"), test::exits(2, "Give the planet.json"));
    EXPECT_THAT(run("bake p.toml --window 0,0,8,8 --out bad"), test::exits(2, "--patch"));
}

TEST_F(PlanetBake, RefusesASavedPlanetThatIsNotTheRecipes) {
    test::Raster raster = globe_raster({-180, 2, 0, 90, 0, -2});
    raster.save(scratch / "plain.tif");
    create_directories(scratch / "disk");
    scratch.write("disk/disk.toml", "format = 1\nid = 'test'\nversion = '1'\nworld = 'planet'\n"
                                    "[[hill]]\nname = 'knoll'\nat = [21, 170]\nradius = 400\nsummit = 2300");
    const std::string text =
        fmt::format("disks = ['disk']\n{}min_catchment = 1e9\nfile = 'plain.tif'\n", raster_planet);
    const Report solved = bake(recipe(text), {.out = scratch / "out", .goal = Goal::solution});
    const auto open = [&] { return saved_planet(read_recipe(scratch / "planet.toml"), scratch / "out/planet.json"); };
    for (const auto& [file, old_text, new_text] : {std::array{"planet.toml", "seed = 4", "seed = 5"},
                                                   {"planet.toml", "1e9", "1e8"},
                                                   {"disk/disk.toml", "2300", "2400"}}) {
        replace_in(file, old_text, new_text);
        expect_refusal(open, {"planet.json", "solve again"});
        replace_in(file, new_text, old_text);
    }
    EXPECT_EQ(world_id(open()), solved.world);
    raster.value = [](int column, int /*row*/, int) { return column; };
    raster.save(scratch / "plain.tif");
    expect_refusal(open, {"planet.json", "solve again"});
}

/// On the one continent at a radius of 100 km, where a degree is 1,745 m.
struct PlanetDisks : PlanetBake {
    static constexpr double radius = 100'000;

    [[nodiscard]] Recipe with_disk(std::string_view tables) {
        globe_raster({-180, 2, 0, 90, 0, -2}).save(scratch / "plain.tif");
        create_directories(scratch / "disk");
        scratch.write("disk/disk.toml",
                      fmt::format("format = 1\nid = 'test'\nversion = '1'\nworld = 'planet'\n{}", tables));
        return recipe("seed = 4\ndisks = ['disk']\n[planet]\nfile = 'plain.tif'\nradius = 100000\nface_size = 32\n"
                      "drainage_size = 48\nmin_catchment = 400");
    }
    [[nodiscard]] static const PlanetRiver& named(const Planet& planet, const std::string& name) {
        return planet.rivers().at(std::ranges::find(planet.rivers(), name, &PlanetRiver::name) -
                                  planet.rivers().begin());
    }
    [[nodiscard]] static std::string text_of(Vec3 direction) {
        return fmt::format("[{}, {}]", lat_lon_of(direction).latitude, lat_lon_of(direction).longitude);
    }
};

TEST_F(PlanetDisks, ForceAHillAPatchAndARiverAndPutAVillageOnItsBank) {
    create_directories(scratch / "disk");
    test::Raster{.value = [](int, int, int) { return 40; }}.save(scratch / "disk/shelf.tif");
    const Recipe recipe =
        with_disk("[[hill]]\nname = 'knoll'\nat = [21, 170]\nradius = 400\nsummit = 2300\n"
                  "[[patch]]\nname = 'shelf'\nfile = 'shelf.tif'\nat = [-50, 0]\nsize = 900\nheights = "
                  "'absolute'\nfeather = 100\n"
                  "[[river]]\nname = 'brook'\nwidth = [10, 14]\nsketch = [[20, 174], [20, 172], [20, 170.5]]\n"
                  "[[place]]\nname = 'village'\nradius = 15\naround = [20.05, 172]\nsearch = 200\n"
                  "requires = {water = {river = 'brook', max = 100}}\n"
                  "[[place]]\nname = 'mill'\nradius = 5\nrequires = {near = {place = 'village', min = 60, max = 90}}");
    EXPECT_TRUE(bake(recipe, {.out = scratch / "out", .goal = Goal::height}).passed());
    remove_all(scratch / "disk");
    const Planet planet = open_planet(scratch / "out");
    EXPECT_NEAR(planet.at({21, 170}).height, 2300, 0.01);
    EXPECT_NEAR(planet.at({-50, 0}).height, 40, 0.01);
    EXPECT_LT(planet.at({-50, 0.5}).height, -1000);
    EXPECT_LT(angle_between(named(planet, "brook").stations.front().at, direction_of(LatLon{20, 170.5})) * radius, 10);

    ASSERT_THAT(planet.continents().places, SizeIs(2));
    const Vec3 village = planet.continents().places[0].at;
    EXPECT_NEAR(angle_between(village, planet.continents().places[1].at) * radius, 70, 20);
    EXPECT_THAT(bytes_of(scratch / "out/places.geojson"), HasSubstr(R"("coordinates": [17)"));
    const World patch = patch_world(planet, {.at = lat_lon_of(village), .size = {400, 400}});
    EXPECT_THAT(patch.solution.places.named, Contains(testing::Field(&NamedPlace::name, "village")));
    ASSERT_THAT(patch.solution.rivers, Contains(testing::Field(&River::name, "brook")));
    EXPECT_NEAR(patch.solution.rivers[0].stations[0].width, 13, 5);
    EXPECT_FALSE(planet.at(lat_lon_of(village)).level);
}

TEST_F(PlanetDisks, ARiverJoinsOneThatItEndsByAndTakesInOneThatItCrosses) {
    const Planet natural = make_planet(with_disk(""));
    const PlanetRiver& trunk = natural.rivers().at(0);
    const PlanetStation& middle = trunk.stations[trunk.stations.size() / 2];
    const Vec3 aside = unit(cross(middle.at, trunk.stations[trunk.stations.size() / 2 + 1].at)) * (1500 / radius);
    const auto planet_with = [&](Vec3 end) {
        return make_planet(with_disk(fmt::format("[[river]]\nname = 'cut'\nkeep_direction = true\nsketch = [{}, {}]",
                                                 text_of(unit(middle.at + aside)), text_of(unit(end)))));
    };
    const Planet joined = planet_with(middle.at);
    EXPECT_EQ(named(joined, "cut").mouth, (Mouth{Mouth::Into::river, trunk.name}));
    EXPECT_LT(angle_between(named(joined, "cut").stations.back().at, middle.at) * radius, 400);

    const Planet crossed = planet_with(middle.at - aside * 1.5);
    EXPECT_THAT(crossed.rivers(), Contains(testing::Field(&PlanetRiver::mouth, Mouth{Mouth::Into::river, "cut"})));
    EXPECT_GT(named(crossed, "cut").stations.back().catchment, 0.8 * middle.catchment);
}

TEST_F(PlanetDisks, SayWhatCannotBeDone) {
    const auto refuses = [&](std::string_view tables, std::initializer_list<std::string_view> parts) {
        expect_refusal([&] { return make_planet(with_disk(tables)); }, parts);
    };
    refuses("[[place]]\nname = 'town'\nradius = 9", {"disk.toml:5", "'town'", "around"});
    refuses("[[place]]\nname = 'town'\nradius = 9\naround = [20, 170]\nsearch = 50\nrequires = {height = {max = 100}}",
            {"'town'", "height", "[20.0"});
    refuses("[[river]]\nname = 'r'\nmeander = 2\nsketch = [[20, 170], [20, 172]]", {"'meander' means nothing"});
    refuses("[[river]]\nname = 'r'\nsketch = [[-20, 0], [-20, 2]]", {"source is in the sea"});
    refuses(
        "[[river]]\nname = 'r'\nwidth = 20\nsketch = [[20, 170], [20, 171], [20.3, 171], [20.3, 170.6], [19, 170.6]]",
        {"crosses or touches itself at [20.00"});
    refuses("[[hill]]\nname = 'h'\nat = [20, 170]\nradius = 100\nsummit = 5", {"under the ground"});
}

} // namespace
} // namespace headwater
