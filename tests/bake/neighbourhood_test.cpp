#include "headwater/neighbourhood.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <optional>

#include "core/extent.hpp"
#include "core/hashed_memo.hpp"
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
            const Neighbourhood around = neighbourhood_of(solution, grid, window);
            const Made part(world.ground.copy(around.ground), around.solution, settings);
            EXPECT_EQ(differences_in(window, whole, part), "") << "seed " << seed << ", window " << i;

            const Solution generous = neighbourhood_of(solution, grid, window.grown(50).clipped(grid.whole())).solution;
            const Neighbourhood again = neighbourhood_of(generous, grid, window);
            EXPECT_TRUE(again.ground == around.ground && again.solution == around.solution)
                << "seed " << seed << ", window " << i;
            cut_rivers += static_cast<int>(std::ranges::any_of(around.solution.rivers, &River::run_before));
            smaller_grounds += static_cast<int>(2 * around.ground.size() < grid.whole().size());
            triangles += prints_in(part.water.surface, grid, window).size();
        }
    }
    EXPECT_GT(cut_rivers, window_world_count());
    EXPECT_GT(smaller_grounds, window_world_count());
    EXPECT_GT(triangles, 200 * window_world_count());
}

} // namespace
} // namespace headwater::test
