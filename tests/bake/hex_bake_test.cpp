#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "headwater/bake.hpp"
#include "io/hexes/table.hpp"
#include "io/show/frame.hpp"

namespace headwater {
namespace {

using testing::HasSubstr;

struct HexBakes : test::Program {
    static constexpr const char* recipe = R"(seed = 4
        network.min_catchment = 0.08
        hexes.file = "realm.csv"
        hexes.width = 600
        hexes.cell_size = 4
        hexes.subhexes = 5
        hexes.river = [{name = "<Don & Dee>", hexes = [[-1, 0], [0, 0], [1, 0]], discharge = 1}]
    )";
    static constexpr const char* heights = "q,r,height\n-1,0,60\n0,0,50\n1,0,42\n0,-1,70\n";

    HexBakes() {
        scratch.write("realm.toml", recipe);
        scratch.write("realm.csv", heights);
    }
    [[nodiscard]] nlohmann::json json_in(const std::string& file) const {
        return nlohmann::json::parse(test::bytes_of(scratch / file));
    }

    /// Returns how many samples the part has.
    [[nodiscard]] int expect_part_of(const World& whole, const std::string& folder) const {
        const World part = open_world(scratch / folder);
        int count = 0;
        int differing = 0;
        for_each_sample(part.ground.window(), [&](int column, int row) {
            const Vec2 at = show::index_of(whole.ground.grid(), show::point_of(part.ground.grid(), column, row));
            if (const float height = part.ground.at(column, row); !std::isnan(height)) {
                ++count;
                differing += height == whole.ground.at(static_cast<int>(at.x), static_cast<int>(at.y)) ? 0 : 1;
            }
        });
        EXPECT_EQ(differing, 0) << folder;
        return count;
    }
};

TEST_F(HexBakes, PartsEqualTheWholeAndTellOfTheSameCrossing) {
    ASSERT_THAT(run("bake realm.toml --only height --out whole"), test::exits(0));
    ASSERT_THAT(run("bake realm.toml --hex -1,0 --out west"), test::exits(0));
    ASSERT_THAT(run("bake realm.toml --hex 0,0 --rivers whole/rivers.json --out middle"), test::exits(0));
    ASSERT_THAT(run("bake realm.toml --window 100,170,90,80 --only height --out window"), test::exits(0));
    const World whole = open_world(scratch / "whole");
    const double samples_a_hex = 150 * 150 * std::sqrt(0.75);
    EXPECT_NEAR(expect_part_of(whole, "west"), samples_a_hex, 200);
    EXPECT_NEAR(expect_part_of(whole, "middle"), samples_a_hex, 200);
    EXPECT_EQ(expect_part_of(whole, "window"), 90 * 80);

    const auto crossing = [&](const std::string& folder, const char* kind) {
        for (const auto nodes = json_in(folder + "/hex.json")["nodes"]; const auto& node : nodes) {
            if (node["kind"] == kind && node["name"] == "<Don & Dee>") {
                return std::vector<double>{node["at"][0], node["at"][1], node["level"], node["discharge"]};
            }
        }
        return std::vector<double>();
    };
    const nlohmann::json exit = json_in("west/hex.json")["hex"]["exit"];
    EXPECT_EQ(crossing("west", "exit"), crossing("middle", "inflow"));
    EXPECT_THAT(crossing("west", "exit"),
                testing::Pointwise(testing::DoubleNear(0.1), std::vector<double>{exit["at"][0], exit["at"][1],
                                                                                 exit["level"], exit["discharge"]}));
    EXPECT_EQ(json_in("whole/hexes.json")["hexes"][1]["exit"], exit);
    EXPECT_EQ(json_in("whole/hexes.json")["world"], json_in("whole/rivers.json")["world"]);

    const std::string sheet = test::bytes_of(scratch / "middle/hex.svg");
    EXPECT_THAT(sheet, HasSubstr("&#60;Don &#38; Dee&#62;"));
    EXPECT_THAT(sheet, testing::AllOf(HasSubstr("-1,0  ·  60 m"), HasSubstr("edge of the map"), Not(HasSubstr("nan"))));
}

TEST_F(HexBakes, ASavedSolveGivesTheSameBytesOrIsRefused) {
    const std::string hex = "bake realm.toml --hex 0,-1 --only height ";
    ASSERT_THAT(run("solve realm.toml --out saved"), test::exits(0));
    ASSERT_THAT(run(hex + "--out fresh"), test::exits(0));
    ASSERT_THAT(run(hex + "--rivers saved/hexes.json --out loaded"), test::exits(0));
    EXPECT_TRUE(test::contents_of(scratch / "fresh") == test::contents_of(scratch / "loaded"));

    const auto with = [&](const std::string& file, const std::string& bytes) {
        const std::string old = test::bytes_of(scratch / file);
        scratch.write(file, bytes);
        const test::Outcome outcome = run(hex + "--rivers saved/hexes.json --dry-run");
        scratch.write(file, old);
        return outcome;
    };
    const std::string rivers = test::bytes_of(scratch / "saved/rivers.json");
    EXPECT_THAT(with("realm.csv", std::string(heights) + "1,-1,9"),
                test::exits(2, "not what realm.toml and realm.csv"));
    EXPECT_THAT(with("realm.toml", std::string(recipe) + "carve = {berm = 3}"), test::exits(2, "belongs to world"));
    EXPECT_THAT(with("realm.toml", std::string(recipe) + "water = {lods = 1}"), test::exits(0));
    EXPECT_THAT(with("saved/rivers.json", std::string(rivers).replace(rivers.find("open"), 4, "fall")),
                test::exits(2, "rivers.json: it was edited"));
    EXPECT_THAT(with("saved/hexes.bin", test::bytes_of(scratch / "saved/hexes.bin").substr(0, 90)),
                test::exits(2, "damaged"));
    EXPECT_THAT(run(hex + "--rivers fresh/rivers.json --dry-run"), test::exits(2, "not the saved solve"));
}

TEST_F(HexBakes, RefuseWhatTheMapCannotGive) {
    write_valley();
    scratch.write("vast.toml", "hexes = {rings = 1999}");
    EXPECT_THAT(run("bake realm.toml --hex 1,-1 --out out"), test::exits(2, "no hex 1,-1"));
    EXPECT_THAT(run("bake realm.toml --window 400,0,90,9 --out out"), test::exits(2, "400,0,90,9"));
    EXPECT_THAT(run("bake realm.toml --patch 1,2 --out out"), test::exits(2, "for planets"));
    EXPECT_THAT(run("bake valley.toml --hex 0,0 --out out"), test::exits(2, "no [hexes]"));
    EXPECT_THAT(run("bake vast.toml --out out"), test::exits(2, "--hex Q,R"));
    EXPECT_THAT(run("bake realm.toml --hex 0,0 --only ground --dry-run --out out"), test::exits(0));
    EXPECT_FALSE(exists(scratch / "out"));
}

TEST(HexTables, SubHexesOfAPlaneHaveItsHeightsAndShareOutTheHex) {
    for (const auto& [across, flat_top] : {std::pair{2, true}, {5, false}, {7, true}, {12, false}}) {
        const HexLayout layout{600, flat_top};
        World world{Heightmap(Grid{360, 360, -360, 360, 2, 2}), SparseHeights(), {.sea_level = 0}};
        for_each_sample(world.ground.window(), [&](int column, int row) {
            const Vec2 point = show::point_of(world.ground.grid(), column, row);
            world.ground(column, row) = layout.hex_at(point) == Hex{} ? static_cast<float>(point.x / 10) : no_data;
        });
        const SubHexGrid grid(layout, {}, across);
        const std::vector<SubHex> subhexes = survey_subhexes(grid, world, world.solution);
        std::set<std::string> labels;
        double area = 0;
        double sea = 0;
        for (const SubHex& sub : subhexes) {
            labels.insert(grid.label(sub.place));
            area += sub.share;
            sea += sub.share * sub.sea;
            EXPECT_NEAR(sub.height, sub.share > 0.97 ? grid.centre(sub.place).x / 10 : sub.middle.x / 10, 0.1);
        }
        EXPECT_NEAR(area / (across * across), 1, 0.01);
        EXPECT_NEAR(sea / area, 0.5, 0.01);
        EXPECT_EQ(labels.size(), subhexes.size());
        EXPECT_THAT(labels, Each(testing::MatchesRegex("(0[1-9]|[1-9][0-9]){2}")));
    }
}

TEST(HexTables, TheGraphFollowsARiverFromRimToRimThroughALake) {
    const auto straight = [](const char* name, Vec2 from, Vec2 to, double discharge, Mouth mouth) {
        River river{.name = name, .mouth = std::move(mouth)};
        for (int i = 0; i <= 100; ++i) {
            river.stations.push_back(
                {.at = mix(from, to, i / 100.0), .surface = 10, .width = 4, .discharge = discharge});
        }
        return river;
    };
    const Solution water{
        .rivers = {straight("upper", {-400, 0}, {0, 0}, 3, {Mouth::Into::lake, "mere"}),
                   straight("lower", {100, 0}, {500, 0}, 4, {Mouth::Into::sea}),
                   straight("beck", {-200, 100}, {-100, 0}, 1, {Mouth::Into::river, "upper"})},
        .lakes = {{.name = "mere", .level = 10, .outline = {{0, -50}, {100, -50}, {100, 50}, {0, 50}}}}};
    const HexRiverGraph graph = river_graph_of({600}, {}, water);
    std::vector<std::string> links;
    links.reserve(graph.links.size());
    for (const RiverLink& link : graph.links) {
        links.push_back(fmt::format("{} {:.0f} to {} {:.0f}", graph.nodes[link.from].role_name(), link.line.front().x,
                                    graph.nodes[link.to].role_name(), link.line.back().x));
    }
    EXPECT_THAT(links, testing::UnorderedElementsAre("inflow -300 to confluence -100", "source -200 to confluence -100",
                                                     "confluence -100 to lake 0", "lake 100 to exit 300"));
    EXPECT_EQ(graph.nodes.size(), 5);
}

} // namespace
} // namespace headwater
