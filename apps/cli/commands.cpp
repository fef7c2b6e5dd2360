#include "commands.hpp"

#include <sstream>
#include <string>

#include <fmt/core.h>

#include "console.hpp"
#include "core/stage_clock.hpp"
#include "differences.hpp"
#include "headwater/drainage_maps.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/tiled_bake.hpp"
#include "io/document/spelling.hpp"
#include "io/output_folder.hpp"
#include "io/planet/files.hpp"
#include "io/recipe_starter.hpp"
#include "io/whole_file.hpp"
#include "summary.hpp"

namespace headwater::cli {
namespace {

Exit conclude(const Report& report) {
    print_summary(report);
    return report.passed() ? Exit::done : Exit::check_failed;
}

std::string picture_of(const Request& request, const Context& context) {
    if (!holds_planet(request.input)) {
        return preview_png(open_world(request.input, context), request.view, context);
    }
    if (request.view.area) {
        throw InputError(
            fmt::format("{}: it holds a whole planet, which has no close-ups. Bake one with --patch LAT,LON.",
                        request.input.string()));
    }
    return planet_preview_png(open_planet(request.input, context), request.view.pixels, context);
}

} // namespace

Exit run_bake(const Request& request, const Context& context) {
    BakeOptions options = request.bake;
    options.out = request.out;
    if (options.out.empty() && !options.dry_run) {
        throw InputError("--out is required. Name the folder to write, or add --dry-run to write nothing.");
    }
    if (options.rivers && options.goal == Goal::ground) {
        throw InputError("--only ground carves nothing, so it has no use for --rivers. Leave one of them out.");
    }
    StageClock clock;
    const Exit status = conclude(bake(read_recipe(request.input), options, clock.watching(context)));
    if (request.timings) {
        print_timings(clock.times());
    }
    say(options.dry_run ? "Dry run: nothing was written." : "Wrote " + options.out.string());
    return status;
}

Exit run_solve(const Request& request, const Context& context) {
    Request solve = request;
    solve.bake.goal = Goal::solution;
    return run_bake(solve, context);
}

Exit run_verify(const Request& request, const Context& context) {
    const auto edited = request.terrain.file.empty() ? std::nullopt : std::optional(request.terrain);
    return conclude(holds_tiles(request.input) ? verify_in_tiles(request.input, edited, request.bake.memory, context)
                                               : verify_folder(request.input, edited, context));
}

Exit run_diff(const Request& request, const Context& context) {
    const Diff diff = diff_folders(request.input, request.second, request.diff, context);
    if (request.json) {
        std::istringstream json(diff_json(diff));
        for (std::string line; std::getline(json, line);) {
            say(line);
        }
    } else {
        print_differences(diff, request.all);
    }
    return diff.worse() || (request.strict && !diff.same()) ? Exit::check_failed : Exit::done;
}

Exit run_preview(const Request& request, const Context& context) {
    if (!same_word(request.out.extension().string(), ".png")) {
        throw InputError(
            fmt::format("--out {}: a preview is a PNG. Give a name that ends in .png.", request.out.string()));
    }
    const std::string name = request.out.filename().string();
    if (std::error_code missing; name != "preview.png" && equivalent(request.out, request.input / name, missing) &&
                                 OutputFolder::intact_files(request.input).contains(name)) {
        throw InputError(
            fmt::format("--out {}: that file is a part of the bake. Choose another name.", request.out.string()));
    }
    const std::string picture = picture_of(request, context);
    context.check_cancel();
    replace_file(request.out, picture);
    say("Wrote " + request.out.string());
    return Exit::done;
}

Exit run_drainage(const Request& request, const Context& context) {
    StageClock clock;
    write_drainage_maps(request.terrain, {.out = request.out, .threads = request.bake.threads},
                        clock.watching(context));
    if (request.timings) {
        print_timings(clock.times());
    }
    say("Wrote " + request.out.string());
    return Exit::done;
}

Exit run_init(const Request& request, const Context& context) {
    const auto file = request.out.empty() ? request.terrain.file.filename().replace_extension(".toml") : request.out;
    const std::string recipe = starter_recipe(request.terrain, file, context);
    context.check_cancel();
    create_file(file, recipe);
    say(fmt::format("Wrote {}. Edit its sketch, then bake it with `headwater bake`.", file.string()));
    return Exit::done;
}

} // namespace headwater::cli
