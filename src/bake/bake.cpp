#include "headwater/bake.hpp"

#include <utility>

#include "bake/disk_steps.hpp"
#include "bake/folder.hpp"
#include "bake/inputs.hpp"
#include "bake/planet_bake.hpp"
#include "bake/world_files.hpp"
#include "core/parallel.hpp"
#include "headwater/carve.hpp"
#include "headwater/identity.hpp"
#include "headwater/solve.hpp"
#include "headwater/verify.hpp"
#include "io/geotiff.hpp"
#include "io/output_folder.hpp"

namespace headwater {
namespace {

Solution solve_recipe(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground, const Context& context) {
    try {
        return solve(ground, inputs.sketches, inputs.settings, context);
    } catch (const InputError& error) {
        refuse_solve(recipe, inputs, error);
    }
}

World carved(Heightmap ground, Solution solution, const Context& context) {
    SparseHeights changes = carve(ground, solution, context);
    exchange(ground, changes);
    return {std::move(ground), std::move(changes), std::move(solution)};
}

FolderSettings folder_settings(const Recipe& recipe, const Inputs& inputs) {
    const auto* file = std::get_if<TerrainFile>(&recipe.terrain);
    const Terrain* terrain = inputs.ground->terrain;
    return {.water = recipe.water,
            .own_crs = terrain != nullptr ? terrain->own_crs() : "",
            .height_range = file != nullptr ? file->height_range : std::nullopt};
}

Report run(const Recipe& recipe, const BakeOptions& options, const Context& caller) {
    std::vector<std::string> notices;
    Context context = caller;
    context.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        caller.notice(text);
    };

    Inputs inputs = open_inputs(recipe, context);
    if (options.rivers) {
        inputs.files.push_back(*options.rivers);
    }
    std::optional<OutputFolder> out;
    if (!options.dry_run) {
        out.emplace(options.out, inputs.files);
    }
    Heightmap ground = inputs.ground->heights->read(inputs.ground->heights->grid().whole(), context);
    if (options.goal == Goal::ground) {
        if (out) {
            write_heights(out->staging() / files::height, ground, context);
            out->commit(context);
        }
        return {.notices = notices};
    }

    Solution solution = options.rivers ? saved_solution(*options.rivers, ground, context)
                                       : solve_recipe(recipe, inputs, ground, context);
    const bool carves = !out || options.goal != Goal::solution || asks_for_places(inputs);
    World world = carves ? carved(std::move(ground), std::move(solution), context)
                         : World{std::move(ground), SparseHeights(), std::move(solution)};
    const std::vector<FoundPlace> places = settle_places(world, inputs, context);
    if (!out) {
        return {.figures = measure(world), .notices = notices, .world = world_id(world.solution)};
    }
    if (!inputs.disks.empty()) {
        out->write(files::places,
                   places_geojson(places, inputs.disks, world.ground.grid().crs, world_id(world.solution)));
    }
    Report report = write_world(*out, std::move(world), folder_settings(recipe, inputs), options, notices, context);
    context.check_cancel();
    out->commit(context);
    return report;
}

} // namespace

Report bake(const Recipe& recipe, const BakeOptions& options, const Context& context) {
    Report report;
    with_threads(options.threads, [&] {
        report = recipe.planet || options.patch ? bake_planet(recipe, options, context) : run(recipe, options, context);
    });
    return report;
}

} // namespace headwater
