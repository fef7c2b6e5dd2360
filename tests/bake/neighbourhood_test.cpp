#include "headwater/neighbourhood.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <optional>

#include "core/extent.hpp"
#include "core/hashed_memo.hpp"
#include "core/shapes.hpp"
#include "headwater/carve.hpp"
#include "headwater/solve.hpp"
#include "support/baked.hpp"
#include "support/random_world.hpp"
#include "water/maps.hpp"

namespace headwater::test {
namespace {

/// All that follows the solve, on the whole map or on a neighbourhood.
struct Made {
    Made(Heightmap uncarved, const Solution& solution, const WaterSettings& settings = {})
        : ground(carved(std::move(uncarved), solution)), water(build_water(ground, solution, settings)),
          maps(water_maps(ground, solution, water)) {}

    static Heightmap carved(Heightmap ground, const Solution& solution) {
        SparseHeights changes = carve(ground, solution);
        exchange(ground, changes);
        return ground;
    }

    Heightmap ground;
    Water water;
    WaterMaps maps;
};

/// Each triangle that comes into a window: where its first corner is, and a hash of its vertices.
/// One that is off the map counts at the nearest place on it.
using Prints = std::vector<std::tuple<double, double, std::uint64_t>>;
Prints prints_in(const Mesh& mesh, const Grid& grid, Window window, bool with_uvs = true) {
    Prints prints;
    for (const Triangle& triangle : mesh.triangles) {
        Box box;
        std::uint64_t hash = 0;
        for (const std::uint32_t corner : triangle) {
            const Vertex& v = mesh.vertices[corner];
            box.include(grid.local_bounds().clamp(v.at.plan()));
            hash = folded(hash, {v.at.x, v.at.y, v.at.z, v.normal.x, v.normal.y, v.normal.z, v.uv.x,
                                 with_uvs ? v.uv.y : 0, v.flow.x, v.flow.y, v.depth, v.foam, v.opacity});
        }
        if (box.overlaps(local_box(grid, window).grown(grid.cell() / 2))) {
            prints.emplace_back(mesh.vertices[triangle[0]].at.x, mesh.vertices[triangle[0]].at.y, hash);
        }
    }
    std::ranges::sort(prints);
    return prints;
}

/// A line for each thing that differs in a window.
std::string differences_in(Window window, const Made& a, const Made& b, bool with_uvs = true) {
    const Grid& grid = a.ground.grid();
    std::string lines;
    const auto samples = [&](const std::string& name, const auto& one, const auto& other) {
        using Bits = std::array<char, sizeof(one.at(0, 0))>;
        std::string found;
        for_each_sample(window, [&](int column, int row) {
            if (std::bit_cast<Bits>(one.at(column, row)) != std::bit_cast<Bits>(other.at(column, row))) {
                found = name + " at " + std::to_string(column) + ", " + std::to_string(row) + "\n";
            }
        });
        lines += found;
    };
    samples("height", a.ground, b.ground);
    samples("level", a.maps.level, b.maps.level);
    samples("flow", a.maps.flow, b.maps.flow);
    for (const auto mask : {&WaterMaps::water, &WaterMaps::bed, &WaterMaps::bank, &WaterMaps::foam,
                            &WaterMaps::corridor, &WaterMaps::hole}) {
        samples("a mask", a.maps.*mask, b.maps.*mask);
    }
    for (const auto& [name, mesh] :
         {std::pair("surface", &Water::surface), {"curtains", &Water::curtains}, {"spray", &Water::spray}}) {
        Prints odd;
        std::ranges::set_symmetric_difference(prints_in(a.water.*mesh, grid, window, with_uvs),
                                              prints_in(b.water.*mesh, grid, window, with_uvs),
                                              std::back_inserter(odd));
        lines += odd.empty() ? "" : name + testing::PrintToString(odd) + "\n";
    }
    const auto records = [&](const std::string& name, auto one, auto other, auto place) {
        const Box box = local_box(grid, window).grown(4);
        const auto outside = [&](const auto& record) { return !box.contains((record.*place).plan() - grid.origin()); };
        std::erase_if(one, outside);
        std::erase_if(other, outside);
        lines += one == other ? "" : name + "\n";
    };
    records("falls", a.water.falls, b.water.falls, &Waterfall::lip);
    records("patches", a.water.patches, b.water.patches, &Patch::at);
    records("culverts", a.water.culverts, b.water.culverts, &Culvert::at);
    return lines;
}

Made made_alone(const Heightmap& ground, const Solution& solution, Window window, const WaterSettings& settings = {}) {
    const Neighbourhood around = neighbourhood_of(solution, ground.grid(), window);
    return {ground.copy(around.ground), around.solution, settings};
}

/// HEADWATER_WINDOW_WORLDS=500 runs more of them.
std::uint64_t window_world_count() {
    const char* count = std::getenv("HEADWATER_WINDOW_WORLDS"); // NOLINT(concurrency-mt-unsafe)
    return count != nullptr ? std::stoull(count) : 12;
}

TEST(Neighbourhood, GivesTheWholeMapsBitsInRandomWindowsOfRandomWorlds) {
    int cut_rivers = 0;
    int smaller_grounds = 0;
    std::size_t triangles = 0;
    for (std::uint64_t seed = 1; seed <= window_world_count(); ++seed) {
        const RandomWorld world = seed % 4 == 1 ? random_settled_world(seed, 3) : random_world(seed, 3);
        const Grid& grid = world.ground.grid();
        Solution solution;
        try {
            solution = solve(world.ground, world.sketches, world.settings);
        } catch (const InputError&) {
            continue;
        }
        const WaterSettings settings{.sea = seed % 5 != 0, .spray_per_km = 200};
        const Made whole(world.ground.copy(), solution, settings);
        const auto& vertices = whole.water.surface.vertices;
        for (int i = 0; i < 4 && !vertices.empty(); ++i) {
            const auto chance = [&](int which, std::size_t count) { return stir(stir(seed, i), which) % count; };
            const auto up_to = [&](int which, std::size_t count) { return static_cast<int>(chance(which, count)); };
            const Vec2 wet = grid.index(grid.local_bounds().clamp(vertices[chance(0, vertices.size())].at.plan()));
            const Window window = Window{static_cast<int>(wet.x) - up_to(1, 40), static_cast<int>(wet.y) - up_to(2, 40),
                                         40 + up_to(3, 40), 40 + up_to(4, 40)}
                                      .clipped(grid.whole());
            // Every other one starts from a solution that is cut down already, as a hex's is.
            const Window generous = window.grown(50).clipped(grid.whole());
            const Neighbourhood around = neighbourhood_of(
                i % 2 == 0 ? neighbourhood_of(solution, grid, generous).solution : solution, grid, window);
            const Made part(world.ground.copy(around.ground), around.solution, settings);
            EXPECT_EQ(differences_in(window, whole, part), "") << "seed " << seed << ", window " << i;
            cut_rivers += static_cast<int>(std::ranges::any_of(around.solution.rivers, &River::run_before));
            smaller_grounds += static_cast<int>(2 * around.ground.size() < grid.whole().size());
            triangles += prints_in(part.water.surface, grid, window).size();
        }
    }
    EXPECT_GT(cut_rivers, window_world_count());
    EXPECT_GT(smaller_grounds, window_world_count());
    EXPECT_GT(triangles, 200 * window_world_count());
}

/// A valley that runs east through a lake, under a ridge and over a fall to the sea, past a pit behind the shore.
Heightmap coast_ground() {
    return terrain_of(Grid::plain(1500, 300, 2), [](Vec2 p) {
        const auto bump = [](double metres, double radius) {
            return square(std::max(0.0, 1 - square(metres / radius)));
        };
        return 50 - 0.015 * p.x + 0.04 * std::abs(p.y - 300) + 0.6 * noise(5, p, 60) -
               12 * smoothstep(1990, 2000, p.x) - 9 * bump(distance(p, {700, 300}), 200) + 14 * bump(p.x - 1400, 60) -
               25 * bump(distance(p, {2300, 520}), 50);
    });
}

Solution coast_solution(const Heightmap& ground) {
    Sketch sketch = sketch_of({{20, 300}, {2900, 300}}, 8);
    sketch.corridor = 40;
    return solve(ground, {&sketch, 1}, {.sea_level = 0, .declared_lakes = {{.at = {700, 300}, .level = 36}}});
}

TEST(Neighbourhood, TheTilesOfACoastMakeTheWholeSurfaceAndLeaveItsHollowDry) {
    const Heightmap ground = coast_ground();
    const Grid& grid = ground.grid();
    const Solution solution = coast_solution(ground);
    const Made whole(ground.copy(), solution);
    ASSERT_FALSE(solution.lakes.empty() || whole.water.falls.empty() || whole.water.culverts.empty());
    ASSERT_LT(whole.ground.at({2300, 520}), 0);
    EXPECT_EQ(whole.maps.water.at(1150, 39), 0);
    EXPECT_EQ(whole.maps.water.at(1480, 150), full_mask);
    Prints all;
    for_each_sample({0, 0, 9, 2}, [&](int across, int down) {
        const Window tile = Window{175 * across, 150 * down, 175, 150}.clipped(grid.whole());
        const Made part = made_alone(ground, solution, tile);
        EXPECT_EQ(differences_in(tile, whole, part), "") << across << ", " << down;
        std::ranges::copy(prints_in(part.water.surface, grid, tile), std::back_inserter(all));
    });
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    EXPECT_TRUE(all == prints_in(whole.water.surface, grid, grid.whole()));
}

/// An 8 m river that falls 1 in 1,000, with a station every 4 m between some corners.
River river_through(const std::vector<Vec2>& corners) {
    River river{.name = "brook"};
    for (const Vec2 at : subdivided(corners, 4)) {
        const double surface = 10 - 0.004 * static_cast<double>(river.stations.size());
        river.stations.push_back({at, surface, 8, 1, 1, 5, 30});
    }
    return river;
}

Heightmap rough_plain(const Grid& grid, Window window) {
    Heightmap ground(grid, window);
    for_each_sample(window, [&](int column, int row) {
        ground(column, row) = static_cast<float>(11 + noise(2, grid.local(column, row), 40));
    });
    return ground;
}

Made made_on_plain(const Grid& grid, const Neighbourhood& around) {
    return {rough_plain(grid, around.ground), around.solution};
}

TEST(Neighbourhood, KeepsOnlyThePassesOfARiverAndNoGroundFarFromIt) {
    const Grid grid = Grid::plain(1200, 900, 2);
    Solution solution{.rivers = {river_through({{100, 101}, {2300, 113}, {2300, 1290}, {100, 1301}})}};
    const Window across_both{200, 200, 60, 680};
    const Neighbourhood around = neighbourhood_of(solution, grid, across_both);
    ASSERT_EQ(around.solution.rivers.size(), 2U);
    EXPECT_LT(around.ground.columns, 60 + 2 * 200);
    EXPECT_EQ(differences_in(across_both, Made(rough_plain(grid, grid.whole()), solution), made_on_plain(grid, around)),
              "");

    const Window between{300, 450, 200, 200};
    EXPECT_EQ(neighbourhood_of(solution, grid, between).ground, between.grown(2));
    EXPECT_TRUE(neighbourhood_of(solution, grid, between).solution.rivers.empty());

    solution.rivers[0].stations[700].width = 12;
    solution.rivers.push_back(river_through({{1800, 600}, {2000, 700}}));
    EXPECT_TRUE(neighbourhood_of(solution, grid, across_both).solution == around.solution);
}

TEST(Neighbourhood, OnAVastGridIsAsFineAndOnlyItsUvsFollowTheRunBefore) {
    const Grid grid = Grid::plain(2'000'000, 2'000'000, 2);
    const Window window{1'900'000, 70'000, 150, 150};
    const Vec2 centre = grid.local(window.column + 75, window.row + 75);
    const auto square_at = [&](Vec2 corner, double side) {
        return shifted({{0, 0}, {side, 0}, {side, side}, {0, side}}, centre + corner);
    };
    Solution solution{.sea_level = -5,
                      .rivers = {river_through({centre - Vec2{1500, 311}, centre + Vec2{1500, 311}})},
                      .lakes = {{.level = 12.5, .outline = square_at({-1e5, 90}, 1e5)}},
                      .places = {.areas = {{"town", {{square_at({0, -1e5 - 60}, 1e5), {}}}}}}};
    const Made made = made_on_plain(grid, neighbourhood_of(solution, grid, window));
    const auto& vertices = made.water.surface.vertices;
    EXPECT_TRUE(std::ranges::all_of(vertices, [](const Vertex& v) { return std::fmod(v.at.x * 128, 1) == 0; }));
    EXPECT_TRUE(std::ranges::any_of(vertices, [](const Vertex& v) { return std::fmod(v.at.x * 128, 2) == 1; }));
    const Made wider = made_on_plain(grid, neighbourhood_of(solution, grid, window.grown(170)));
    EXPECT_EQ(differences_in(window, made, wider), "");

    solution.rivers[0].run_before = 1'234'567.89;
    solution.rivers[0].fall_before = 432.1;
    const Made later = made_on_plain(grid, neighbourhood_of(solution, grid, window));
    EXPECT_NE(differences_in(window, made, later), "");
    EXPECT_EQ(differences_in(window, made, later, /*with_uvs=*/false), "");
}

} // namespace
} // namespace headwater::test
