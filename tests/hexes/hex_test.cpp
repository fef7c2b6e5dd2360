#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "hexes/basin.hpp"
#include "hexes/lattice.hpp"
#include "hexes/maps.hpp"
#include "support/refusal.hpp"

namespace headwater::test {
namespace {

const HexSettings small_hexes{.seed = 3, .layout = {.width = 1000}, .cell_size = 5};

/// Three high hexes drain into the middle one, and that to the east. The other two pass it by.
HexMap three_inflows(const HexSettings& settings = small_hexes) {
    const auto height = [](Hex hex) {
        if (hex.q == 1) {
            return hex.r == 0 ? 10 : 20;
        }
        return hex == Hex() ? 40 : 100 - 58 * (hex == Hex{0, 1} ? 1 : 0) + 3 * hex.r;
    };
    return solve_hexes(hexes_from(1, height), settings, {{"beck", {{0, -1}, {0, 0}}}});
}

TEST(HexLayout, CentresCornersAndPointsAgree) {
    for (const bool flat_top : {false, true}) {
        const HexLayout layout{1200, flat_top};
        const Hex hex{-3, 7};
        const auto corners = layout.corners(hex);
        for (int side = 0; side < Hex::sides; ++side) {
            const Vec2 middle = mix(corners.at(side), corners.at((side + 1) % Hex::sides), 0.5);
            EXPECT_NEAR(distance(layout.centre(hex), layout.centre(hex.beyond(side))), 1200, 1e-9);
            EXPECT_EQ(layout.hex_at(mix(layout.centre(hex), middle, 0.999)), hex);
            EXPECT_EQ(layout.hex_at(mix(layout.centre(hex), middle, 1.001)), hex.beyond(side));
            EXPECT_EQ(layout.hex_at(mix(layout.centre(hex), corners.at(side), 0.999)), hex);
            EXPECT_EQ(corners.at(side), layout.corners(hex.beyond(side)).at((side + 4) % Hex::sides));
        }
    }
}

TEST(Hexes, EachSideOfAnEdgeComputesTheSamePointLevelAndFlow) {
    const HexMap map = three_inflows();
    const HexLattice lattice(map);
    std::vector<Hex> leaving = lattice.inflows({});
    ASSERT_EQ(leaving.size(), 3);
    double entering = 0;
    for (const Hex hex : leaving) {
        entering += map.flow(hex).discharge;
    }
    const double rain = 0.8 * 0.5 * 10 * area_of_hex(1000) / 31'557'600;
    EXPECT_NEAR(map.flow({}).discharge, entering + rain, 1e-6);

    leaving.push_back({});
    for (const Hex from : leaving) {
        const EdgeCrossing crossing = exit_of(map, from).value_or(EdgeCrossing());
        const Hex to = from.beyond(map.flow(from).exit);
        EXPECT_EQ(map.settings.layout.hex_at(crossing.at - crossing.heading / 100), from);
        EXPECT_EQ(map.settings.layout.hex_at(crossing.at + crossing.heading / 100), to);
        // Each side's own basin, with nothing of the other.
        for (const HexBasin& basin : basins_near(lattice, Box::around(crossing.at, 1), {})) {
            const auto reach = std::ranges::find_if(
                basin.reaches, [&](const HexReach& one) { return basin.hex == from ? one.runs_on : one.from == from; });
            if (basin.hex != from && basin.hex != to) {
                continue;
            }
            ASSERT_NE(reach, basin.reaches.end());
            const auto& stations = reach->river.stations;
            const Station& station = basin.hex == from ? stations.back() : stations.front();
            const Vec2 step =
                basin.hex == from ? station.at - stations[stations.size() - 2].at : stations[1].at - station.at;
            EXPECT_EQ(station.at, crossing.at);
            EXPECT_EQ(station.surface, crossing.level);
            EXPECT_EQ(station.discharge, crossing.discharge);
            EXPECT_GT(dot(unit(step), crossing.heading), 0.99);
            EXPECT_EQ(reach->river.name, river_name(map, from));
        }
    }
}

TEST(Hexes, TheWatersTextureRunsOnAcrossARim) {
    const HexMap map = three_inflows();
    const EdgeCrossing crossing = exit_of(map, {}).value_or(EdgeCrossing());
    const auto run_at_crossing = [&](Hex hex) {
        for (const River& river : hex_rivers(map, window_of(map.settings.layout, grid_of(map), hex)).rivers) {
            const auto found = std::ranges::find(river.stations, crossing.at, &Station::at);
            if (found == river.stations.end()) {
                continue;
            }
            // It is stretched a little between crossings, and never jumps.
            const std::vector<double> along = distances_along(river);
            for (std::size_t i = 1; i < along.size(); ++i) {
                EXPECT_NEAR((river.texture_runs[i] - river.texture_runs[i - 1]) / (along[i] - along[i - 1]), 1, 0.5);
            }
            return river.texture_runs[found - river.stations.begin()];
        }
        return 0.0;
    };
    EXPECT_GT(run_at_crossing({0, 0}), 1000);
    EXPECT_EQ(run_at_crossing({0, 0}), run_at_crossing({1, 0}));
}

TEST(Hexes, InflowsMeetOneAtATimeInsideTheRim) {
    for (std::uint64_t seed = 1; seed < 200; seed += 2) {
        const HexMap map = random_hex_map(seed);
        const HexLattice lattice(map);
        const StreamTree tree = stream_trees(lattice, {Hex()}, {}).front();
        std::vector<int> donors(tree.knots.size());
        for (const HexKnot& knot : tree.knots) {
            if (knot.trunk && knot.below != no_knot) {
                ++donors[knot.below];
                EXPECT_EQ(lattice.hex_of(knot.node), Hex());
            }
        }
        if (const auto inflows = std::ssize(lattice.inflows({})); !tree.tarn && inflows > 0) {
            EXPECT_EQ(std::ranges::count(donors, 2), inflows - 1) << "seed " << seed;
        }
    }
}

TEST(Hexes, WithNoRoughnessASteadySlopeIsAPlaneAndTheExponentSharpensAStep) {
    HexSettings settings = small_hexes;
    settings.roughness = 0;
    const auto plane = [](Vec2 point) { return 500 + 0.03 * point.x - 0.02 * point.y; };
    const HexMap slope =
        solve_hexes(hexes_from(4, [&](Hex hex) { return plane(settings.layout.centre(hex)); }), settings, {});
    const std::vector<Vec2> points{{0, 0}, {500, 0}, {123, -456}, {-700, 310}};
    for (std::size_t i = 0; i < points.size(); ++i) {
        EXPECT_NEAR(upland_at(slope, points)[i].height, plane(points[i]), 1e-3);
    }
    const auto beside_step = [&](double exponent) {
        settings.exponent = exponent;
        const HexMap step = solve_hexes(hexes_from(4, [](Hex hex) { return hex.r > 0 ? 0 : 100; }), settings, {});
        return upland_at(step, std::array{Vec2{0, -250}}).front().height;
    };
    EXPECT_LT(beside_step(1) + 5, beside_step(3));
    EXPECT_LT(beside_step(3) + 5, beside_step(8));
    EXPECT_LE(beside_step(8), 100);
}

TEST(Hexes, TheLandIsNoSteeperAndNoMoreCreasedAtRimsThanElsewhere) {
    const HexMap map = solve_hexes(generate_hexes({.rings = 3, .relief = 200}, small_hexes.layout, 5), small_hexes, {});
    const Heightmap land = hex_ground(map)->read(grid_of(map).whole(), {});
    const Grid& grid = land.grid();
    std::array<Vec3, 2> sums; // Steps, creases and counts; inside, then across a rim.
    for_each_sample(grid.whole().grown(-2), [&](int column, int row) {
        const auto hex_at = [&](int c) { return map.settings.layout.hex_at(grid.origin() + grid.local(c, row)); };
        const double step = land.at(column + 1, row) - land.at(column, row);
        const double crease = land.at(column + 2, row) - land.at(column - 1, row) - 3 * step;
        if (Vec3& sum = sums.at(hex_at(column) == hex_at(column + 1) ? 0 : 1); !std::isnan(crease)) {
            sum = sum + Vec3{std::abs(step), std::abs(crease), 1};
        }
    });
    ASSERT_GT(sums[1].z, 5000);
    EXPECT_NEAR(sums[1].x / sums[1].z, sums[0].x / sums[0].z, 0.15 * sums[0].x / sums[0].z);
    EXPECT_NEAR(sums[1].y / sums[1].z, sums[0].y / sums[0].z, 0.15 * sums[0].y / sums[0].z);
}

TEST(Hexes, ASmallerCatchmentDrawsMoreStreamsAndSomeCrossRims) {
    const auto rivers_for = [](double min_catchment) {
        HexSettings settings = small_hexes;
        settings.min_catchment = min_catchment;
        const HexMap map = three_inflows(settings);
        return hex_rivers(map, grid_of(map).whole()).rivers;
    };
    const std::vector<River> many = rivers_for(0.03);
    EXPECT_GT(many.size(), 2 * rivers_for(0.4).size());
    EXPECT_TRUE(std::ranges::any_of(many, [](const River& river) {
        return river.name.starts_with("stream_") && small_hexes.layout.hex_at(river.stations.front().at) !=
                                                        small_hexes.layout.hex_at(river.stations.back().at);
    }));
    for (const River& river : many) {
        EXPECT_NE(river.mouth.into, Mouth::Into::end);
    }
    EXPECT_EQ(rivers_for(100).size(), 1); // The fixed one.
}

TEST(Hexes, AFixedRiverCutsThroughHigherHexes) {
    const std::vector<Hex> course{{-2, 0}, {-1, 0}, {0, 0}, {0, 1}, {1, 1}, {2, 1}};
    const HexMap map =
        solve_hexes(hexes_from(2, [](Hex hex) { return 100 + 12 * hex.q; }), small_hexes, {{"Aske", course, 3}});
    const BakedHexes baked(map);
    EXPECT_EQ(baked.faults(), "");
    const auto river = std::ranges::find(baked.world.solution.rivers, "Aske", &River::name);
    ASSERT_NE(river, baked.world.solution.rivers.end());
    std::vector<Hex> passed;
    for (const Station& station : river->stations) {
        if (const Hex hex = map.settings.layout.hex_at(station.at); passed.empty() || passed.back() != hex) {
            passed.push_back(hex);
        }
    }
    EXPECT_EQ(passed, course);
    EXPECT_GE(river->stations.front().discharge, 3);
}

TEST(Hexes, AHollowHoldsALakeAndALowEdgeTheSea) {
    HexSettings settings = small_hexes;
    settings.sea_level = 0;
    const auto height = [](Hex hex) { return hex.q == 2 ? -20 : 60 - 10 * hex.q - (hex == Hex() ? 30 : 0); };
    const BakedHexes baked(solve_hexes(hexes_from(2, height), settings, {}));
    const Solution& solution = baked.world.solution;
    EXPECT_EQ(baked.faults(), "");
    ASSERT_EQ(solution.lakes.size(), 1);
    EXPECT_LT(baked.world.ground.at(Vec2{}), solution.lakes[0].level - 1);
    const auto outlet = std::ranges::find(solution.rivers, solution.lakes[0].outlet, &River::name);
    ASSERT_NE(outlet, solution.rivers.end());
    EXPECT_EQ(outlet->stations.front().surface, solution.lakes[0].level);
    EXPECT_EQ(outlet->mouth.into, Mouth::Into::sea);

    settings.lake_depth = 25;
    EXPECT_EQ(solve_hexes(hexes_from(2, height), settings, {}).flow({}).water, HexWater::river);
}

TEST(Hexes, FixedRiversThatCannotFlowAreRefused) {
    const auto solve_with = [](const std::vector<FixedRiver>& fixed) {
        return [=] { return solve_hexes(hexes_from(1, [](Hex) { return 10; }), small_hexes, fixed); };
    };
    expect_refusal(solve_with({{"a", {{-1, 0}, {1, 0}}}}), {"river 'a'", "[-1, 0]", "no neighbour"});
    expect_refusal(solve_with({{"a", {{2, 0}, {1, 0}}}}), {"[2, 0]", "no such hex"});
    expect_refusal(solve_with({{"a", {{0, 0}, {1, 0}}}, {"b", {{0, 0}, {0, 1}}}}), {"river 'b'", "one exit"});
    expect_refusal(solve_with({{"a", {{0, 0}, {1, 0}, {0, 1}, {0, 0}}}}), {"back into itself"});
    expect_refusal(solve_with({{"a", {{0, 0}, {1, 0}}}, {"a", {{0, 1}, {1, 0}}}}), {"that name"});
}

TEST(Hexes, SeededHeightsSpanTheReliefAndAnIslandHasSeaAllRound) {
    const HexHeights hills = generate_hexes({.rings = 6, .relief = 250}, {}, 4);
    const HexHeights island = generate_hexes({.rings = 6, .relief = 250, .landform = Landform::island}, {}, 4);
    std::set<float> heights;
    for_each_hex(hills, [&](Hex hex) {
        heights.insert(hills.at(hex));
        EXPECT_TRUE(steps_between(hex, {}) < 6 || island.at(hex) < 0);
    });
    EXPECT_EQ(*heights.begin(), 0);
    EXPECT_EQ(*heights.rbegin(), 250);
    EXPECT_EQ(std::ranges::count_if(island.heights, [](float height) { return !std::isnan(height); }), 127);
}

} // namespace
} // namespace headwater::test
