#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "io/document/spelling.hpp"
#include "io/setting_keys.hpp"

namespace headwater::cli {
namespace {

constexpr int most_threads = 1024;
constexpr int last_port = 65'535;
constexpr int fewest_pixels = 16;
constexpr int most_pixels = 8192;
constexpr Range span_range{1, 1e7, "metres"};

/// Unlike `CLI::Range`, it refuses "nan".
CLI::Validator within(const Range& range) {
    const auto check = [range](const std::string& text) {
        double value = 0;
        return CLI::detail::lexical_cast(text, value) && value >= range.low && value <= range.high
                   ? ""
                   : fmt::format("expected a number from {} to {}, found '{}'", range.low, range.high, text);
    };
    return {check, ""};
}

/// An empty path is what an unset shell variable leaves, and must not pass for an option that was left out.
template <typename Path> CLI::Option* add_path(CLI::App& command, const char* name, Path& path, const char* help) {
    return command.add_option_function<std::string>(
                      name, [&path](const std::string& text) { path = text; }, help)
        ->type_name("PATH")
        ->check([](const std::string& text) { return text.empty() ? "the path is empty" : ""; });
}

/// `words` are in the order of the enumerators.
template <typename Enum>
CLI::Option* add_word(CLI::App& command, const char* name, std::optional<Enum>& value,
                      std::span<const std::string_view> words, const char* help) {
    const auto set = [&value, words](const std::string& word) {
        value = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
    };
    return command.add_option_function<std::string>(name, set, help)
        ->transform(CLI::IsMember(std::vector<std::string>(words.begin(), words.end()), CLI::ignore_case));
}

/// The options that say how a heightmap stores its heights.
std::vector<CLI::Option*> add_height_options(CLI::App& command, TerrainFile& terrain) {
    const auto set_range = [&terrain](const std::array<double, 2>& range) {
        if (range[0] >= range[1]) {
            throw CLI::ValidationError("--height-range", "LOW must be below HIGH");
        }
        terrain.height_range = range;
    };
    return {command
                .add_option_function<std::array<double, 2>>("--height-range", set_range,
                                                            "Metres at the format's lowest and highest value")
                ->type_name("LOW HIGH")
                ->check(within(level_range)),
            add_word(command, "--height-unit", terrain.height_unit, height_unit_words, "Of the stored heights"),
            add_word(command, "--byte-order", terrain.byte_order, byte_order_words, "Of a headerless file")};
}

void add_folder_options(CLI::App& command, Request& request) {
    add_path(command, "--out", request.out, "The folder to write");
    command.add_option("--threads", request.bake.threads, "Default: every core. It never changes the result")
        ->check(CLI::Range(0, most_threads));
}

void add_recipe_options(CLI::App& command, Request& request) {
    add_path(command, "RECIPE", request.input, "The recipe, a TOML file")->required();
    add_folder_options(command, request);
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
}

void add_solve_options(CLI::App& command, Request& request) {
    add_recipe_options(command, request);
    command.get_option("--out")->required();
}

void add_verify_options(CLI::App& command, Request& request) {
    add_path(command, "DIR", request.input, "A baked folder")->required();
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
    const auto set_area = [&request, span](const std::vector<double>& at) {
        if (at.size() != 2) {
            throw CLI::ValidationError("--at", "expected a point X,Y, as in 1200,850.5");
        }
        request.view.area = Box::around({at[0], at[1]}, span->as<double>() / 2);
    };
    CLI::Option* at = command.add_option_function<std::vector<double>>("--at", set_area, "The centre of a close-up");
    at->type_name("X,Y")->delimiter(',')->allow_extra_args(false)->check(within(coordinate_range))->needs(span);
    span->check(within(span_range))->needs(at);
    command.add_option("--pixels", request.view.pixels, "Along the longer side")
        ->check(CLI::Range(fewest_pixels, most_pixels))
        ->capture_default_str();
}

void add_heightmap_options(CLI::App& command, TerrainFile& terrain) {
    add_path(command, "HEIGHTMAP", terrain.file, "Your terrain")->required();
    command
        .add_option_function<double>(
            "--cell-size", [&](double metres) { terrain.cell_size = metres; }, "Between samples")
        ->type_name("METRES")
        ->check(within(cell_size_range));
    add_height_options(command, terrain);
    const auto set_samples = [&terrain](const std::array<int, 2>& counts) { terrain.samples = counts; };
    command.add_option_function<std::array<int, 2>>("--samples", set_samples, "Of a headerless file")
        ->type_name("COLUMNS ROWS")
        ->check(within({.low = 2, .high = most_samples_a_side}));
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

struct Command {
    const char* name;
    const char* help;
    void (*add_options)(CLI::App&, Request&);
    Exit (*run)(const Request&, const Context&);
};

constexpr std::array<Command, 9> commands{{
    {"init", "Write a commented recipe for a heightmap", add_init_options, run_init},
    {"studio", "Draw and edit a recipe's rivers in the browser", add_studio_options, run_studio},
    {"bake", "Solve, carve and verify a recipe's rivers", add_bake_options, run_bake},
    {"solve", "Write only the solution, rivers.json", add_solve_options, run_solve},
    {"verify", "Check a baked folder, or an edited heightmap against it", add_verify_options, run_verify},
    {"diff", "Compare two baked folders: faults, rivers, lakes and ground", add_diff_options, run_diff},
    {"view", "Look round a baked folder in the browser", add_view_options, run_view},
    {"preview", "Draw a baked folder, or a close-up of it", add_preview_options, run_preview},
    {"drainage", "Write a heightmap's catchment areas and flow directions", add_drainage_options, run_drainage},
}};

std::string unknown_command(std::string_view typed) {
    const auto* nearest = std::ranges::min_element(commands, {}, [typed](const Command& command) {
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

std::optional<Invocation> parse_arguments(int count, const char* const* arguments) {
    CLI::App app("Solves rivers, carves them into a heightmap, and verifies the result.", "headwater");
    app.set_version_flag("--version", "headwater " HEADWATER_VERSION);
    app.require_subcommand(1);
    Invocation invocation;
    for (const Command& command : commands) {
        CLI::App* options = app.add_subcommand(command.name, command.help);
        command.add_options(*options, invocation.request);
        options->callback([&invocation, run = command.run] { invocation.command = run; });
    }
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError(usage_problem(app, error));
    }
    return invocation;
}

} // namespace headwater::cli
