#include "completion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "console.hpp"

namespace headwater::cli {
namespace {

/// What may follow an option, or stand as an argument.
struct Completable {
    std::string name; ///< Of an option, with its dashes.
    std::string help;
    int values = 0;
    bool is_path = false;
    std::string words; ///< The choices, with spaces between.
};

struct CompletableCommand {
    std::string name;
    std::string help;
    std::vector<Completable> options;
    std::vector<Completable> arguments;
};

/// The commands, and the options that stand in a command's place.
struct CommandTree {
    std::vector<CompletableCommand> commands;
    std::vector<Completable> options;
};

/// CLI11 gives an option's choices only in its type's name, as in "TEXT:{ground,height}".
Completable completable_of(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    std::string words;
    if (const std::size_t brace = type.find('{'); brace != std::string::npos) {
        words = type.substr(brace + 1, type.find('}', brace) - brace - 1);
        std::ranges::replace(words, ',', ' ');
    }
    return {option.get_name(), option.get_description(), option.get_items_expected_min(), type.starts_with("PATH"),
            words};
}

CompletableCommand completable_of(const CLI::App& command) {
    CompletableCommand made{.name = command.get_name(), .help = command.get_description()};
    for (const CLI::Option* option : command.get_options()) {
        (option->nonpositional() ? made.options : made.arguments).push_back(completable_of(*option));
    }
    return made;
}

CommandTree tree_of(const CLI::App& program) {
    CommandTree tree{.options = completable_of(program).options};
    for (const CLI::App* command : program.get_subcommands({})) {
        tree.commands.push_back(completable_of(*command));
    }
    return tree;
}

template <typename Named> std::string joined_names(const std::vector<Named>& items) {
    std::string names;
    for (const Named& item : items) {
        names += (names.empty() ? "" : " ") + item.name;
    }
    return names;
}

std::string backslashed(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char letter : text) {
        escaped.append(special.find(letter) == std::string_view::npos ? 0 : 1, '\\').push_back(letter);
    }
    return escaped;
}

std::string bash_offer(const Completable& item) {
    return item.is_path ? "return" : fmt::format("words='{}'", item.words);
}

// With no reply bash offers files, unless compopt stops it. The bash of macOS has no compopt.
std::string bash_script(const CommandTree& tree) {
    std::string cases;
    for (const CompletableCommand& command : tree.commands) {
        for (const Completable& option : command.options) {
            if (option.values > 0) {
                cases += fmt::format("        '{} {}') {} ;;\n", command.name, option.name, bash_offer(option));
            }
        }
        cases += fmt::format("        '{} '*) if [[ $word == -* ]]; then words='{}'; else {}; fi ;;\n", command.name,
                             joined_names(command.options),
                             bash_offer(command.arguments.empty() ? Completable{} : command.arguments.front()));
    }
    return fmt::format(R"sh(_headwater() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=
    COMPREPLY=()
    if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
    if ((COMP_CWORD == 1)); then
        words='{} {}'
    else
        case "${{COMP_WORDS[1]}} $before" in
{}        esac
    fi
    compopt +o default 2>/dev/null
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _headwater headwater
)sh",
                       joined_names(tree.commands), joined_names(tree.options), cases);
}

std::string zsh_quoted(std::string_view text) { return '"' + backslashed(text, R"("$`\)") + '"'; }

std::string zsh_offer(const Completable& item) {
    if (item.is_path) {
        return ":path:_files";
    }
    return item.words.empty() ? ":value: " : ":choice:(" + item.words + ")";
}

std::string zsh_options(const std::vector<Completable>& options) {
    std::string specs;
    for (const Completable& option : options) {
        std::string spec =
            fmt::format("*{}{}[{}]", option.name, option.values > 0 ? "=" : "", backslashed(option.help, R"([]:\)"));
        for (int i = 0; i < option.values; ++i) {
            spec += zsh_offer(option);
        }
        specs += " \\\n        " + zsh_quoted(spec);
    }
    return specs;
}

// It works both as a file on the function path and when sourced.
std::string zsh_script(const CommandTree& tree) {
    std::string commands;
    std::string cases;
    for (const CompletableCommand& command : tree.commands) {
        commands += "        " + zsh_quoted(command.name + ":" + command.help) + "\n";
        cases += fmt::format("    {}) _arguments{}", command.name, zsh_options(command.options));
        for (const Completable& argument : command.arguments) {
            cases += " " + zsh_quoted(zsh_offer(argument));
        }
        cases += " ;;\n";
    }
    return fmt::format(R"sh(#compdef headwater
_headwater() {{
    local -a jobs=(
{}    )
    if ((CURRENT == 2)); then
        _arguments{} ':command:{{_describe command jobs}}'
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
{}    esac
}}
if [[ $funcstack[1] == _headwater ]]; then _headwater "$@"; else compdef _headwater headwater; fi
)sh",
                       commands, zsh_options(tree.options), cases);
}

std::string fish_line(std::string_view when, std::string_view offer, std::string_view help) {
    return fmt::format("complete -c headwater -n '{}'{} -d '{}'\n", when, offer, backslashed(help, R"('\)"));
}

std::string fish_line(std::string_view when, const Completable& item) {
    std::string offer;
    if (item.name.starts_with("--")) {
        offer = " -l " + item.name.substr(2) + (item.values > 0 ? " -r" : "");
    }
    offer += item.is_path ? " -F" : " -f";
    return fish_line(when, item.words.empty() ? offer : offer + " -a '" + item.words + "'", item.help);
}

std::string fish_script(const CommandTree& tree) {
    constexpr std::string_view first = "__fish_use_subcommand";
    std::string script = R"sh(function __headwater_runs
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
)sh";
    for (const Completable& option : tree.options) {
        script += fish_line(first, option);
    }
    for (const CompletableCommand& command : tree.commands) {
        script += fish_line(first, " -f -a " + command.name, command.help);
        for (const auto* items : {&command.options, &command.arguments}) {
            for (const Completable& item : *items) {
                script += fish_line("__headwater_runs " + command.name, item);
            }
        }
    }
    return script;
}

// The tree is gone by the time that a job runs, so the script is made while parsing.
void add_completion_options(CLI::App& command, std::string& script) {
    const auto make = [&command, &script](const std::string& shell) {
        const std::map<std::string, std::string (*)(const CommandTree&)> writers{
            {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
        script = writers.at(shell)(tree_of(*command.get_parent()));
    };
    command.add_option_function<std::string>("SHELL", make, "The shell")
        ->check(CLI::IsMember({"bash", "zsh", "fish"}))
        ->required();
}

Exit run_completion(const std::string& script, const Context& /*context*/) {
    std::istringstream lines(script);
    for (std::string line; std::getline(lines, line);) {
        say(line);
    }
    return Exit::done;
}

} // namespace

Command completion_command() {
    return {"completion", "Print a script that completes these commands in a shell",
            job_of<std::string, add_completion_options, run_completion>};
}

} // namespace headwater::cli
