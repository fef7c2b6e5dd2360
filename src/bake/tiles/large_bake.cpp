#include "bake/tiles/large_bake.hpp"

#include <fmt/core.h>

#include <cmath>

#include "bake/folder.hpp"
#include "bake/tiles/large_solve.hpp"
#include "bake/tiles/large_world.hpp"
#include "bake/tiles/plan.hpp"
#include "headwater/carve.hpp"
#include "headwater/tiled_bake.hpp"
#include "io/geotiff.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

Heightmap spilled_ground(const Inputs& inputs, const BakeOptions& options, const std::filesystem::path& scratch,
                         const Context& context) {
    return spilled(*inputs.ground->heights, scratch, options.memory * gigabyte, "Saving the ground", context);
}

/// Carves a copy a tile at a time, and measures it against the original.
Figures figures_of_dry_run(const Heightmap& ground, Solution solution, const TileLayout& layout,
                           const BakeOptions& options, const Context& context) {
    const Grid& grid = ground.grid();
    LargeWorld large{.world = {ground.copy(), SparseHeights(), std::move(solution)}, .layout = layout};
    Heightmap& carved = large.world.ground;
    for (const Window tile : layout.windows()) {
        context.progress("Carving", static_cast<double>(tile.row) / grid.rows);
        const Neighbourhood around = neighbourhood_of(large.world.solution, grid, tile);
        const SparseHeights changes = carve(ground.copy(around.ground), around, {.cancel = context.cancel});
        for (const Window block : changes.tiles()) {
            for_each_sample(block.clipped(tile), [&](int column, int row) {
                if (const float height = changes.at(column, row); !std::isnan(height)) {
                    carved(column, row) = height;
                }
            });
        }
    }
    large.before_in = [&](std::span<const Window> windows) {
        SparseHeights before(grid.whole());
        for (const Window window : windows) {
            for_each_sample(window, [&](int column, int row) {
                if (const float old = ground.at(column, row); std::islessgreater(old, carved(column, row))) {
                    before(column, row) = old;
                }
            });
        }
        return before;
    };
    const int at_once = tiles_within(options.memory * gigabyte, layout, large.world.solution);
    return measure_in_parts(large, {at_once, options.threads}, context);
}

Report bake_all_tiles(const TilePlan& plan, OutputFolder& out, const Context& aside) {
    TileFolders folders = plan.find_all(aside);
    const std::vector<std::size_t> pending = missing_from(folders);
    if (const std::size_t all = plan.layout().windows().size(); pending.size() < all) {
        aside.notice(fmt::format("Kept {} of {} tiles, whose inputs are unchanged.", all - pending.size(), all));
    }
    run_paced(pending.size(), {plan.tiles_at_once(), plan.options().threads}, aside, "Baking the tiles",
              [&](std::size_t i, const Context& quiet) { folders[pending[i]] = plan.bake_tile(pending[i], quiet); });
    return plan.finish(out, folders, aside);
}

} // namespace

bool goes_in_tiles(const Recipe& recipe, const Grid& grid) { return recipe.tile_size || is_large(grid.whole()); }

Report bake_large(const Recipe& recipe, const Inputs& inputs, const BakeOptions& options,
                  const std::vector<std::string>& notices, const Context& context, const Context& aside) {
    const Ground& source = *inputs.ground->heights;
    require_feasible(recipe, inputs, options);
    if (options.dry_run && options.goal == Goal::ground) {
        return {.notices = notices};
    }
    if (options.dry_run) {
        const Heightmap ground = spilled_ground(inputs, options, {}, context);
        LargeSolution solved = solve_or_resume(recipe, inputs, ground, options, context, aside);
        const TileLayout layout(source.grid(), solved.list.tile_size);
        return {.figures = figures_of_dry_run(ground, std::move(solved.solution), layout, options, context),
                .notices = notices,
                .world = solved.list.world};
    }
    OutputFolder out(options.out, inputs.files);
    if (options.goal == Goal::ground) {
        require_disk_space(options.out, static_cast<double>(source.grid().whole().size() * sizeof(float)));
        stream_heights(out.staging() / files::height, source, context);
        out.commit(context);
        return {.notices = notices};
    }
    if (options.goal == Goal::solution) {
        Heightmap ground = spilled_ground(inputs, options, out.staging(), context);
        LargeSolution solved = solve_or_resume(recipe, inputs, ground, options, context, aside);
        out.write(files::tile_list, tile_list_json(solved.list, TileLayout(source.grid(), solved.list.tile_size)));
        if (!solved.places.empty()) {
            out.write(files::places, solved.places);
        }
        Report report = write_world(out, {std::move(ground), SparseHeights(), std::move(solved.solution)},
                                    folder_settings(recipe, inputs), options, notices, context);
        out.commit(context);
        return report;
    }
    return bake_all_tiles(TilePlan::make(out, recipe, inputs, options, notices, context, aside), out, aside);
}

WindowSource large_window_source(const Recipe& recipe, const Inputs& inputs, Window window, const BakeOptions& options,
                                 const Context& context) {
    require_feasible(recipe, inputs, options);
    const Heightmap ground = spilled_ground(inputs, options, options.dry_run ? "" : options.out, context);
    return window_source(ground, solve_or_resume(recipe, inputs, ground, options, context, {}).solution, window);
}

void refuse_large_window(Window window) {
    if (is_large(window)) {
        throw InputError(fmt::format("--window: {} x {} samples are too many to hold at once. Bake it as smaller "
                                     "windows, or bake the whole map, which goes in tiles.",
                                     window.columns, window.rows));
    }
}

void refuse_large_world(const std::filesystem::path& folder) {
    if (!holds_tiles(folder)) {
        return;
    }
    if (const TerrainSummary map = summarise_terrain({.file = folder / files::height});
        is_large({0, 0, map.columns, map.rows})) {
        refuse(folder,
               fmt::format("its {} x {} samples are too many to hold at once. Give one of the folders under {}, "
                           "or bake the part that you need with --window and --rivers.",
                           map.columns, map.rows, (folder / files::tiles).string()));
    }
}

} // namespace headwater
