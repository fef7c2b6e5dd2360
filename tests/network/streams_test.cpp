#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/centreline.hpp"
#include "core/random.hpp"
#include "network/flow_graph.hpp"
#include "support/baked.hpp"

namespace headwater::test {
namespace {

constexpr double seconds_a_year = 31'557'600;

double degrees(Vec2 direction) { return std::atan2(direction.y, direction.x) * 180 / std::numbers::pi; }

/// The share of all stations whose heading is within 2.5 degrees of the grid's eight; 0.11 with no bias.
double share_on_grid(const Solution& solution) {
    double on_grid = 0;
    double all = 0;
    for (const River& river : solution.rivers) {
        for (std::size_t i = 1; i < river.stations.size(); ++i, all += 1) {
            on_grid += std::fmod(degrees(river.stations[i].at - river.stations[i - 1].at) + 362.5, 45) < 5 ? 1 : 0;
        }
    }
    return on_grid / all;
}

std::ptrdiff_t ending_in(const Solution& solution, Mouth::Into into) {
    return std::ranges::count(solution.rivers, into, [](const River& river) { return river.mouth.into; });
}

/// Two valleys that meet at (400, 300) and run on east as one. The northern one lies `step` metres higher.
Heightmap fork(double step) {
    return terrain_of(Grid::plain(401, 301, 2), [=](Vec2 p) {
        const double apart = 0.6 * std::max(0.0, 400 - p.x);
        const double north = std::abs(p.y - 300 - apart) * 0.08 + step * smoothstep(400, 360, p.x);
        return 50 - 0.01 * p.x + std::min(north, std::abs(p.y - 300 + apart) * 0.08);
    });
}

/// Hills on a slope to the east.
double hills(Vec2 p) { return 100 - 0.03 * p.x + 9 * noise(1, p, 260) + 2.5 * noise(2, p, 90); }

TEST(Streams, ALevelPlainDrainsThroughItsOneOutlet) {
    const auto walled = [](Vec2 p) {
        const bool wall = !Box{{8, 8}, {1592, 1592}}.contains(p);
        return wall && (p.x <= 800 || std::abs(p.y - 800) >= 30) ? 15 : 10;
    };
    const Baked baked(terrain_of(Grid::plain(401, 401, 4), walled), {},
                      {.network = NetworkSettings{.min_catchment = 0.05, .exaggeration = 1}});
    EXPECT_EQ(baked.faults(), "");
    const Solution& solution = baked.world.solution;
    ASSERT_GT(solution.rivers.size(), 6U);
    EXPECT_EQ(ending_in(solution, Mouth::Into::edge), 1);
    EXPECT_EQ(ending_in(solution, Mouth::Into::river), std::ssize(solution.rivers) - 1);
    EXPECT_NEAR(baked.stations().back().discharge / (0.4 * 1600 * 1600 / seconds_a_year), 1, 0.03);
    EXPECT_LT(share_on_grid(solution), 0.2);
}

TEST(Streams, OnFaintTiltsTheyMergeAndIgnoreTheGrid) {
    for (const double turns : {0.0, 0.0625, 0.125}) {
        const Vec2 downhill{sine_of_turns(turns + 0.25), sine_of_turns(turns)};
        const Baked baked(terrain_of(Grid::plain(401, 401, 4), [&](Vec2 p) { return 10 - 0.001 * dot(p, downhill); }),
                          {}, {.network = NetworkSettings{.min_catchment = 0.04}});
        EXPECT_EQ(baked.faults(), "");
        EXPECT_EQ(ending_in(baked.world.solution, Mouth::Into::end), 0);
        EXPECT_GE(ending_in(baked.world.solution, Mouth::Into::river), 3);
        EXPECT_LT(share_on_grid(baked.world.solution), 0.2);
    }
}

TEST(Streams, TwoDiagonalTrenchesMeetButNeverCross) {
    const auto trenches = [](Vec2 p) {
        const double slope = 30 - 0.01 * p.x;
        return p.x == p.y || p.x + p.y == 402 ? slope - 1.5
                                              : slope + 0.01 * std::min(std::abs(p.x - p.y), std::abs(p.x + p.y - 402));
    };
    const Baked baked(terrain_of(Grid::plain(202, 202, 2), trenches), {},
                      {.springs = {{"low", {20, 20}, 0.2}, {"high", {20, 382}, 0.1}}});
    EXPECT_EQ(baked.faults(), "");
    const auto lines = centrelines_of(baked.world.solution);
    ASSERT_EQ(lines.size(), 2U);
    for (const auto& crossing : lines[0].line().crossings(lines[1].line())) {
        EXPECT_GT(lines[1].line().along(crossing.second), lines[1].line().length() - 5);
    }
}

TEST(Confluence, HasOneLevelAndTheSummedFlow) {
    const Baked baked(fork(1), {}, {.springs = {{"north", {40, 516}, 4}, {"south", {40, 84}, 5}}});
    EXPECT_EQ(baked.faults(), "");
    ASSERT_EQ(baked.world.solution.rivers.size(), 2U);
    EXPECT_EQ(baked.river(1).mouth, (Mouth{Mouth::Into::river, "south"}));
    const Station& mouth = baked.stations(1).back();
    const Centreline trunk(baked.river(0), {});
    const Place junction = trunk.line().nearest(mouth.at).place;
    EXPECT_NEAR(mouth.surface, trunk.station(junction).surface, 1e-3);
    EXPECT_NEAR(mouth.discharge, 4, 1e-5);
    EXPECT_NEAR(baked.station_near({200, 180}).discharge, 5, 1e-5);

    const Station& below = baked.station_near({650, 300});
    EXPECT_NEAR(below.discharge, 9, 1e-5);
    EXPECT_NEAR(below.width, 7.2 * 3, 0.2 * 7.2 * 3);
    EXPECT_NEAR(below.velocity * 2 / 3 * below.width * below.depth, 9, 0.01);
    const Vec2 arriving = unit(mouth.at - baked.stations(1).end()[-3].at);
    EXPECT_GT(cross(arriving, trunk.left(junction)), 0.5);
}

TEST(Flow, DepthFollowsManning) {
    const double slope = 0.001;
    const Baked baked(
        terrain_of(Grid::plain(501, 101, 4), [&](Vec2 p) { return 50 - slope * p.x + 0.03 * std::abs(p.y - 200); }), {},
        {.network = NetworkSettings{.min_catchment = 100, .rainfall = 0, .meander = 0, .variation = 0},
         .springs = {{"inflow", {0, 200}, 25}}});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_EQ(baked.stations().front().kind, Kind::overrun);
    EXPECT_NEAR(baked.station_near({8, 200}).width, 36, 0.01);
    EXPECT_NEAR(baked.station_near({1000, 200}).depth, 1.5 * std::pow(0.035 * 25 / (36 * std::sqrt(slope)), 0.6), 0.05);
}

TEST(Flow, AnInflowHeadsIntoTheMapEvenOverAPlain) {
    for (const double y : {300.0, 420.0, 800.0}) {
        const Baked baked(terrain_of(Grid::plain(301, 301, 4), [](Vec2 p) { return 5 - 0.0001 * p.x; }), {},
                          {.springs = {{"inflow", {0, y}, 4}}});
        EXPECT_EQ(baked.faults(), "");
        ASSERT_EQ(baked.world.solution.rivers.size(), 1U);
        EXPECT_GT(baked.stations().back().at.x, 100);
        EXPECT_NEAR(baked.stations().back().discharge, 4, 1e-5);
    }
}

TEST(Flow, ASketchedBrookDoesNotThrottleTheRiverThatItMeets) {
    const Baked baked(fork(0), {sketch_of({{150, 150}, {400, 300}, {800, 300}}, 6)},
                      {.springs = {{"north", {40, 516}, 20}}});
    EXPECT_EQ(baked.faults(), "");
    EXPECT_LT(baked.station_near({250, 210}).width, 8);
    EXPECT_GT(baked.station_near({650, 300}).width, 26);
}

TEST(Streams, DoNotGatherAlongAnEdgeThatTheGroundSlopesOff) {
    const auto hill = [](Vec2 p) { return 100 - 0.05 * distance(p, {600, 600}); };
    const Baked baked(terrain_of(Grid::plain(301, 301, 4), hill), {},
                      {.network = NetworkSettings{.min_catchment = 0.02}});
    for (const River& river : baked.world.solution.rivers) {
        const auto by_edge = [](const Station& s) { return !Box{{30, 30}, {1170, 1170}}.contains(s.at); };
        EXPECT_LT(std::ranges::count_if(river.stations, by_edge), 30) << river.name;
    }
    EXPECT_EQ(baked.faults(), "");
}

TEST(Flow, FollowsRainfallRunoffAndExaggeration) {
    const auto discharge = [](const NetworkSettings& network) {
        const auto trough = [](Vec2 p) { return 50 - 0.01 * p.x + 0.1 * std::abs(p.y - 200); };
        return Baked(terrain_of(Grid::plain(251, 101, 4), trough), {}, {.network = network})
            .stations()
            .back()
            .discharge;
    };
    const double area = 251 * 101 * 16;
    EXPECT_NEAR(discharge({.min_catchment = 0.05, .rainfall = 2000, .runoff = 0.25, .exaggeration = 100}) /
                    (50 * area / seconds_a_year),
                1, 0.06);
    const auto north_only = terrain_of(Grid::plain(2, 100, 1), [](Vec2 p) { return p.y >= 50 ? 1000 : 0; });
    EXPECT_NEAR(discharge({.min_catchment = 0.05,
                           .rainfall_map = std::make_shared<Heightmap>(north_only.copy()),
                           .runoff = 1,
                           .exaggeration = 1}) /
                    (0.5 * area / seconds_a_year),
                1, 0.06);
}

TEST(Streams, JoinASketchAndCarryItsWaterOn) {
    const Baked baked(fork(0), {sketch_of({{150, 150}, {400, 300}, {520, 300}}, 8)},
                      {.network = NetworkSettings{.min_catchment = 0.03}});
    EXPECT_EQ(baked.faults(), "");
    const Solution& solution = baked.world.solution;
    EXPECT_EQ(baked.river().name, "brook");
    EXPECT_EQ(ending_in(solution, Mouth::Into::end), 0);
    EXPECT_EQ(baked.river().mouth.into, Mouth::Into::river);
    EXPECT_GE(std::ranges::count(solution.rivers, Mouth{Mouth::Into::river, "brook"}, &River::mouth), 1);
    const Centreline sketch(baked.river(), {});
    for (const River& river : std::span(solution.rivers).subspan(1)) {
        const auto beside = [&](const Station& s) { return sketch.line().nearest(s.at).distance < 20; };
        EXPECT_LT(std::ranges::count_if(river.stations, beside), 40) << river.name;
    }
}

TEST(Streams, KeepTheirNamesAndLinesWhenAnotherBasinChanges) {
    const auto two_basins = [](Vec2 p) { return hills(p) + 40 * smoothstep(250, 0, std::abs(p.y - 800)); };
    const SolveSettings settings{.network = NetworkSettings{.min_catchment = 0.04}};
    const Grid grid = Grid::plain(301, 401, 4);
    const Baked before(terrain_of(grid, two_basins), {}, settings);
    const Baked after(terrain_of(grid, two_basins), {sketch_of({{100, 1350}, {1200, 1300}}, 14)}, settings);
    EXPECT_EQ(after.faults(), "");
    int compared = 0;
    for (const River& river : before.world.solution.rivers) {
        if (river.stations.front().at.y < 700) {
            const auto same = std::ranges::find(after.world.solution.rivers, river.name, &River::name);
            ASSERT_NE(same, after.world.solution.rivers.end()) << river.name;
            EXPECT_TRUE(same->stations == river.stations) << river.name;
            ++compared;
        }
    }
    EXPECT_GE(compared, 3);
}

TEST(Streams, ANameThatClashesWithAnAutomaticOneIsRefused) {
    const SolveSettings settings{.springs = {{"stream-40-84", {40, 516}, 4}, {.at = {40, 84}}}};
    EXPECT_THROW(Baked(fork(0), {}, settings), InputError);
}

TEST(FlowGraph, ConservesWaterAndRefusesCircles) {
    FlowGraph graph;
    const std::size_t trunk = graph.add_course(10);
    const std::size_t branch = graph.add_course(4);
    const std::size_t backwards = graph.add_course(4);
    graph.join(branch, {trunk, 8});
    graph.join(backwards, {trunk, 1});
    graph.divert({trunk, 3}, 0.25, Link{branch, 0});
    graph.divert({trunk, 5}, 0.5, Link{backwards, 0});
    graph.join(trunk, {branch, 2});
    graph.pour({trunk, 0}, 8);
    EXPECT_EQ(graph.flows(trunk), (std::vector<double>{8, 8, 8, 6, 6, 6, 6, 6, 8, 8}));
    EXPECT_EQ(graph.flows(branch).back(), 2);
    EXPECT_EQ(graph.flows(backwards).back(), 0);
}

TEST(PlantedNetworkFaults, AtAJunction) {
    Baked baked(fork(0), {}, {.springs = {{"north", {40, 516}, 4}, {"south", {40, 84}, 5}}});
    ASSERT_EQ(baked.faults(), "");
    auto& rivers = baked.world.solution.rivers;
    const River tributary = rivers[1];

    rivers[1].stations.back().surface -= 0.3;
    ASSERT_EQ(baked.faults_of("mouths").size(), 1U);
    EXPECT_NEAR(baked.faults_of("mouths")[0].size, 0.3, 1e-3);

    rivers[1] = tributary;
    rivers[1].stations.back().discharge = 6;
    ASSERT_EQ(baked.faults_of("junctions").size(), 1U);
    EXPECT_NEAR(baked.faults_of("junctions")[0].size, 2, 1e-3);

    rivers[1] = tributary;
    rivers[1].mouth = {};
    for (Station& station : rivers[1].stations) {
        station.at += Vec2{-30, -150};
    }
    ASSERT_EQ(baked.faults_of("junctions").size(), 1U);
    EXPECT_NE(baked.faults_of("junctions")[0].what.find("crosses"), std::string::npos);

    rivers[1] = tributary;
    rivers[0].mouth = {Mouth::Into::river, "north"};
    EXPECT_NE(baked.faults().find("circle"), std::string::npos);
}

} // namespace
} // namespace headwater::test
