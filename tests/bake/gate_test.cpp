#include "headwater/gate.hpp"

#include <fmt/core.h>

#include "bake/gate/shapes.hpp"
#include "cli/program.hpp"
#include "core/corridors.hpp"
#include "headwater/bake.hpp"
#include "headwater/show.hpp"
#include "io/crs.hpp"
#include "io/places/exports.hpp"
#include "io/places/features.hpp"
#include "io/places/site_record.hpp"
#include "io/show/frame.hpp"
#include "io/show/picture.hpp"
#include "io/show/worlds.hpp"
#include "io/solution_file.hpp"
#include "support/baked.hpp"
#include "support/refusal.hpp"

namespace headwater {
namespace {

using namespace testing;
using test::exits;
using test::expect_refusal;
using enum GateProblem;

Matcher<GateFault> fault(GateProblem problem, double size) {
    return AllOf(testing::Field(&GateFault::problem, problem),
                 testing::Field(&GateFault::size, DoubleNear(size, 1 + size / 30)));
}

/// A river 20 m wide runs east along y = 500, at level 9, with a corridor of 99 m to each side.
struct Gate : test::Program {
    Gate() {
        solution.rivers = {test::river_along(500, 0, 1000, 20)};
        for (Station& station : solution.rivers[0].stations) {
            station.corridor = 99;
        }
    }
    GateReport check_file(const std::filesystem::path& file, const GateOptions& options = {}) {
        scratch.write("rivers.json", solution_json(solution));
        scratch.write("site.json", site_json({.grid = grid, .has_spread = true}));
        return check_features(scratch.path(), file, options);
    }
    /// Each row is "WKT;kind;state;width".
    std::vector<GateFault> faults(const std::string& rows, const GateOptions& options = {}) {
        return check_file(scratch.write("f.csv", "WKT;Kind;State;Width\n" + rows), options).faults;
    }
    void add_road(bool planned, CrossingKind kind) {
        solution.places.roads = {{"lane", {{300, 0}, {300, 1000}}, 8, planned}};
        solution.crossings = {
            {"lane", "brook", kind, {300, 500, 9}, 45, 12, 2, {{{300, 477.5, 12}, {300, 522.5, 12}}}}};
    }

    Grid grid = Grid::plain(1001, 1001, 1);
    Solution solution;
};

const std::string old_bridge = "LINESTRING (300 477.5,300 522.5);bridge\n"
                               "LINESTRING (300 417.5,300 477.5);road\n"
                               "LINESTRING (300 522.5,300 700);road\n";

TEST_F(Gate, CatchesAnExistingBridgeWhoseAbutmentsAndRampsAreInTheCorridor) {
    const std::vector<GateFault> found = faults(old_bridge);
    ASSERT_THAT(found, ElementsAre(fault(on_regraded_ground, 0), fault(on_regraded_ground, 0),
                                   fault(on_regraded_ground, 57), fault(on_regraded_ground, 73)));
    EXPECT_EQ(found[0].at, (Vec2{300, 477.5}));
    EXPECT_THAT(found[0].what, AllOf(HasSubstr("an abutment"), HasSubstr("76 m inside the corridor of river 'brook'")));
    EXPECT_EQ(found[1].at, (Vec2{300, 522.5}));
    EXPECT_THAT(faults(old_bridge, {.planned = true}), IsEmpty());
    EXPECT_THAT(faults("LINESTRING (300 400,300 600);bridge"), IsEmpty());
}

TEST_F(Gate, ARoadNeedsACrossingWhereItMeetsWater) {
    EXPECT_THAT(faults("LINESTRING (300 -1e8,300 1e8);;planned"), ElementsAre(fault(road_in_water, 20)));
    EXPECT_THAT(faults("LINESTRING (100 513,200 513);;planned"), IsEmpty());
    EXPECT_THAT(faults("LINESTRING (100 513,200 513);;planned;8"), ElementsAre(fault(road_in_water, 100)));
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;planned\nLINESTRING (300 480,300 520);bridge;planned"), IsEmpty());
    add_road(true, CrossingKind::ford);
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;planned;8"), IsEmpty());
    EXPECT_THAT(faults("LINESTRING (310 0,310 1000);;planned"), ElementsAre(fault(road_in_water, 20)));
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000)"),
                ElementsAre(fault(on_regraded_ground, 89), fault(on_regraded_ground, 89)));
    EXPECT_TRUE(check_file(scratch.write("c.geojson", crossings_geojson(solution, ""))).faults.empty());
}

TEST_F(Gate, ARecordedBridgeThatIsUnderWaterCarriesNoRoad) {
    add_road(true, CrossingKind::bridge);
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;planned"), IsEmpty());
    solution.crossings[0].deck = 8.5;
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;planned"), ElementsAre(fault(road_in_water, 20)));
}

TEST_F(Gate, ACrossingMayFallShortByHalfACell) {
    add_road(true, CrossingKind::bridge);
    solution.crossings[0].abutments[1].y = 502;
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;planned"), ElementsAre(fault(road_in_water, 3.75)));
    grid = Grid::plain(101, 101, 10);
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;planned"), IsEmpty());
}

TEST_F(Gate, ABridgeReachesFromBankToBankOverTheWater) {
    const GateOptions planned{.planned = true};
    EXPECT_THAT(faults("LINESTRING (300 480,300 505);bridge", planned), ElementsAre(fault(bridge_ends_in_water, 15)));
    EXPECT_THAT(faults("LINESTRING (300 480,300 505);bridge\nLINESTRING (300 480,300 505);bridge", planned), SizeIs(2));
    EXPECT_THAT(faults("LINESTRING (300 480,300 505);bridge\nLINESTRING (300 520,300 505);bridge", planned), IsEmpty());
    EXPECT_THAT(faults("LINESTRING Z (300 480 8,300 520 10);bridge", planned),
                ElementsAre(fault(bridge_under_water, 10)));
    EXPECT_THAT(faults("LINESTRING Z (300 480 11,300 520 11);bridge", planned), IsEmpty());
    EXPECT_THAT(faults("POLYGON ((0 480,80 480,80 520,0 520,0 480));bridge", planned), IsEmpty());
    EXPECT_THAT(faults("POLYGON ((0 480,8 480,8 500,0 500,0 480));bridge", planned),
                ElementsAre(fault(bridge_ends_in_water, 28)));
}

TEST_F(Gate, KeptGroundIsNotRegraded) {
    add_road(false, CrossingKind::bridge);
    EXPECT_THAT(faults("LINESTRING (300 0,300 1000);;;8\n" + old_bridge + "POINT (302 550)"), IsEmpty());
    EXPECT_THAT(faults("LINESTRING (300 540,300 1000);;;12"), ElementsAre(fault(on_regraded_ground, 59)));
    EXPECT_THAT(faults("POINT (300 515)"), ElementsAre(fault(on_regraded_ground, 0))); // Under the bridge.
    const std::string house = "POLYGON ((100 590,110 590,110 610,100 610,100 590))";
    EXPECT_THAT(faults(house), ElementsAre(fault(on_regraded_ground, 90)));
    solution.places.areas = {{"town", {{.outline = {{100, 590}, {110, 590}, {110, 610}, {100, 610}}}}}};
    EXPECT_THAT(faults(house), IsEmpty());
    solution.places.areas[0].parts[0].holes = {{{101, 591}, {101, 598}, {109, 598}, {109, 591}}};
    EXPECT_THAT(faults(house), ElementsAre(fault(on_regraded_ground, 56)));
}

TEST_F(Gate, GradingsLakesAndTunnelsCount) {
    add_road(true, CrossingKind::bridge);
    solution.gradings = {
        {"lane", {{300, 600, 11}, {300, 700, 10}}, 8, 2, {{280, 600}, {320, 600}, {320, 700}, {280, 700}}}};
    solution.lakes = {
        {"tarn", 9, {{0, 0}, {200, 0}, {200, 200}, {0, 200}}, {{{50, 50}, {50, 90}, {90, 90}, {90, 50}}}}};
    EXPECT_THAT(faults("POINT (310 650)"), ElementsAre(testing::Field(&GateFault::against, "lane")));
    EXPECT_THAT(faults("POINT (310 650);;planned\nPOINT (70 70)"), IsEmpty());
    EXPECT_THAT(faults("POLYGON ((190 10,210 10,210 20,190 20,190 10));;planned"),
                ElementsAre(fault(building_in_water, 100)));
    for (Station& station : solution.rivers[0].stations) {
        station.kind = station.at.x > 600 ? Kind::underground : Kind::open;
    }
    EXPECT_THAT(faults("LINESTRING (604 0,604 1000);;planned\nLINESTRING (800 0,800 1000)"), IsEmpty());
}

TEST_F(Gate, NothingPassesUnchecked) {
    expect_refusal([&] { check_file(scratch.write("f.csv", "kind,x,y\nroad,5,5\nhouse,9,9\n")); },
                   {"a road of one point"});
    EXPECT_THAT(
        check_file(scratch.write("f.csv", "name,kind,x,y\na,road,5,0\nb,road,5,900\n"), {.planned = true}).faults,
        SizeIs(1));
    expect_refusal([&] { faults("POINT (5000 5000)"); }, {"no feature lies on the map", "[5000, 5000]"});
    expect_refusal([&] { faults("LINESTRING (0 0,9 9);stream"); }, {"nothing to check"});
    expect_refusal([&] { faults("LINESTRING (0 0,9 9);;planed"); }, {"#1", "\"planed\""});
    expect_refusal(
        [&] { check_file(scratch.write("none.geojson", R"({"type": "FeatureCollection", "features": []})")); },
        {"nothing to check"});
    expect_refusal([&] { check_file(scratch.write("deg.csv", "lon,lat\n9,45\n9.01,45\n")); },
                   {"longitude and latitude"});
    EXPECT_THAT(check_file(scratch.write("f.csv", "name,x,y\na,5,5\nb,-50,5\n")).notices,
                ElementsAre(HasSubstr("1 of 2 features lie off the map")));
    EXPECT_THAT(check_file(scratch.write("f.csv", "x,y\n5,0\n5,1000\n"), {.planned = true}).faults,
                ElementsAre(fault(road_in_water, 20)));
}

TEST_F(Gate, LongitudeAndLatitudeAreTransformed) {
    grid.crs = local_crs(lon_lat_crs(), {9, 45}).value_or("");
    const auto ends = transformed({{300, 400}, {300, 600}}, grid.crs, lon_lat_crs()).value_or(std::vector<Vec2>(2));
    const auto file = scratch.write(
        "osm.geojson",
        fmt::format(R"({{"type": "Feature", "properties": {{"HIGHWAY": "proposed", "bridge": "no", "Name": "A1"}},
        "geometry": {{"type": "LineString", "coordinates": [[{}, {}], [{}, {}]]}}}})",
                    ends[0].x, ends[0].y, ends[1].x, ends[1].y));
    const std::vector<GateFault> found = check_file(file).faults;
    ASSERT_THAT(found, ElementsAre(fault(road_in_water, 20)));
    EXPECT_EQ(found[0].feature, "A1");
    EXPECT_LT(distance(found[0].at, {300, 500}), 1);
    const auto layers = read_features({.file = scratch.write("c.geojson", corridors_geojson(solution, grid.crs))}, "");
    EXPECT_THAT(transformed({{7, 7}}, layers.at(0).crs, grid.crs), Optional(ElementsAre(Vec2{7, 7})));
}

TEST_F(Gate, TheProgramChecksASolvedOrABakedFolder) {
    write_heights("coast.r32", [](int x, int y) { return 10 - 0.1 * x + 0.05 * std::abs(y - 64); });
    scratch.write("coast.toml",
                  "[terrain]\nfile = 'coast.r32'\ncell_size = 1\nheight_range = [0, 1]\nsea_level = 0\n"
                  "[[river]]\nname = 'brook'\nsketch = [[10, 64], [110, 64]]\nwidth = 6\ncorridor = 0\nmeander = 0");
    scratch.write("town.csv", "name,WKT\nlane,\"LINESTRING (40 0,40 128)\"\npier,POINT (122 30)\n");
    scratch.write("far.csv", "name,x,y\nhut,112,30\n");
    ASSERT_THAT(run("solve coast.toml --out solved"), exits(0));
    ASSERT_THAT(run("bake coast.toml --out baked --only height"), exits(0));
    for (const std::string folder : {"solved", "baked"}) {
        const test::Outcome outcome = run("check " + folder + " town.csv");
        EXPECT_THAT(outcome, exits(1));
        EXPECT_THAT(outcome.out, AllOf(HasSubstr("drapes into river 'brook'"),
                                       HasSubstr("pier at [122.0, 30.0]: it stands in the sea")));
        EXPECT_EQ(outcome.out.find("; the ground ") != std::string::npos, folder == "baked");
        EXPECT_THAT(run("check " + folder + " far.csv"), exits(0));
    }
    EXPECT_THAT(run("check baked town.csv --planned --json").out,
                AllOf(HasSubstr(R"("problem": "road_in_water")"), Not(HasSubstr("regraded"))));
    EXPECT_THAT(run("check . town.csv"), exits(2, "no rivers.json"));
}

TEST(SpreadWaters, ABroadReachesItsNaturalShore) {
    River river = test::river_along(32, 0, 128, 4);
    for (Station& station : river.stations) {
        station.kind = Kind::broad;
        station.corridor = 30;
    }
    const World world =
        test::carved_plain(Grid::plain(129, 65, 1), [](Vec2 p) { return 8 + std::abs(p.y - 32) / 12.5; }, {river});
    const std::vector<SpreadWater> waters = spread_waters(world.ground, world.solution);
    ASSERT_THAT(waters, SizeIs(1));
    EXPECT_TRUE(gate::Region(waters[0].shores).contains({60, 44.4}));
    EXPECT_FALSE(gate::Region(waters[0].shores).contains({60, 44.6}));
}

TEST(Corridors, HoldEverySampleThatTheCarveChangedAndLittleMore) {
    test::Scratch scratch;
    const Recipe recipe =
        read_recipe(scratch.write("r.toml", "seed = 3\n[terrain]\nsize = 900\ncell_size = 3\nrelief = 30\n"
                                            "[[river]]\nsketch = [[100, 800], [500, 600], [400, 300], [600, 0]]\nwidth "
                                            "= [6, 20]\nmeander = 2\n[network]\nmin_catchment = 0.04"));
    bake(recipe, {.out = scratch / "o", .goal = Goal::height});
    const World world = open_world(scratch / "o");
    const std::vector<MapFeature> features =
        read_features({.file = scratch / "o/corridors.geojson"}, "").at(0).features;
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    ASSERT_GT(rivers.size(), 1U);
    ASSERT_THAT(features, SizeIs(rivers.size()));
    std::vector<gate::Region> regions;
    for (const MapFeature& feature : features) {
        const Centreline& river = rivers[regions.size()];
        EXPECT_EQ(feature.name(), river.river().name);
        regions.emplace_back(feature.polygons.at(0).outline, feature.polygons.at(0).holes);
        for (const Vec2 corner : feature.polygons[0].outline) {
            EXPECT_TRUE(std::ranges::any_of(river.every(0.5), [&](Place place) {
                const Station station = river.station(place);
                return distance(corner, station.at) < station.corridor + corridor_slack(station.corridor);
            }));
        }
    }
    std::ranges::transform(world.solution.lakes, std::back_inserter(regions),
                           [](const Lake& lake) { return gate::Region(lake.outline, {}); });
    const Grid& grid = world.ground.grid();
    const auto mask = corridor_mask(rivers, grid);
    int changed = 0;
    int outside = 0;
    for_each_sample(grid.whole(), [&](int column, int row) {
        const bool moved = !std::isnan(world.before.at(column, row));
        const auto holds = [&](const gate::Region& region) { return region.contains(grid.local(column, row)); };
        changed += moved ? 1 : 0;
        outside += (moved || mask.at(column, row) == 1) && std::ranges::none_of(regions, holds) ? 1 : 0;
    });
    EXPECT_GT(changed, 1000);
    EXPECT_EQ(outside, 0);
}

TEST(PlacesOnTheMap, AreDrawnAndNamedAsText) {
    World world = test::channel_world();
    const auto colour_at = [&](Vec2 point) {
        const Grid frame = show::frame_over(Box::around(point, 20), 101);
        return show::picture_of(world, water_levels(world.ground, world.solution), frame, {}).at(50, 50);
    };
    const show::Colour bare = colour_at({20, 10});
    world.solution.places = {{{"<town>", {{.outline = {{10, 5}, {30, 5}, {30, 15}, {10, 15}}}}}},
                             {{"<lane>", {{60, -1e8}, {60, 1e8}}, 4, true}},
                             {{"<mill>", {100, 50}}}};
    world.solution.crossings = {
        {"<lane>", "brook", CrossingKind::bridge, {60, 32, 9}, 21.5, 12, 2, {{{60, 22, 12}, {60, 43, 12}}}}};
    EXPECT_LT(colour_at({20, 10}).green, bare.green - 10);
    EXPECT_GT(colour_at({60, 32}).red, colour_at({60, 32}).blue + 100);
    EXPECT_LT(colour_at({100, 50}).green, 60);
    EXPECT_THAT(report_html(world, {}),
                AllOf(HasSubstr("&#60;town&#62;"), HasSubstr("&#60;mill&#62;"), HasSubstr("<td>&#60;lane&#62;"),
                      HasSubstr("21.5"), Not(HasSubstr("<lane>"))));
}

} // namespace
} // namespace headwater
