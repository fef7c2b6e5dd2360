#include "headwater/terraform.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "options.hpp"

namespace headwater::cli {
namespace {

constexpr std::size_t most_kept_shown = 5;

struct TerraformRequest {
    TerrainFile heightmap;
    SketchFile spline;
    Riverbed bed;
    bool apply = false;
    bool all = false;
    bool list = false;

    [[nodiscard]] EditMode mode() const { return apply ? EditMode::apply : EditMode::report; }
};

void add_edit_options(CLI::App& command, TerraformRequest& request) {
    add_heightmap_options(command, request.heightmap);
    command.add_option("--nodata", request.heightmap.nodata, "A stored value that means no height")
        ->type_name("VALUE")
        ->check(within({}));
    command.add_flag("--apply", request.apply, "Change the heightmap. Without this, only report");
}

void add_terraform_options(CLI::App& command, TerraformRequest& request) {
    add_edit_options(command, request);
    add_path(command, "SPLINE", request.spline.file, "A line in a vector or CSV file")->required();
    command.add_option("--name", request.bed.name, "To revert it by. A bed of this name is replaced")->required();
    BedSettings& bed = request.bed.settings;
    command.add_option("--width", bed.width, "Bank to bank. Default: the spline's own")->type_name("METRES");
    command.add_option("--bed-depth", bed.depth, "Below the spline's z, or the ground where it has none")
        ->type_name("METRES")
        ->capture_default_str();
    command.add_option("--bank-sharpness", bed.bank_sharpness, "1 is a V, 2 a parabola; more gives steeper banks")
        ->type_name("POWER")
        ->capture_default_str();
    command.add_option("--excess", bed.excess, "Added to each side of the width")
        ->type_name("METRES")
        ->capture_default_str();
    command.add_option("--smoothing", bed.smoothing, "Of blur")->type_name("PASSES")->capture_default_str();
    command.add_option("--sketch-layer", request.spline.layer, "The layer that holds the spline");
    command.add_option("--sketch-feature", request.spline.feature, "Take the features with this text in an attribute");
}

void add_revert_options(CLI::App& command, TerraformRequest& request) {
    add_edit_options(command, request);
    CLI::Option* name = command.add_option("NAME", request.bed.name, "The bed to take out");
    CLI::Option* all = command.add_flag("--all", request.all, "Take out every bed")->excludes(name);
    command.add_flag("--list", request.list, "Only list the stored beds")->excludes(name, all, "--apply");
}

std::string place_text(Vec2 at) { return fmt::format("{:.10g}, {:.10g}", at.x, at.y); }

std::string samples_text(std::size_t count) { return fmt::format("{} sample{}", count, count == 1 ? "" : "s"); }

void print_edit(const TerraformRequest& request, const TerraformReport& report) {
    if (report.lowered > 0) {
        say(fmt::format("  lowered   {}, by up to {:.3f} m: {:.1f} m³", samples_text(report.lowered),
                        report.greatest_lowering, report.cut));
    }
    if (report.raised > 0) {
        say(fmt::format("  restored  {}: {:.1f} m³", samples_text(report.raised), report.fill));
    }
    say(report.lowered + report.raised == 0
            ? "  no sample changes"
            : fmt::format("  between   {} and {}", place_text(report.changed.low), place_text(report.changed.high)));
    if (!report.kept.empty()) {
        std::string places;
        for (std::size_t i = 0; i < std::min(report.kept.size(), most_kept_shown); ++i) {
            places += (i > 0 ? "; " : "") + place_text(report.kept[i]);
        }
        say(fmt::format("  kept      {} sculpted since, at {}{}", samples_text(report.kept.size()), places,
                        report.kept.size() > most_kept_shown ? " and more" : ""));
    }
    if (!request.apply) {
        say("Nothing was written. Add --apply to do this.");
    } else if (exists(report.undo_file) && report.lowered + report.raised == 0) {
        say("Done, with no sample changed.");
    } else if (exists(report.undo_file)) {
        say(fmt::format("Done. The old values are in {}", report.undo_file.string()));
    } else {
        say("Done. No bed is left.");
    }
}

Exit run_terraform(const TerraformRequest& request, const Context& context) {
    Riverbed bed = request.bed;
    bed.spline = read_spline(request.spline, context);
    const TerraformReport report = terraform(request.heightmap, bed, request.mode(), context);
    say(fmt::format("{} \"{}\" in {}", report.reverted.empty() ? "Terraform" : "Replace", bed.name,
                    request.heightmap.file.string()));
    print_edit(request, report);
    return Exit::done;
}

void list_beds(const std::filesystem::path& heightmap) {
    const std::vector<Riverbed> beds = stored_riverbeds(heightmap);
    for (const auto& [name, spline, settings] : beds) {
        say(fmt::format("\"{}\": {:g} m deep, {} points from {} to {}", name, settings.depth, spline.points.size(),
                        place_text(spline.points.front().at), place_text(spline.points.back().at)));
    }
    if (beds.empty()) {
        warn(fmt::format("No bed is stored for {}.", heightmap.string()));
    }
}

Exit run_revert(const TerraformRequest& request, const Context& context) {
    if (request.list) {
        list_beds(request.heightmap.file);
        return Exit::done;
    }
    if (!request.all && request.bed.name.empty()) {
        throw InputError("give the NAME of a bed, or --all. --list shows the names.");
    }
    const TerraformReport report = request.all ? revert_all(request.heightmap, request.mode(), context)
                                               : revert(request.heightmap, request.bed.name, request.mode(), context);
    if (report.reverted.empty() && report.lowered + report.raised == 0) {
        say(fmt::format("Nothing is left to revert in {}", request.heightmap.file.string()));
        return Exit::done;
    }
    for (const std::string& name : report.reverted) {
        say(fmt::format("Revert \"{}\" in {}", name, request.heightmap.file.string()));
    }
    print_edit(request, report);
    return Exit::done;
}

} // namespace

std::vector<Command> terraform_commands() {
    return {{"terraform", "Lower a riverbed under a spline, in the heightmap itself",
             job_of<TerraformRequest, add_terraform_options, run_terraform>},
            {"revert", "Take terraformed riverbeds out again, or list them",
             job_of<TerraformRequest, add_revert_options, run_revert>}};
}

} // namespace headwater::cli
