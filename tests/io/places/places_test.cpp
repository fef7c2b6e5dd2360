#include <gmock/gmock.h>

#include "bake/inputs.hpp"
#include "io/crs.hpp"
#include "io/document/field.hpp"
#include "io/places/attributes.hpp"
#include "io/solution_file.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"
#include "water/lake_shape.hpp"

namespace headwater {
namespace {

using namespace testing;
using test::expect_refusal;

struct PlacesInRecipes : Test {
    Inputs open(const std::string& tables) {
        const Context context{.on_notice = [&](const std::string& text) { notices.push_back(text); }};
        return open_inputs(read_recipe(scratch.write("town.toml", "[terrain]\nsize = 256\n" + tables)), context);
    }
    Places places(const std::string& tables) { return open(tables).settings.places; }

    test::Scratch scratch;
    std::vector<std::string> notices;
};

TEST_F(PlacesInRecipes, TypedTablesReachTheSolver) {
    const Places read = places(R"(
        [[protect]]
        area = [[0, 0], [0, 20], [30, 20], [0, 0]]
        [[road]]
        line = [[1, 2], [1, 2], [90, 4]]
        [[road]]
        name = "bypass"
        line = [[5, 5], [5, 80]]
        width = 12
        state = "Planned"
        crossing = "bridge"
        clearance = 3
        max_grade = 0.05
        side_slope = 3
        [[place]]
        name = "market"
        at = [7, 8])");
    EXPECT_THAT(read.areas, ElementsAre(ProtectedArea{"area-1", {{.outline = {{0, 0}, {30, 20}, {0, 20}}}}}));
    EXPECT_THAT(read.roads, ElementsAre(Road{"road-1", {{1, 2}, {90, 4}}},
                                        Road{"bypass", {{5, 5}, {5, 80}}, 12, true, CrossingKind::bridge, 3, 0.05, 3}));
    EXPECT_THAT(read.named, ElementsAre(NamedPlace{"market", {7, 8}}));
    EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PlacesInRecipes, KeysThatWouldDoNothingAreRefused) {
    const auto road = [&](const std::string& keys) {
        return [this, keys] { places("[[road]]\nline = [[0, 0], [9, 9]]\n" + keys); };
    };
    expect_refusal(road("max_grade = 0.1"), {"town.toml:5", "max_grade", "existing road"});
    expect_refusal(road("crossing = 'ford'"), {"cannot dip to a ford"});
    expect_refusal(road("state = 'planned'\ncrossing = 'ford'\nclearance = 2"), {"clearance", "for bridges"});
    expect_refusal(road("line_layer = 'a'"), {"points are typed"});
    expect_refusal(road("width = 0"), {"0.5 to 200"});
    expect_refusal(road("[[road]]\nname = 'road-1'\nline = [[0, 0], [1, 1]]"), {"also called 'road-1'"});
    expect_refusal([&] { places("[[protect]]\narea = [[0, 0], [5, 5], [9, 9]]"); },
                   {"town.toml:3", "encloses no ground"});
}

TEST_F(PlacesInRecipes, ARingThatCrossesItselfProtectsBothLoops) {
    const Places read = places("[[protect]]\narea = [[0, 0], [20, 20], [20, 0], [0, 20]]");
    ASSERT_THAT(read.areas.at(0).parts, SizeIs(2));
    for (const Polygon& part : read.areas[0].parts) {
        EXPECT_DOUBLE_EQ(signed_area(part.outline), 100);
    }
}

TEST_F(PlacesInRecipes, OneFileGivesAreasAndManyRoads) {
    const auto file =
        scratch.write("town.csv", "\xEF\xBB\xBFTown plan\r\nName;WKT;Width (m);STATUS;waterway\r\n"
                                  "green;POLYGON ((0 0,50 0,50 50,0 50,0 0),(10 10,20 10,20 20,10 10))\r\n"
                                  "High St;MULTILINESTRING ((0 60,90 60),(0 70,90 70));5,5\r\n"
                                  "High St-2;LINESTRING (0 80,90 80);20 ft;Proposed\r\n"
                                  ";LINESTRING (0 90,90 90)\r\n"
                                  "beck;LINESTRING (0 99,90 99);;;stream\r\n");
    const Inputs inputs = open("[[protect]]\narea = 'town.csv'\n[[road]]\nline = 'town.csv'\nwidth = 4");
    EXPECT_THAT(inputs.files, Contains(file));
    const Places& read = inputs.settings.places;
    ASSERT_THAT(read.areas.at(0).parts, SizeIs(1));
    EXPECT_DOUBLE_EQ(signed_area(read.areas[0].parts[0].holes.at(0)), -50);
    EXPECT_THAT(read.roads,
                ElementsAre(Road{"High St", {{0, 60}, {90, 60}}, 5.5}, Road{"High St-3", {{0, 70}, {90, 70}}, 5.5},
                            Road{"High St-2", {{0, 80}, {90, 80}}, 20 * 0.3048, true},
                            Road{"road-1", {{0, 90}, {90, 90}}, 4}));
    EXPECT_THAT(places("[[road]]\nname = 'new'\nline = 'town.csv'\nline_feature = 'proposed'").roads,
                ElementsAre(testing::Field(&Road::name, "new")));
    expect_refusal([&] { places("[[road]]\nline = 'town.csv'\nline_feature = 'x'"); },
                   {"`line_feature`", "\"High St\""});
    expect_refusal([&] { places("[[road]]\nline = 'town.csv'\nline_feature = 'green'"); }, {"no line that is a road"});
}

TEST_F(PlacesInRecipes, RowsOfPointsMakeARingOrARoad) {
    scratch.write("points.csv", "x,y\n0,0\n40,0\n40,30\n");
    const Places read = places("[[protect]]\narea = 'points.csv'\n[[road]]\nline = 'points.csv'");
    EXPECT_DOUBLE_EQ(signed_area(read.areas.at(0).parts.at(0).outline), 600);
    EXPECT_THAT(read.roads.at(0).points, SizeIs(3));
}

TEST_F(PlacesInRecipes, WhatMissesTheMapIsTold) {
    places("[[road]]\nline = [[5000, 0], [6000, 0]]");
    EXPECT_THAT(notices, ElementsAre(HasSubstr("road 'road-1': it lies off the map")));
    scratch.write("degrees.csv", "lon,lat\n9.1,45.1\n9.11,45.1\n");
    expect_refusal([&] { places("[[road]]\nline = 'degrees.csv'"); }, {"longitude and latitude"});
}

TEST(MapFeatures, OpenStreetMapsTagsAreRead) {
    test::Scratch scratch;
    const auto layers = read_features({.file = scratch.write("town.osm", R"(<?xml version="1.0"?><osm version="0.6">
        <node id="1" lat="45" lon="9"/><node id="2" lat="45.001" lon="9"/>
        <way id="3"><nd ref="1"/><nd ref="2"/><tag k="highway" v="proposed"/><tag k="bridge" v="viaduct"/>
        <tag k="width" v="6,5 m"/></way></osm>)")},
                                      "line");
    ASSERT_THAT(layers, SizeIs(1));
    EXPECT_TRUE(facts_of(layers[0].crs).geographic);
    const MapFeature& way = layers[0].features.at(0);
    EXPECT_EQ(role_of(way), Role::bridge);
    EXPECT_EQ(planned_in(way, {}), true);
    EXPECT_EQ(width_in(way, {}), 6.5);
    EXPECT_TRUE(std::isnan(way.lines.at(0).at(1).z));
}

Solution solution_with_places() {
    const double third = 1.0 / 3;
    return {.lakes = {{.name = "tarn", .outline = {{0, 0}, {9, 0}, {9, 9}}}},
            .places = {.areas = {{"to\"wn", {{{{0, 0}, {0, 9}, {9, third}}, {{{1, 1}, {2, 1}, {1, 2}}}}}}},
                       .roads = {{"ring", {{0, 0}, {100, 0}, {100, 100}, {0, 100}, {0, 0}}, 8},
                                 {"new", {{third, 0}, {5, 500}}, 6, true, CrossingKind::ford, 3, 0.1, 4}},
                       .named = {{"mill", {third, 2}}}},
            .crossings = {{"new", "tarn", CrossingKind::ford, {1, 2, third}, 12, 0.1, -0.2, {{{1, 0, 3}, {1, 9, 4}}}},
                          {.road = "ring"}},
            .gradings = {{"new", {{1, 2, third}, {1, 9, 4}}, 6, 2, {{0, 0}, {0, 5}, {5, 5}}}}};
}

TEST(PlacesInSolutions, ReadBackEqualAndAreAbsentWhenEmpty) {
    test::Scratch scratch;
    EXPECT_EQ(read_solution(scratch.write("rivers.json", solution_json(solution_with_places()))),
              solution_with_places());
    EXPECT_THAT(solution_json({}), EndsWith("\"lakes\": []\n}\n"));
}

TEST(PlacesInSolutions, WorksCoverALoopingRoadAndNotItsInside) {
    test::Scratch scratch;
    Solution solution;
    solution.places.roads = solution_with_places().places.roads;
    const Document document = read_json(scratch.write("rivers.json", solution_json(solution)), 1);
    const auto covered = [&](Vec2 point) {
        return std::ranges::any_of(headwater::Field(document).at("works").items(), [&](const headwater::Field& ring) {
            Lake shape;
            std::ranges::transform(ring.items(), std::back_inserter(shape.outline), &headwater::Field::point);
            return LakeShape(shape, {}).near(point, 0);
        });
    };
    for (const Vec2 on_road : {Vec2{50, 3.9}, Vec2{103.9, 50}, Vec2{50, 100}, Vec2{-3.9, 50}}) {
        EXPECT_TRUE(covered(on_road));
    }
    for (const Vec2 off_road : {Vec2{50, 50}, Vec2{50, 4.1}, Vec2{4, 400}}) {
        EXPECT_FALSE(covered(off_road));
    }
}

TEST(PlacesInSolutions, SlipsAreRefusedWithTheirPlace) {
    test::Scratch scratch;
    const auto edited = [&](const std::string& from, const std::string& to) {
        std::string text = solution_json(solution_with_places());
        return [file = scratch.write("rivers.json", text.replace(text.find(from), from.size(), to))] {
            std::ignore = read_solution(file);
        };
    };
    expect_refusal(edited(R"("road": "new")", R"("road": "old")"), {"crossings[0].road", "no road is called 'old'"});
    expect_refusal(edited(R"("water": "tarn")", R"("water": "x")"), {"crossings[0].water"});
    expect_refusal(edited(R"("width": 8)", R"("width": -8)"), {"road 'ring'.width", "0.5 to 200"});
    expect_refusal(edited(R"("planned")", R"("existing")"), {"cannot dip to a ford"});
}

} // namespace
} // namespace headwater
