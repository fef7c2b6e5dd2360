#include "headwater/tiled_bake.hpp"

#include <fmt/core.h>

#include "bake/folder.hpp"
#include "bake/tiles/large_checks.hpp"
#include "bake/tiles/plan.hpp"
#include "core/parallel.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

void require_tileable(const Recipe& recipe, const BakeOptions& options) {
    if (recipe.planet || recipe.hexes) {
        refuse(recipe.file, "only a flat world has tiles. Bake a planet's patches, or a hex world's hexes.");
    }
    if (options.goal < Goal::height || options.dry_run || options.window || options.patch || options.hex ||
        options.out.empty()) {
        throw InputError("a bake in tiles carves a whole map into a folder. Give it a folder, and no window, patch, "
                         "hex, dry run or goal short of the heights.");
    }
}

} // namespace

struct TiledBake::Plan {
    TilePlan tiles;
};

TiledBake TiledBake::plan(const Recipe& recipe, const BakeOptions& options, const Context& context) {
    require_tileable(recipe, options);
    std::vector<std::string> notices;
    Context noting = context;
    noting.on_notice = [&](const std::string& text) { context.notice(notices.emplace_back(text)); };
    std::shared_ptr<const Plan> plan;
    with_threads(options.threads, [&] {
        Inputs inputs = open_inputs(recipe, noting);
        if (options.rivers) {
            inputs.files.push_back(*options.rivers);
        }
        const OutputFolder out(options.out, inputs.files);
        plan = std::make_shared<Plan>(Plan{TilePlan::make(out, recipe, inputs, options, notices, noting, context)});
    });
    return TiledBake(std::move(plan));
}

TiledBake TiledBake::join(const Recipe& recipe, const BakeOptions& options, const Context& context) {
    require_tileable(recipe, options);
    context.progress("Reading the plan", 0);
    return TiledBake(std::make_shared<Plan>(Plan{TilePlan::open(recipe, options)}));
}

const std::vector<Window>& TiledBake::tiles() const { return plan_->tiles.layout().windows(); }

std::vector<std::size_t> TiledBake::pending() const {
    std::vector<std::size_t> numbers;
    with_threads(plan_->tiles.options().threads, [&] { numbers = missing_from(plan_->tiles.find_all({})); });
    return numbers;
}

void TiledBake::bake_tile(std::size_t number, const Context& context) const {
    with_threads(plan_->tiles.options().threads, [&] { std::ignore = plan_->tiles.bake_tile(number, context); });
    release_free_memory();
}

Report TiledBake::finish(const Context& context) const {
    const TilePlan& plan = plan_->tiles;
    Report report;
    with_threads(plan.options().threads, [&] {
        OutputFolder out(plan.options().out, plan.input_files());
        report = plan.finish(out, plan.find_all(context), context);
    });
    return report;
}

bool holds_tiles(const std::filesystem::path& folder) {
    const std::optional<TileList> list = read_tile_list(folder / files::tile_list);
    return list && !list->tiles.empty();
}

Report verify_in_tiles(const std::filesystem::path& folder, const std::optional<TerrainFile>& edited, double memory,
                       const Context& context) {
    const std::optional<TileList> list = read_tile_list(folder / files::tile_list);
    const double budget = memory * gigabyte;
    LargeWorld world =
        open_large_world(folder, list ? list->tile_size : TileLayout::usual_size, budget, Writer::anyone, context);
    Report report = report_in_parts(world, folder, edited, budget, 0, context);
    tell_of_missing_water(report, folder, context);
    return report;
}

} // namespace headwater
