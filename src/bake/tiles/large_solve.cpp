#include "bake/tiles/large_solve.hpp"

#include <fmt/core.h>

#include "bake/disk_steps.hpp"
#include "bake/folder.hpp"
#include "bake/tiles/budget.hpp"
#include "bake/tiles/digest.hpp"
#include "headwater/carve.hpp"
#include "headwater/identity.hpp"
#include "io/solution_file.hpp"

namespace headwater {
namespace {

std::optional<LargeSolution> solved_earlier(const std::filesystem::path& folder, std::uint64_t solved_from) {
    const std::optional<TileList> list = read_tile_list(folder / files::tile_list);
    if (!list || list->solved_from != solved_from) {
        return std::nullopt;
    }
    try {
        LargeSolution saved{.solution = read_solution(folder / files::rivers),
                            .list = {.solved_from = solved_from, .solve_notices = list->solve_notices}};
        return digest_of(saved.solution) == list->solution ? std::optional(std::move(saved)) : std::nullopt;
    } catch (const InputError&) { // It is missing or damaged, and solving makes it again.
        return std::nullopt;
    }
}

LargeSolution own_solution(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground,
                           const BakeOptions& options, const Context& context, const Context& aside) {
    const std::uint64_t solved_from = digest_of_solve(ground, inputs.sketches, inputs.settings);
    for (const std::filesystem::path& folder : {OutputFolder::unfinished_in(options.out), options.out}) {
        if (auto saved = options.out.empty() ? std::nullopt : solved_earlier(folder, solved_from)) {
            aside.notice("The ground and the rivers' settings are unchanged, so the earlier solution is kept.");
            std::ranges::for_each(saved->list.solve_notices, [&](const std::string& text) { context.notice(text); });
            return std::move(*saved);
        }
    }
    LargeSolution solved{.list = {.solved_from = solved_from}};
    Context noting = context;
    noting.on_notice = [&](const std::string& text) { context.notice(solved.list.solve_notices.emplace_back(text)); };
    solved.solution = solve_recipe(recipe, inputs, ground, noting);
    return solved;
}

} // namespace

void require_feasible(const Recipe& recipe, const Inputs& inputs, const BakeOptions& options) {
    const Grid& grid = inputs.ground->heights->grid();
    const TileLayout layout(grid, recipe.tile_size.value_or(TileLayout::usual_size));
    static_cast<void>(tiles_within(options.memory * gigabyte, layout, {}));
    if (options.goal != Goal::ground && is_large(grid.whole()) && asks_for_places(inputs)) {
        throw InputError(fmt::format("{}: a disk asks for places, and the search for them needs the whole carved map, "
                                     "which at {} x {} samples is too large to hold. Name them with [[place]] in the "
                                     "recipe instead, or use larger cells.",
                                     recipe.file.string(), grid.columns, grid.rows));
    }
}

LargeSolution solve_or_resume(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground,
                              const BakeOptions& options, const Context& context, const Context& aside) {
    LargeSolution solved = options.rivers ? LargeSolution{.solution = saved_solution(*options.rivers, ground, context)}
                                          : own_solution(recipe, inputs, ground, options, context, aside);
    const bool carves = asks_for_places(inputs);
    World world{carves ? ground.copy() : Heightmap(ground.grid(), {}), SparseHeights(), std::move(solved.solution)};
    if (carves) {
        world.before = carve(world.ground, world.solution, context);
        exchange(world.ground, world.before);
    }
    const std::vector<FoundPlace> places = settle_places(world, inputs, context);
    solved.solution = std::move(world.solution);
    solved.list.world = solved.solution.world = world_id(solved.solution);
    solved.list.solution = digest_of(solved.solution);
    solved.list.tile_size = recipe.tile_size.value_or(TileLayout::usual_size);
    if (!inputs.disks.empty()) {
        solved.places = places_geojson(places, inputs.disks, ground.grid().crs, solved.list.world);
    }
    release_free_memory();
    return solved;
}

} // namespace headwater
