#include "headwater/identity.hpp"

#include <set>

#include "cli/program.hpp"
#include "headwater/bake.hpp"
#include "io/geotiff.hpp"
#include "io/solution_file.hpp"
#include "io/stamps.hpp"

namespace headwater::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Solution furnished_solution() {
    const Ring ring{{0, 0}, {9, 0}, {0, 9}};
    return {.seed = 7,
            .ground_hash = 99,
            .rivers = {{.name = "brook", .stations = {{{0, 0}, 5, 4, 1, 1, 2, 20}, {{5, 0}, 4, 4, 1, 1, 2, 20}}}},
            .lakes = {{.name = "tarn", .level = 3, .outline = ring}},
            .places = {.areas = {{"yard", {{ring, {}}}}},
                       .roads = {{.name = "lane", .points = ring}, {.name = "new", .points = ring, .planned = true}},
                       .named = {{"mill", {1, 2}, "village"}}},
            .crossings = {{.road = "lane", .water = "brook"}},
            .gradings = {{"new", {{0, 0, 1}, {5, 0, 1}}, 7, 2, ring}}};
}

TEST(WorldId, ChangesWithAllThatShapesTheHeights) {
    const std::vector<void (*)(Solution&)> edits{
        [](Solution& /*same*/) {},
        [](Solution& s) { ++s.seed; },
        [](Solution& s) { ++s.ground_hash; },
        [](Solution& s) { s.origin.y = 1; },
        [](Solution& s) { s.sea_level = 0; },
        [](Solution& s) { s.rivers[0].stations[1].depth += 1e-9; },
        [](Solution& s) { s.rivers[0].stations[1].kind = Kind::broad; },
        [](Solution& s) { s.rivers[0].carve.berm = 0; },
        [](Solution& s) { s.rivers[0].carve.style = BankStyle::embanked; },
        [](Solution& s) { s.lakes[0].level = 2; },
        [](Solution& s) { s.places.areas[0].parts[0].outline[0].x = 1; },
        [](Solution& s) { s.places.roads[0].width = 3; },
        [](Solution& s) { s.crossings[0].abutments[1].x = 4; },
        [](Solution& s) { s.gradings[0].profile[0].z = 2; },
    };
    std::set<std::uint64_t> ids;
    for (const auto edit : edits) {
        Solution solution = furnished_solution();
        edit(solution);
        EXPECT_TRUE(ids.insert(world_id(solution)).second) << "edit " << ids.size();
    }
}

TEST(WorldId, IgnoresTheRestAndSurvivesItsFile) {
    Solution solution = furnished_solution();
    solution.world = world_id(solution);
    Scratch scratch;
    EXPECT_EQ(read_solution(scratch.write("rivers.json", solution_json(solution))), solution);
    solution.lakes[0].name = "mere";
    solution.rivers[0].sketch = {{1, 1}, {2, 2}};
    solution.rivers[0].stations[0].at.x = -0.0;
    solution.places.named.clear();
    solution.places.roads[1].clearance = 9;
    EXPECT_EQ(world_id(solution), solution.world);
    EXPECT_EQ(id_from_text(id_text(0xAB)), 0xAB);
    EXPECT_EQ(id_from_text("00000000000000g0"), std::nullopt);
}

struct Identity : Program {
    /// Returns the id that it prints.
    std::string bake_as(const std::string& folder, const std::string& keys = "", const std::string& options = "") {
        write_valley("name = 'brook'\n" + keys);
        const Outcome outcome = run("bake valley.toml --out " + folder + options);
        EXPECT_THAT(outcome, exits(0));
        return outcome.out.substr(outcome.out.find("\nworld ") + 7, 16);
    }
    void deepen(const std::string& file, double metres) {
        Solution solution = read_solution(scratch / file);
        for (Station& station : solution.rivers.at(0).stations) {
            station.depth += metres;
        }
        scratch.write(file, solution_json(solution));
    }
};

TEST_F(Identity, IsInEveryOutputWhateverTheThreadsMeshAndPlaces) {
    const std::string id = bake_as("a");
    ASSERT_TRUE(id_from_text(id));
    ASSERT_THAT(run("flood a --rise 1 --out f --pixels 16"), exits(0));
    for (const char* file : {"a/rivers.json", "a/height.tif", "a/before.tif", "a/water_level.tif", "a/ground.json",
                             "a/site.json", "a/water.json", "a/water.glb", "a/report.json", "a/corridors.geojson",
                             "f/depth.tif", "f/first_flood.tif", "f/flood.json", "f/flood.glb", "f/flood.geojson"}) {
        EXPECT_EQ(id_text(stamp_in(scratch / file)), id) << file;
    }
    for (const char* file : {"a/report.html", "a/flow.png.aux.xml"}) {
        EXPECT_NE(bytes_of(scratch / file).find(id), std::string::npos) << file;
    }
    EXPECT_EQ(bake_as("b", "[water]\nlods = 1\n[[place]]\nname = 'mill'\nat = [9, 9]", " --threads 1 --only height"),
              id);
    EXPECT_EQ(bake_as("c", "", " --dry-run"), id);
}

TEST_F(Identity, RefusesAnotherWorldsFileByName) {
    const std::string ours = bake_as("a", "", " --only height");
    const std::string theirs = bake_as("b", "depth = 2");
    scratch.write("road.csv", "x,y\n5,5\n9,9\n");
    const auto expect_refused = [&](const std::string& file, const std::string& command) {
        const Outcome outcome = run(command, "rm -rf m && cp -r a m && cp b/" + file + " m");
        EXPECT_THAT(outcome, exits(2, "m/" + file + ": it belongs to world " + theirs));
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(ours), HasSubstr("bake again")));
    };
    expect_refused("rivers.json", "verify m");
    expect_refused("height.tif", "flood m --rise 1 --out f");
    expect_refused("before.tif", "check m road.csv");
    expect_refused("water.glb", "view m --no-browser");
    expect_refused("ground.json", "diff a m");

    write_heights("valley.r32", [](int x, int y) { return 51 - 0.01 * x + 0.05 * std::abs(y - 64); });
    const Outcome moved = run("bake valley.toml --out o --rivers a/rivers.json");
    EXPECT_THAT(moved, exits(2, "a/rivers.json: it belongs to world " + ours));
    EXPECT_THAT(moved.err, AllOf(HasSubstr("would make world "), HasSubstr("solve again")));
}

TEST_F(Identity, AnEditedSolutionMakesANewWorldAlsoWhereItLies) {
    const std::string first = bake_as("a", "", " --only height");
    const std::string original = bytes_of(scratch / "a/rivers.json");
    deepen("a/rivers.json", 0.5);
    EXPECT_THAT(run("verify a"), exits(1));
    const std::string second = bake_as("a", "", " --only height --rivers a/rivers.json");
    EXPECT_NE(second, first);
    EXPECT_EQ(id_text(open_world(scratch / "a").solution.world), second);
    deepen("a/rivers.json", 1);
    EXPECT_THAT(run("verify a"), exits(1));
    scratch.write("a/rivers.json", original);
    EXPECT_THAT(run("verify a"), exits(2, "a/rivers.json: it belongs to world " + first));
}

TEST_F(Identity, FilesThatLostTheirIdAreStillMeasured) {
    const std::string id = bake_as("a", "", " --only height");
    std::string text = bytes_of(scratch / "a/rivers.json");
    for (const char* key : {"\"world\"", "\"ground_hash\""}) {
        const std::size_t at = text.find(key);
        text.erase(at, text.find('\n', at) - at);
    }
    scratch.write("a/rivers.json", text);
    EXPECT_THAT(run("verify a"), exits(0));
    EXPECT_EQ(bake_as("b", "", " --only height --rivers a/rivers.json"), id);
    World world = open_world(scratch / "a");
    for_each_sample({60, 54, 3, 21}, [&](int column, int row) { world.ground(column, row) += 5; });
    headwater::write_heights(scratch / "a/height.tif", world.ground);
    EXPECT_THAT(run("verify a"), exits(1, "river 'brook'"));
}

} // namespace
} // namespace headwater::test
