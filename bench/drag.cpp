// Times the studio's answer to a dragged point beside a full bake, and checks that the two agree.
//
//     headwater_bench_drag RECIPE CELL_SIZE FOLDER
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <span>
#include <string>

#include "core/maths.hpp"
#include "headwater/bake.hpp"
#include "headwater/live.hpp"
#include "studio/edition.hpp"

namespace {

using namespace headwater;

template <typename Job> double seconds_for(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int run(Recipe recipe, double cell_size, const std::filesystem::path& folder) {
    std::get<ReliefSettings>(recipe.terrain).cell_size = cell_size;
    RiverRecipe& river = recipe.rivers.at(0);
    river.valley = river.sketch.points; // As the studio sets it.
    LiveBake live;
    studio::Edition edition;
    const auto update = [&] {
        LiveChange change = live.update(recipe);
        live.read([&](const LiveState& state) { edition = edition.next(state, change); });
        return change;
    };
    fmt::print("opening: {:.2f} s\n", seconds_for(update));
    std::vector<double> times;
    for (std::size_t i = 0; i < river.sketch.points.size(); ++i) {
        river.sketch.points[i].x += i % 2 == 0 ? 100 : -100;
        LiveChange change;
        times.push_back(seconds_for([&] { change = update(); }));
        fmt::print("point {} moved 100 m: {:.2f} s, {} tiles of ground changed\n", i, times.back(),
                   change.ground.size());
    }
    const double full = seconds_for([&] { (void)bake(recipe, {.out = folder}); });
    const World baked = open_world(folder);
    bool same = false;
    live.read([&](const LiveState& state) {
        same = hash_of(state.world.ground) == hash_of(baked.ground) && state.world.solution == baked.solution &&
               state.water == build_water(baked.ground, baked.solution, recipe.water);
    });
    fmt::print("full bake: {:.2f} s, with {} result\n", full, same ? "the same" : "ANOTHER");
    fmt::print("median drag: {:.2f} s, 1/{:.1f} of that; slowest: 1/{:.1f}\n", median(times), full / median(times),
               full / std::ranges::max(times));
    return same ? 0 : 1;
}

} // namespace

int main(int count, char** words) try {
    const std::span arguments(words, static_cast<std::size_t>(count));
    if (arguments.size() != 4) {
        fmt::print(stderr,
                   "Usage: headwater_bench_drag RECIPE CELL_SIZE FOLDER, for a recipe with generated terrain\n");
        return 2;
    }
    return run(read_recipe(arguments[1]), std::stod(arguments[2]), arguments[3]);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
