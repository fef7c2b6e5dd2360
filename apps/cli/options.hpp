#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "arguments.hpp"
#include "io/setting_keys.hpp"

// What the commands build their command lines from.
namespace headwater::cli {

struct Command {
    const char* name;
    const char* help;
    /// Declares the options. The job that it returns owns what they are parsed into.
    Job (*set_up)(CLI::App&);
};

/// `Command::set_up`, for a command whose options are parsed into an `Asked`.
template <typename Asked, void (*AddOptions)(CLI::App&, Asked&), Exit (*Run)(const Asked&, const Context&)>
Job job_of(CLI::App& command) {
    const auto asked = std::make_shared<Asked>();
    AddOptions(command, *asked);
    return [asked](const Context& context) { return Run(*asked, context); };
}

[[nodiscard]] std::vector<Command> export_commands();
[[nodiscard]] std::vector<Command> gate_commands();
[[nodiscard]] std::vector<Command> flood_commands();
[[nodiscard]] std::vector<Command> query_commands();
[[nodiscard]] std::vector<Command> terraform_commands();

/// Unlike `CLI::Range`, it refuses "nan".
[[nodiscard]] CLI::Validator within(const Range& range);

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

CLI::Option* add_height_range(CLI::App& command, std::optional<std::array<double, 2>>& value);

CLI::Option* add_point(CLI::App& command, const char* name, const std::function<void(Vec2)>& set, const char* help);

/// The options that say how a heightmap stores its heights.
std::vector<CLI::Option*> add_height_options(CLI::App& command, TerrainFile& terrain);
/// HEIGHTMAP, and all that a file may not say about itself.
void add_heightmap_options(CLI::App& command, TerrainFile& terrain);

} // namespace headwater::cli
