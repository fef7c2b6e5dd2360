#include "trial.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "bake/inputs.hpp"
#include "core/parallel.hpp"
#include "headwater/carve.hpp"
#include "headwater/verify_water.hpp"
#include "io/geotiff.hpp"

namespace headwater::soak {
namespace {

constexpr unsigned seconds_to_hang = 60;

void save_world(const std::filesystem::path& folder, const Heightmap& ground, const RecipeText& text) {
    create_directories(folder);
    remove(folder / "ground.tif");
    write_heights(folder / "ground.tif", ground);
    std::ofstream(folder / "recipe.toml") << text(ground.grid().origin());
}

World solved_world(const std::filesystem::path& folder, Recipe& recipe) {
    recipe = read_recipe(folder / "recipe.toml");
    const Inputs inputs = open_inputs(recipe, {});
    Heightmap ground = inputs.ground->heights->read(inputs.ground->heights->grid().whole(), {});
    Solution solution = solve_recipe(recipe, inputs, ground, {});
    return {std::move(ground), SparseHeights(), std::move(solution)};
}

bool has_same_rivers(const Solution& a, const Solution& b) {
    const auto same_station = [&](Station one, const Station& other) {
        const bool same_place = distance(one.at - a.origin, other.at - b.origin) < 1e-6;
        one.at = other.at;
        return same_place && one == other;
    };
    return a.lakes.size() == b.lakes.size() &&
           std::ranges::equal(a.rivers, b.rivers, [&](const River& one, const River& other) {
               return one.name == other.name && std::ranges::equal(one.stations, other.stations, same_station);
           });
}

Verdict verdict_on(const std::filesystem::path& folder, const Heightmap& ground, const RecipeText& text, bool moves) {
    save_world(folder, ground, text);
    Recipe recipe;
    World world = solved_world(folder, recipe);
    const std::vector<Fingerprint> uncarved = fingerprints_of(world.ground, world.solution);
    world.before = carve(world.ground, world.solution);
    exchange(world.ground, world.before);
    const Water water = build_water(world.ground, world.solution, recipe.water);
    for (const std::vector<Check>& checks :
         {verify(world, uncarved), verify_water(world, {&water.surface, 1}, water.patches)}) {
        for (const Check& check : checks) {
            if (!check.faults.empty()) {
                return {check.name, describe(check.faults.front())};
            }
        }
    }
    if (moves) {
        Grid grid = ground.grid();
        grid.west += 412'345;
        grid.north -= 5'432'198;
        Heightmap moved(grid);
        std::ranges::copy(ground.samples(), moved.samples().begin());
        save_world(folder, moved, text);
        if (!has_same_rivers(world.solution, solved_world(folder, recipe).solution)) {
            return {"moved", "its rivers change when its georeferencing moves"};
        }
    }
    return {"passed", ""};
}

} // namespace

Verdict try_world(const std::filesystem::path& folder, const Heightmap& ground, const RecipeText& text, bool moves) {
    create_directories(folder);
    const pid_t child = fork();
    if (child == 0) {
        alarm(seconds_to_hang);
        Verdict verdict;
        try {
            with_threads(1, [&] { verdict = verdict_on(folder, ground, text, moves); });
        } catch (const InputError& error) {
            verdict = {"refused", error.what()};
        } catch (const std::exception& error) {
            verdict = {"crash", error.what()};
        }
        std::ofstream(folder / "verdict") << verdict.kind << '\n' << verdict.words;
        _exit(0);
    }
    if (int status = 0; child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        return {WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "hang" : "crash",
                fmt::format("wait status {}", status)};
    }
    Verdict verdict;
    std::ifstream told(folder / "verdict");
    std::getline(std::getline(told, verdict.kind), verdict.words);
    return verdict;
}

} // namespace headwater::soak
