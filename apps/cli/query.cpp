#include <fmt/format.h>

#include <cmath>

#include "console.hpp"
#include "headwater/flood_query.hpp"
#include "headwater/identity.hpp"
#include "headwater/planet_folder.hpp"
#include "options.hpp"

namespace headwater::cli {
namespace {

struct QueryRequest {
    std::filesystem::path baked;
    std::vector<Vec2> points;
    double rise = 0;
    bool json = false;
};

struct Answers {
    std::uint64_t world = 0;
    std::vector<Reading> readings;
};

void add_query_options(CLI::App& command, QueryRequest& request) {
    add_path(command, "DIR", request.baked, "A baked folder")->required();
    const auto add = [&request](Vec2 point) { request.points.push_back(point); };
    add_point(command, "--at", add, "A point of height.tif, or LAT,LON on a planet. Repeat it for more")
        ->trigger_on_parse()
        ->required();
    command.add_option("--rise", request.rise, "With the rivers risen by this much, as by `flood`")
        ->type_name("METRES")
        ->check(within({.low = 0, .high = highest_rise_allowed}));
    command.add_flag("--json", request.json, "Print JSON, with every digit");
}

Answers flat_answers(const QueryRequest& request, const Context& context) {
    const World world = open_world(request.baked, context);
    const Grid& grid = world.ground.grid();
    const Box map{grid.origin(), grid.origin() + grid.local_bounds().high};
    const FloodQuery query(world, request.rise, context);
    Answers answers{.world = world.solution.world};
    answers.readings.reserve(request.points.size());
    for (const Vec2 point : request.points) {
        if (!map.contains(point)) {
            throw InputError(fmt::format("--at {},{}: it is off the map of {}. Give a point from {},{} to {},{}, in "
                                         "the coordinates of its height.tif.",
                                         point.x, point.y, request.baked.string(), map.low.x, map.low.y, map.high.x,
                                         map.high.y));
        }
        answers.readings.push_back(query.at(point, request.rise));
    }
    return answers;
}

Answers planet_answers(const QueryRequest& request, const Context& context) {
    if (request.rise > 0) {
        throw InputError(fmt::format("--rise: {} holds a whole planet, which has no floods. Bake a part of it with "
                                     "`headwater bake --patch LAT,LON`, and query that.",
                                     request.baked.string()));
    }
    for (const auto [latitude, longitude] : request.points) {
        if (std::abs(latitude) > 90 || std::abs(longitude) > 360) {
            throw InputError(fmt::format(
                "--at {},{}: {} holds a planet. Give LAT,LON in degrees, the latitude first, as in -3.1,-60.02.",
                latitude, longitude, request.baked.string()));
        }
    }
    const Planet planet = open_planet(request.baked, context);
    Answers answers{.world = world_id(planet)};
    answers.readings.reserve(request.points.size());
    for (const auto [latitude, longitude] : request.points) {
        answers.readings.push_back(planet.at({latitude, longitude}));
    }
    return answers;
}

std::string reading_words(const Reading& reading) {
    if (std::isnan(reading.height)) {
        return "no data";
    }
    if (!reading.level) {
        return fmt::format("height {:.2f} m, dry", reading.height);
    }
    return fmt::format("height {:.2f} m, level {:.2f} m, depth {:.2f} m, flow {:.2f} m/s ({:.2f} east, {:.2f} north)",
                       reading.height, *reading.level, reading.depth, length(reading.flow), reading.flow.x,
                       reading.flow.y);
}

std::string reading_json(Vec2 at, const Reading& reading) {
    const auto number = [](double value) { return std::isnan(value) ? "null" : fmt::to_string(value); };
    return fmt::format(R"({{"at": [{}, {}], "height": {}, "level": {}, "depth": {}, "flow": [{}, {}]}})", at.x, at.y,
                       number(reading.height), number(reading.level.value_or(no_data)), reading.depth, reading.flow.x,
                       reading.flow.y);
}

Exit run_query(const QueryRequest& request, const Context& context) {
    const Answers answers =
        holds_planet(request.baked) ? planet_answers(request, context) : flat_answers(request, context);
    if (request.json) {
        say(fmt::format(R"({{"world": "{}", "readings": [)", id_text(answers.world)));
    }
    for (std::size_t i = 0; i < request.points.size(); ++i) {
        const Vec2 at = request.points[i];
        const char* comma = i + 1 < request.points.size() ? "," : "";
        say(request.json ? fmt::format("  {}{}", reading_json(at, answers.readings[i]), comma)
                         : fmt::format("{},{}: {}", at.x, at.y, reading_words(answers.readings[i])));
    }
    if (request.json) {
        say("]}");
    }
    return Exit::done;
}

} // namespace

std::vector<Command> query_commands() {
    return {{"query", "Print the height, water level, depth and flow at points of a baked folder",
             job_of<QueryRequest, add_query_options, run_query>}};
}

} // namespace headwater::cli
