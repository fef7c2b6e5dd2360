#include "headwater/export.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "options.hpp"
#include "summary.hpp"

namespace headwater::cli {
namespace {

struct ExportRequest {
    std::filesystem::path baked;
    std::optional<Engine> engine;
    ExportOptions options;
};

void add_export_options(CLI::App& command, ExportRequest& request) {
    constexpr int most_export_threads = 1024;
    ExportOptions& options = request.options;
    add_path(command, "DIR", request.baked, "A baked folder")->required();
    add_word(command, "--to", request.engine, engine_names, "The engine")->required();
    add_path(command, "--out", options.out, "The folder to write")->required();
    command.add_option("--size", options.size, "Samples along a side of the terrain, or of each tile")->type_name("N");
    command.add_flag("--carve", options.carve, "Carve again on the engine's grid, instead of padding or tiling");
    add_point(
        command, "--origin", [&options](Vec2 point) { options.origin = point; },
        "The map point at the engine's origin. Default: the middle");
    add_height_range(command, options.height_range);
    command.add_option("--level", options.level, "The folder of BeamNG's level. Default: headwater")->type_name("NAME");
    command.add_option("--threads", options.threads, "Default: every core. It never changes the result")
        ->check(CLI::Range(0, most_export_threads));
}

Exit run_export(const ExportRequest& request, const Context& context) {
    ExportOptions options = request.options;
    options.engine = request.engine.value_or(options.engine);
    const ExportReport result = export_world(request.baked, options, context);
    print_checks(result.report);
    for (const ImportForm& form : result.forms) {
        say(form.title);
        for (const auto& [name, value] : form.fields) {
            say(fmt::format("  {:24} {}", name, value));
        }
    }
    say(fmt::format("Wrote {}. Its README.md tells how to import it.", options.out.string()));
    return result.report.passed() ? Exit::done : Exit::check_failed;
}

} // namespace

std::vector<Command> export_commands() {
    return {{"export", "Write a baked folder for Unreal, Unity, Godot, BeamNG or a GIS",
             job_of<ExportRequest, add_export_options, run_export>}};
}

} // namespace headwater::cli
