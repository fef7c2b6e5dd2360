#include "headwater/flood.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "options.hpp"
#include "summary.hpp"

namespace headwater::cli {
namespace {

struct FloodRequest {
    std::filesystem::path baked;
    FloodOptions options;
    std::optional<double> rise;
    std::optional<double> greatest;
    std::optional<double> level;
    Vec2 at;
};

void add_flood_options(CLI::App& command, FloodRequest& request) {
    constexpr int most_flood_threads = 1024;
    const auto add_metres = [&command](const char* name, std::optional<double>& value, Range range, const char* help) {
        return command.add_option_function<double>(
                          name, [&value](double metres) { value = metres; }, help)
            ->type_name("METRES")
            ->check(within(range));
    };
    constexpr Range rises{.low = 0, .high = highest_rise_allowed};
    add_path(command, "DIR", request.baked, "A baked folder")->required();
    CLI::Option* rise = add_metres("--rise", request.rise, rises, "Lift the rivers, and the lakes on them");
    add_metres("--max-rise", request.greatest, rises, "The greatest in the first-flood map. Default: 10, or --rise")
        ->needs(rise);
    CLI::Option* level = add_metres("--level", request.level, level_range, "Fill to this height instead");
    CLI::Option* at = add_point(
        command, "--at", [&request](Vec2 point) { request.at = point; }, "Where it fills from, on height.tif");
    level->excludes(rise)->needs(at);
    at->needs(level);
    add_path(command, "--out", request.options.out, "The folder to write. It may be the bake's")->required();
    command.add_option("--pixels", request.options.pixels, "Along the longer side of flood.png. Default: 2048")
        ->check(CLI::Range(16, 8192));
    command.add_option("--threads", request.options.threads, "Default: every core. It never changes the result")
        ->check(CLI::Range(0, most_flood_threads));
}

Exit run_flood(const FloodRequest& request, const Context& context) {
    FloodOptions options = request.options;
    if (request.rise) {
        options.kind = RiverRise{*request.rise, request.greatest};
    } else if (request.level) {
        options.kind = FillLevel{*request.level, request.at};
    } else {
        throw InputError("no flood is named. Give --rise METRES, or --level Z with --at X,Y.");
    }
    const FloodReport report = write_flood(request.baked, options, context);
    if (report.rises) {
        print_flood_rises(*report.rises);
    }
    for (const PlaceDepth& place : report.figures.places) {
        say(place.depth > 0 ? fmt::format("{}: under {}{:.2f} m of water", printable(place.name),
                                          place.is_area ? "up to " : "", place.depth)
                            : printable(place.name) + ": dry");
    }
    say(fmt::format("under water {:.0f} m², volume {:.0f} m³, deepest {:.2f} m", report.figures.area,
                    report.figures.volume, report.figures.max_depth));
    say(fmt::format("outlines {}, vertices {}, triangles {}", report.outlines, report.vertices, report.triangles));
    say("Wrote " + options.out.string());
    return Exit::done;
}

} // namespace

std::vector<Command> flood_commands() {
    return {{"flood", "Raise a baked folder's rivers, or fill its ground to a level",
             job_of<FloodRequest, add_flood_options, run_flood>}};
}

} // namespace headwater::cli
