#include <fmt/core.h>

#include "bake/folder.hpp"
#include "bake/tiles/joined_files.hpp"
#include "bake/tiles/large_checks.hpp"
#include "bake/tiles/large_pictures.hpp"
#include "bake/tiles/plan.hpp"
#include "core/parallel.hpp"
#include "headwater/show.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

/// It reads only the written files, so the checks and pictures fit what a user gets.
Report checked_and_drawn(const OutputFolder& out, const TileList& list, const BakeOptions& options,
                         const Context& context) {
    const double budget = options.memory * gigabyte;
    LargeWorld written = open_large_world(out.staging(), list.tile_size, budget, Writer::this_job, context);
    Report report = report_in_parts(written, out.staging(), {}, budget, options.threads, context);
    report.notices = list.notices;
    out.write(files::report, report_json(report));
    if (options.goal == Goal::everything) {
        write_large_pictures(out, std::move(written), report, context);
    }
    return report;
}

} // namespace

void TilePlan::join(const OutputFolder& out, const BakedTiles& baked, const Context& context) const {
    const Grid& grid = ground_.grid();
    const World uncarved{ground_.mapped(options_.memory * gigabyte), SparseHeights(), solution_};
    const Context quiet{.cancel = context.cancel};
    const auto write_records = [&] {
        const std::uint64_t edited_from = write_solution(out, solution_, options_);
        out.write(files::ground, ground_json({grid.columns, grid.rows, settings_.height_range,
                                              fingerprints_of(uncarved.ground, solution_), baked.world, edited_from}));
    };
    // The longest go first.
    std::vector<std::function<void()>> jobs{[&] { join_heights(out.staging() / files::height, baked, quiet); },
                                            write_records,
                                            [&] { write_footprints(out, uncarved, settings_, options_.goal); },
                                            [&] { join_old_heights(out.staging() / files::before, baked, quiet); }};
    if (options_.goal == Goal::everything) {
        jobs.emplace_back([&] { join_water(out.staging(), baked, quiet); });
        jobs.emplace_back([&] { join_spray(out.staging() / files::spray, baked, quiet); });
    }
    run_paced(jobs.size(), {tiles_at_once(), options_.threads}, context, "Joining the tiles",
              [&](std::size_t i, const Context& /*quiet*/) { jobs[i](); });
}

Report TilePlan::finish(OutputFolder& out, const TileFolders& folders, const Context& context) const {
    const Grid& grid = ground_.grid();
    BakedTiles baked{.grid = grid, .world = solution_.world};
    for (const std::optional<std::filesystem::path>& tile : folders) {
        const std::size_t number = baked.tiles.size();
        const std::string name = fmt::format("{}/{}", files::tiles, layout_.name(number));
        if (!tile) {
            refuse(options_.out,
                   fmt::format("tile {} ({}) is missing or damaged. Bake it, then finish.", number, name));
        }
        baked.tiles.push_back({layout_.name(number), layout_.windows()[number], *tile});
        out.adopt(name, *tile);
    }

    join(out, baked, context);
    out.seal(files::height);
    if (file_size(work_ / files::places) > 0) {
        std::filesystem::copy_file(work_ / files::places, out.staging() / files::places);
    }
    TileList list = list_;
    list.input_files.clear();
    out.write(files::tile_list, tile_list_json(list, layout_));

    Report report = checked_and_drawn(out, list_, options_, context);
    out.commit(context);
    return report;
}

} // namespace headwater
