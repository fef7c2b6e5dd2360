#include "headwater/bake.hpp"

#include <fmt/core.h>

#include <utility>

#include "bake/folder.hpp"
#include "bake/inputs.hpp"
#include "bake/water_files.hpp"
#include "core/parallel.hpp"
#include "headwater/carve.hpp"
#include "headwater/show.hpp"
#include "headwater/solve.hpp"
#include "headwater/verify.hpp"
#include "io/geotiff.hpp"
#include "io/ground_record.hpp"
#include "io/output_folder.hpp"
#include "io/places/exports.hpp"
#include "io/places/site_record.hpp"
#include "io/solution_file.hpp"

namespace headwater {
namespace {

Solution solve_recipe(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground, const Context& context) {
    try {
        return solve(ground, inputs.sketches, inputs.settings, context);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", recipe.file.string(), error.what()));
    }
}

World carved(Heightmap ground, Solution solution, const Context& context) {
    SparseHeights changes = carve(ground, solution, context);
    exchange(ground, changes);
    return {std::move(ground), std::move(changes), std::move(solution)};
}

/// A saved solution that lies in the output folder is an input, so it keeps its own bytes where it can.
void write_solution(const OutputFolder& out, const Solution& solution, const BakeOptions& options) {
    std::error_code missing;
    if (options.rivers && std::filesystem::equivalent(*options.rivers, options.out / files::rivers, missing) &&
        read_solution(*options.rivers) == solution) {
        std::filesystem::copy_file(*options.rivers, out.staging() / files::rivers);
    } else {
        out.write(files::rivers, solution_json(solution));
    }
}

/// What those who build beside the water need.
void write_footprints(const OutputFolder& out, const Inputs& inputs, const Heightmap& ground, const Solution& solution,
                      Goal goal) {
    const Grid& grid = ground.grid();
    out.write(files::corridors, corridors_geojson(solution, grid.crs));
    if (!solution.crossings.empty()) {
        out.write(files::crossings, crossings_geojson(solution, grid.crs));
    }
    const Terrain* terrain = inputs.ground->terrain;
    SiteRecord site{
        .grid = grid, .own_crs = terrain != nullptr ? terrain->own_crs() : "", .has_spread = goal == Goal::solution};
    if (site.has_spread) {
        site.spread = spread_waters(ground, solution);
    }
    out.write(files::site, site_json(site));
}

void write_carved(const OutputFolder& out, const Recipe& recipe, Heightmap ground, Solution solution,
                  const Context& context) {
    const Grid grid = ground.grid();
    const auto* file = std::get_if<TerrainFile>(&recipe.terrain);
    out.write(files::ground, ground_json({grid.columns, grid.rows, file != nullptr ? file->height_range : std::nullopt,
                                          fingerprints_of(ground, solution)}));
    const World world = carved(std::move(ground), std::move(solution), context);
    write_heights(out.staging() / files::height, world.ground, context);
    write_sparse_heights(out.staging() / files::before, world.before, grid);
}

Report run(const Recipe& recipe, const BakeOptions& options, const Context& caller) {
    Report report;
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
    if (!out) {
        return {.figures = measure(carved(std::move(ground), std::move(solution), context)), .notices = notices};
    }
    write_solution(*out, solution, options);
    write_footprints(*out, inputs, ground, solution, options.goal);
    if (options.goal == Goal::solution) {
        report.figures = measure({std::move(ground), SparseHeights(), std::move(solution)});
        report.notices = notices;
    } else {
        write_carved(*out, recipe, std::move(ground), std::move(solution), context);
        // From here on only the written files are read, so the water, checks and pictures fit what a user gets.
        const World world = open_world(out->staging(), context);
        if (options.goal == Goal::everything) {
            write_water(*out, world, build_water(world.ground, world.solution, recipe.water, context), recipe.water,
                        context);
        }
        report = report_on(world, out->staging(), {}, context);
        report.notices = notices;
        out->write(files::report, report_json(report));
        if (options.goal == Goal::everything) {
            out->write(files::preview, preview_png(world, {}, context));
            out->write(files::page, report_html(world, report, context));
        }
    }
    context.check_cancel();
    out->commit(context);
    return report;
}

} // namespace

Report bake(const Recipe& recipe, const BakeOptions& options, const Context& context) {
    Report report;
    with_threads(options.threads, [&] { report = run(recipe, options, context); });
    return report;
}

} // namespace headwater
