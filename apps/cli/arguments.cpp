#include "arguments.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "completion.hpp"
#include "io/document/spelling.hpp"
#include "options.hpp"

namespace headwater::cli {
namespace {

constexpr int most_threads = 1024;
constexpr int last_port = 65'535;
constexpr int fewest_pixels = 16;
constexpr int most_pixels = 8192;
constexpr Range span_range{1, 1e7, "metres"};

void add_folder_options(CLI::App& command, Request& request) {
    add_path(command, "--out", request.out, "The folder to write");
    command.add_option("--threads", request.bake.threads, "Default: every core. It never changes the result")
        ->check(CLI::Range(0, most_threads));
    command.add_flag("--timings", request.timings, "Print how long each stage took");
}

void add_memory_option(CLI::App& command, Request& request) {
    command.add_option("--memory", request.bake.memory, "What a map in tiles may use. It never changes the result")
        ->type_name("GB")
        ->check(within({.low = 0.1, .high = 1e6}))
        ->capture_default_str();
}

void add_recipe_options(CLI::App& command, Request& request) {
    add_memory_option(command, request);
    add_path(command, "RECIPE", request.input, "The recipe, a TOML file")->required();
    add_folder_options(command, request);
}

/// An option that takes as many numbers as `form` names.
CLI::Option* add_whole_numbers(CLI::App& command, const std::string& name, const std::string& form, const char* help,
                               const std::function<void(const std::vector<int>&)>& set) {
    const auto set_checked = [=](const std::vector<int>& numbers) {
        if (std::ssize(numbers) != 1 + std::ranges::count(form, ',')) {
            throw CLI::ValidationError(name, "expected " + form + ", in whole numbers");
        }
        set(numbers);
    };
    return command.add_option_function<std::vector<int>>(name, set_checked, help)
        ->type_name(form)
        ->delimiter(',')
        ->allow_extra_args(false);
}

void add_bake_options(CLI::App& command, Request& request) {
    add_recipe_options(command, request);
    command.add_flag("--dry-run", request.bake.dry_run, "Report the figures, and write nothing");
    const auto set_goal = [&request](const std::string& word) {
        request.bake.goal = word == "ground" ? Goal::ground : Goal::height;
    };
    command
        .add_option_function<std::string>("--only", set_goal,
                                          "Only the uncarved ground, or no meshes, maps and pictures")
        ->transform(CLI::IsMember({"ground", "height"}, CLI::ignore_case));
    add_path(command, "--rivers", request.bake.rivers, "Carve this saved rivers.json instead of solving");
    const auto set_patch = [&request](const std::vector<double>& at) {
        if (at.size() != 2 || std::abs(at[0]) > 90) {
            throw CLI::ValidationError("--patch", "expected LAT,LON in degrees, the latitude first, as in -3.1,-60.02");
        }
        request.bake.patch = {at[0], at[1]};
    };
    command
        .add_option_function<std::vector<double>>("--patch", set_patch, "Bake the patch of a planet round this point")
        ->type_name("LAT,LON")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(within({.low = -360, .high = 360}));
    add_whole_numbers(command, "--window", "COLUMN,ROW,WIDTH,HEIGHT",
                      "Bake only these samples, counted from the top left",
                      [&request](const std::vector<int>& n) { request.bake.window = {n[0], n[1], n[2], n[3]}; })
        ->excludes("--patch");
    add_whole_numbers(command, "--hex", "Q,R", "Bake only this hex of a hex world",
                      [&request](const std::vector<int>& n) { request.bake.hex = {n[0], n[1]}; })
        ->excludes("--patch")
        ->excludes("--window");
}

void add_solve_options(CLI::App& command, Request& request) {
    add_recipe_options(command, request);
    command.get_option("--out")->required();
}

void add_verify_options(CLI::App& command, Request& request) {
    add_path(command, "DIR", request.input, "A baked folder")->required();
    add_memory_option(command, request);
    CLI::Option* terrain = add_path(command, "--terrain", request.terrain.file, "An edited heightmap to check instead");
    for (CLI::Option* option : add_height_options(command, request.terrain)) {
        option->needs(terrain);
    }
}

void add_diff_options(CLI::App& command, Request& request) {
    add_path(command, "A", request.input, "The earlier baked folder")->required();
    add_path(command, "B", request.second, "The later one, on the same grid")->required();
    command.add_option("--tolerance", request.diff.tolerance, "Changes of up to this much do not count")
        ->type_name("METRES")
        ->check(within({.low = 0, .high = DiffOptions::greatest_tolerance}))
        ->capture_default_str();
    command.add_flag("--json", request.json, "Print everything as JSON");
    command.add_flag("--all", request.all, "Do not cut long lists short");
    command.add_flag("--strict", request.strict, "Exit with 1 for any difference, not just for a new fault");
}

void add_preview_options(CLI::App& command, Request& request) {
    add_path(command, "DIR", request.input, "A baked folder")->required();
    add_path(command, "--out", request.out, "The PNG to write")->required();
    CLI::Option* span = command.add_option("--span", "The side of the square to show")->type_name("METRES");
    const auto set_area = [&request, span](Vec2 at) { request.view.area = Box::around(at, span->as<double>() / 2); };
    CLI::Option* at = add_point(command, "--at", set_area, "The centre of a close-up")->needs(span);
    span->check(within(span_range))->needs(at);
    command.add_option("--pixels", request.view.pixels, "Along the longer side")
        ->check(CLI::Range(fewest_pixels, most_pixels))
        ->capture_default_str();
}

void add_init_options(CLI::App& command, Request& request) {
    add_path(command, "--out", request.out, "The recipe to write. Default: the heightmap's name with .toml, here");
    add_heightmap_options(command, request.terrain);
}

void add_drainage_options(CLI::App& command, Request& request) {
    add_folder_options(command, request);
    command.get_option("--out")->required();
    add_heightmap_options(command, request.terrain);
}

void add_server_options(CLI::App& command, Request& request) {
    command.add_option("--port", request.port, "On 127.0.0.1. Default: any free one")->check(CLI::Range(0, last_port));
    command.add_flag("--no-browser", request.no_browser, "Only print the page's address");
}

void add_studio_options(CLI::App& command, Request& request) {
    add_path(command, "RECIPE", request.input, "The recipe, a TOML file")->required();
    add_server_options(command, request);
}

void add_view_options(CLI::App& command, Request& request) {
    add_path(command, "DIR", request.input, "A baked folder")->required();
    add_server_options(command, request);
}

std::vector<Command> all_commands() {
    std::vector<Command> commands{
        {"init", "Write a commented recipe for a heightmap", job_of<Request, add_init_options, run_init>},
        {"studio", "Draw and edit a recipe's rivers in the browser", job_of<Request, add_studio_options, run_studio>},
        {"bake", "Solve, carve and verify a recipe's rivers", job_of<Request, add_bake_options, run_bake>},
        {"solve", "Write only the solution and its corridors", job_of<Request, add_solve_options, run_solve>},
        {"verify", "Check a baked folder, or an edited heightmap against it",
         job_of<Request, add_verify_options, run_verify>},
        {"diff", "Compare two baked folders: faults, rivers, lakes and ground",
         job_of<Request, add_diff_options, run_diff>},
        {"view", "Look round a baked folder in the browser", job_of<Request, add_view_options, run_view>},
        {"preview", "Draw a baked folder, or a close-up of it", job_of<Request, add_preview_options, run_preview>},
        {"drainage", "Write a heightmap's catchment areas and flow directions",
         job_of<Request, add_drainage_options, run_drainage>},
    };
    for (const auto& family :
         {export_commands(), gate_commands(), flood_commands(), query_commands(), terraform_commands()}) {
        commands.insert(commands.end(), family.begin(), family.end());
    }
    commands.push_back(completion_command());
    return commands;
}

std::string unknown_command(std::string_view typed) {
    const std::vector<Command> commands = all_commands();
    const auto nearest = std::ranges::min_element(commands, {}, [typed](const Command& command) {
        return slips_between(typed, command.name).value_or(std::string_view::npos);
    });
    return fmt::format("'{}' is not a command{}", typed,
                       slips_between(typed, nearest->name) ? fmt::format(" (did you mean '{}'?)", nearest->name) : "");
}

/// CLI11 reports a missing option ahead of the misspelt one that caused it.
std::string usage_problem(const CLI::App& app, const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app.remaining(true);
    if (app.get_subcommands().empty()) {
        return fmt::format("{}. `headwater --help` lists the commands.",
                           unknown.empty() ? "a command is required" : unknown_command(unknown.front()));
    }
    return fmt::format("{}. `headwater {} --help` lists the options.",
                       unknown.empty() ? error.what() : fmt::format("'{}' was not expected", unknown.front()),
                       app.get_subcommands().front()->get_name());
}

} // namespace

Job parse_arguments(int count, const char* const* arguments) {
    CLI::App app("Solves rivers, carves them into a heightmap, and verifies the result.", "headwater");
    app.set_version_flag("--version", "headwater " HEADWATER_VERSION);
    app.require_subcommand(1);
    Job chosen;
    for (const Command& command : all_commands()) {
        CLI::App* options = app.add_subcommand(command.name, command.help);
        options->callback([&chosen, job = command.set_up(*options)] { chosen = job; });
    }
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return {};
    } catch (const CLI::ParseError& error) {
        throw InputError(usage_problem(app, error));
    }
    return chosen;
}

} // namespace headwater::cli
