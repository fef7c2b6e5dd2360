#include "headwater/bake.hpp"

#include <fmt/core.h>

#include <utility>

#include "bake/disk_steps.hpp"
#include "bake/folder.hpp"
#include "bake/hex_bake.hpp"
#include "bake/inputs.hpp"
#include "bake/planet_bake.hpp"
#include "bake/tiles/large_bake.hpp"
#include "bake/window_bake.hpp"
#include "bake/world_files.hpp"
#include "core/parallel.hpp"
#include "headwater/carve.hpp"
#include "headwater/identity.hpp"
#include "headwater/verify.hpp"
#include "io/geotiff.hpp"
#include "io/output_folder.hpp"

namespace headwater {
namespace {

World carved(Heightmap ground, Solution solution, const Context& context) {
    SparseHeights changes = carve(ground, solution, context);
    exchange(ground, changes);
    return {std::move(ground), std::move(changes), std::move(solution)};
}

/// Passes each notice on to the caller, and keeps it too.
Context keeping_notices(const Context& caller, std::vector<std::string>& notices) {
    Context context = caller;
    context.on_notice = [&caller, &notices](const std::string& text) {
        notices.push_back(text);
        caller.notice(text);
    };
    return context;
}

WindowSource solved_window_source(const Recipe& recipe, const Inputs& inputs, Window window, const BakeOptions& options,
                                  const Context& context) {
    if (goes_in_tiles(recipe, inputs.ground->heights->grid())) {
        return large_window_source(recipe, inputs, window, options, context);
    }
    Heightmap ground = inputs.ground->heights->read(inputs.ground->heights->grid().whole(), context);
    Solution solution = solve_recipe(recipe, inputs, ground, context);
    if (!asks_for_places(inputs)) {
        return window_source(ground, solution, window);
    }
    World world = carved(std::move(ground), std::move(solution), context);
    settle_places(world, inputs, context);
    exchange(world.ground, world.before);
    return window_source(world.ground, world.solution, window);
}

Report run_window(const Recipe& recipe, Window window, const BakeOptions& options, const Context& caller) {
    std::vector<std::string> notices;
    const Context context = keeping_notices(caller, notices);
    if (options.goal == Goal::solution) {
        throw InputError("a solution is of the whole map. Leave the window out");
    }
    // Only a solve needs the rainfall, whose map costs as much as the whole ground.
    Recipe needed = recipe;
    if (options.rivers || options.goal == Goal::ground) {
        needed.rainfall.reset();
    }
    Inputs inputs = open_inputs(needed, context);
    const Ground& heights = *inputs.ground->heights;
    require_on_map(window, heights.grid(), recipe.file);
    refuse_large_window(window);
    if (recipe.rainfall) {
        inputs.files.push_back(recipe.rainfall->file);
    }
    if (options.rivers) {
        inputs.files.push_back(*options.rivers);
    }
    std::optional<OutputFolder> out;
    if (!options.dry_run) {
        out.emplace(options.out, inputs.files);
    }
    Report report;
    if (options.goal != Goal::ground) {
        WindowSource source = options.rivers ? saved_window_source(heights, *options.rivers, window, context)
                                             : solved_window_source(recipe, inputs, window, options, context);
        if (asks_for_places(inputs)) {
            context.notice(fmt::format("a window has no {}. Its {} names the disks' places that stand in it.",
                                       files::places, files::rivers));
        }
        report = write_part(out ? &*out : nullptr, std::move(source.ground), source.around,
                            {.window = window, .trims_water = true, .map_world = source.map_world},
                            folder_settings(recipe, inputs), options, notices, context);
    } else if (out) {
        write_heights(out->staging() / files::height, heights.read(window, context), context);
    }
    report.notices = notices;
    context.check_cancel();
    if (out) {
        out->commit(context);
    }
    return report;
}

Report run(const Recipe& recipe, const BakeOptions& options, const Context& caller) {
    std::vector<std::string> notices;
    const Context context = keeping_notices(caller, notices);
    Inputs inputs = open_inputs(recipe, context);
    if (options.rivers) {
        inputs.files.push_back(*options.rivers);
    }
    if (goes_in_tiles(recipe, inputs.ground->heights->grid())) {
        return bake_large(recipe, inputs, options, notices, context, caller);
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
    world.solution.world = world_id(world.solution);
    if (!out) {
        return {.figures = measure(world), .notices = notices, .world = world.solution.world};
    }
    if (!inputs.disks.empty()) {
        out->write(files::places, places_geojson(places, inputs.disks, world.ground.grid().crs, world.solution.world));
    }
    Report report = write_world(*out, std::move(world), folder_settings(recipe, inputs), options, notices, context);
    context.check_cancel();
    out->commit(context);
    return report;
}

} // namespace

Report bake(const Recipe& recipe, const BakeOptions& options, const Context& context) {
    if (recipe.planet && options.window) {
        throw InputError(
            fmt::format("{}: a planet has no --window. Bake a part of it with --patch LAT,LON", recipe.file.string()));
    }
    Report report;
    with_threads(options.threads, [&] {
        if (recipe.hexes || options.hex) {
            report = bake_hexes(recipe, options, context);
        } else if (recipe.planet || options.patch) {
            report = bake_planet(recipe, options, context);
        } else if (options.window) {
            report = run_window(recipe, *options.window, options, context);
        } else {
            report = run(recipe, options, context);
        }
    });
    return report;
}

} // namespace headwater
