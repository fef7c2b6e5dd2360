#include "headwater/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "console.hpp"
#include "options.hpp"

namespace headwater::cli {
namespace {

constexpr std::size_t most_gate_faults_listed = 50;

struct CheckRequest {
    std::filesystem::path folder;
    std::filesystem::path features;
    GateOptions options;
    bool json = false;
    bool all = false;
};

void add_check_options(CLI::App& command, CheckRequest& request) {
    add_path(command, "DIR", request.folder, "A solved or baked folder")->required();
    add_path(command, "FEATURES", request.features, "Roads, bridges and buildings, in a vector or CSV file")
        ->required();
    command.add_flag("--planned", request.options.planned, "A feature with no state is built after the carve");
    command
        .add_option_function<std::string>(
            "--layer", [&](const std::string& name) { request.options.layer = name; }, "Check only this layer")
        ->type_name("NAME");
    command.add_flag("--json", request.json, "Print everything as JSON");
    command.add_flag("--all", request.all, "Do not cut a long list short");
}

std::string how_many(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// The faults that share a remedy stand together, over it.
void print_gate_faults(const GateReport& report, bool all) {
    for (std::size_t problem = 0; problem < gate_problem_names.size(); ++problem) {
        std::size_t count = 0;
        std::string_view remedy;
        for (const GateFault& fault : report.faults) {
            if (static_cast<std::size_t>(fault.problem) == problem && (++count <= most_gate_faults_listed || all)) {
                say(fmt::format("{} at [{:.1f}, {:.1f}]: {}.", fault.feature, fault.at.x, fault.at.y, fault.what));
                remedy = fault.remedy;
            }
        }
        if (count > most_gate_faults_listed && !all) {
            say(fmt::format("And {} more like these; --all lists them.", count - most_gate_faults_listed));
        }
        if (count > 0) {
            say(fmt::format("  {}", remedy));
        }
    }
}

Exit run_check(const CheckRequest& request, const Context& context) {
    const GateReport report = check_features(request.folder, request.features, request.options, context);
    if (request.json) {
        std::istringstream json(gate_json(report));
        for (std::string line; std::getline(json, line);) {
            say(line);
        }
    } else {
        print_gate_faults(report, request.all);
        say(fmt::format("Checked {}, {} and {}{}: {}.", how_many(report.roads, "road"),
                        how_many(report.bridges, "bridge"), how_many(report.buildings, "building"),
                        report.others > 0 ? ", and passed over " + how_many(report.others, "other feature") : "",
                        report.passed() ? "all pass" : "failed in " + how_many(report.faults.size(), "place")));
    }
    return report.passed() ? Exit::done : Exit::check_failed;
}

} // namespace

std::vector<Command> gate_commands() {
    return {{"check", "Check roads, bridges and buildings against the solved water",
             job_of<CheckRequest, add_check_options, run_check>}};
}

} // namespace headwater::cli
