#include "studio/globe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bake/folder.hpp"
#include "headwater/identity.hpp"
#include "headwater/patch.hpp"
#include "headwater/planet_folder.hpp"
#include "io/places/found_places.hpp"
#include "planet/planet_disks.hpp"
#include "studio/place_records.hpp"
#include "studio/shell_word.hpp"

namespace headwater::studio {
namespace {

constexpr std::size_t most_rivers_listed = 100;

double length_of(const PlanetRiver& river, double radius) {
    double chords = 0;
    for (std::size_t i = 1; i < river.stations.size(); ++i) {
        chords += length(river.stations[i].at - river.stations[i - 1].at);
    }
    return chords * radius;
}

/// To about a metre, so that the command is short and still names this very patch.
LatLon rounded_spot(LatLon at) {
    constexpr double steps_a_degree = 1e5;
    return {std::round(at.latitude * steps_a_degree) / steps_a_degree,
            std::round(at.longitude * steps_a_degree) / steps_a_degree};
}

} // namespace

Globe::Globe(const Planet& planet, Recipe recipe, std::span<const FoundPlace> places, std::uint64_t revision)
    : planet_(planet), recipe_(std::move(recipe)), revision_(revision), tiles_(planet),
      description_(json_text(describe(places))) {}

std::shared_ptr<const Globe> Globe::of_recipe(const Recipe& recipe, std::uint64_t revision, const Context& context) {
    const Planet planet = make_planet(recipe, context);
    // A planet keeps its places' points but not their figures. The notices have been given once.
    const Context quiet{.on_progress = context.on_progress, .cancel = context.cancel};
    const std::vector<FoundPlace> places = planet.continents().places.empty()
                                               ? std::vector<FoundPlace>()
                                               : find_planet_places(planet, read_disks(recipe, quiet), quiet);
    return std::make_shared<const Globe>(Globe(planet, recipe, places, revision));
}

std::shared_ptr<const Globe> Globe::of_folder(const std::filesystem::path& folder, const Context& context) {
    const Planet planet = open_planet(folder, context);
    return std::make_shared<const Globe>(Globe(planet, {}, read_found_places(folder / files::places), 1));
}

JsonValue Globe::surface_point(LatLon at) const {
    const Reading reading = planet_.at(at);
    return {at.latitude, at.longitude, reading.level.value_or(reading.height)};
}

JsonValue Globe::surface_point(LatLon anchor, Vec2 offset) const {
    // Back from the stereographic map on which features are laid.
    const Vec3 up = direction_of(anchor);
    const Vec3 east = direction_of(LatLon{0, anchor.longitude + 90});
    const Vec2 half = offset / (2 * planet_.continents().settings.radius);
    const Vec3 away = up * (1 - dot(half, half)) + east * (2 * half.x) + cross(up, east) * (2 * half.y);
    return surface_point(lat_lon_of(unit(away)));
}

JsonValue Globe::place_records(std::span<const FoundPlace> places) const {
    const auto point = [this](Vec2 lon_lat, Vec2 offset) { return surface_point({lon_lat.y, lon_lat.x}, offset); };
    JsonValue records = JsonValue::array();
    for (const FoundPlace& place : places) {
        records.push_back(disk_place_record(place, point));
    }
    return records;
}

JsonValue Globe::feature_records() const {
    JsonValue records = JsonValue::array();
    const auto add = [&](const std::string& name, const char* kind, JsonValue line) {
        records.push_back({{"name", name}, {"disk", nullptr}, {"kind", kind}, {"line", std::move(line)}});
    };
    for (const PlanetFeature& laid : planet_.continents().features) {
        const Ring outline = outline_of(laid.feature);
        JsonValue line = JsonValue::array();
        for (std::size_t i = 0; i <= outline.size(); ++i) {
            line.push_back(surface_point(lat_lon_of(laid.up), outline[i % outline.size()]));
        }
        add(laid.feature.name, std::holds_alternative<Hill>(laid.feature.shape) ? "hill" : "patch", std::move(line));
    }
    for (const RiverCourse& course : planet_.continents().courses) {
        constexpr std::size_t most_points = 200;
        JsonValue line = JsonValue::array();
        for (std::size_t i = 0; i < course.drawn; i += course.drawn / most_points + 1) {
            line.push_back(surface_point(lat_lon_of(course.nodes[i].at)));
        }
        if (!line.empty()) {
            add(course.name, "river", std::move(line));
        }
    }
    return records;
}

JsonValue Globe::river_records() const {
    std::vector<const PlanetRiver*> rivers(planet_.rivers().size());
    std::ranges::transform(planet_.rivers(), rivers.begin(), [](const PlanetRiver& river) { return &river; });
    std::ranges::stable_sort(rivers, std::greater{},
                             [](const PlanetRiver* river) { return river->stations.back().discharge; });
    rivers.resize(std::min(rivers.size(), most_rivers_listed));
    JsonValue records = JsonValue::array();
    for (const PlanetRiver* river : rivers) {
        const PlanetStation& station = river->stations[(river->stations.size() - 1) * 3 / 4];
        records.push_back({{"name", river->name},
                           {"at", surface_point(lat_lon_of(station.at))},
                           {"width", station.width},
                           {"discharge", river->stations.back().discharge}});
    }
    return records;
}

JsonValue Globe::describe(std::span<const FoundPlace> places) const {
    const Continents& continents = planet_.continents();
    const double radius = continents.settings.radius;
    double river_length = 0;
    for (const PlanetRiver& river : planet_.rivers()) {
        river_length += length_of(river, radius);
    }
    JsonValue patch;
    if (recipe_.planet && recipe_.planet->patch) {
        patch = {recipe_.planet->patch->at.latitude, recipe_.planet->patch->at.longitude};
    }
    return {{"revision", revision_},
            {"world", id_text(world_id(planet_))},
            {"radius", radius},
            {"highest", std::max(0.0F, std::ranges::max(continents.elevations)) + continents.settings.relief},
            {"river_count", planet_.rivers().size()},
            {"river_length", river_length},
            {"rivers", river_records()},
            {"places", place_records(places)},
            {"features", feature_records()},
            {"patch", std::move(patch)}};
}

JsonValue Globe::reading(LatLon at) const {
    const Reading reading = planet_.at(at);
    return {{"at", {at.latitude, at.longitude}},
            {"height", reading.height},
            {"level", reading.level ? JsonValue(*reading.level) : JsonValue()},
            {"depth", reading.depth},
            {"flow", {reading.flow.x, reading.flow.y}}};
}

PatchSettings Globe::patch_at(LatLon at) const {
    PatchSettings patch = recipe_.planet ? recipe_.planet->patch.value_or(PatchSettings()) : PatchSettings();
    patch.at = at;
    return patch;
}

JsonValue Globe::spot(LatLon at) const {
    constexpr int steps_a_side = 16;
    // The recipe's own patch keeps all its digits.
    const bool own = recipe_.planet && recipe_.planet->patch && recipe_.planet->patch->at == at;
    at = own ? at : rounded_spot(at);
    const PatchFrame frame = frame_of(planet_.continents().settings, patch_at(at));
    const Vec2 size = frame.grid.local_bounds().high;
    const std::array<Vec2, 4> corners{{{0, 0}, {size.x, 0}, size, {0, size.y}}};
    JsonValue outline = JsonValue::array();
    for (std::size_t step = 0; step <= corners.size() * steps_a_side; ++step) {
        const std::size_t side = step / steps_a_side;
        const Vec2 local = mix(corners.at(side % 4), corners.at((side + 1) % 4),
                               static_cast<double>(step % steps_a_side) / steps_a_side);
        outline.push_back(surface_point(lat_lon_of(frame.direction(frame.grid.origin() + local))));
    }
    JsonValue answer = reading(at);
    answer.update({{"outline", std::move(outline)},
                   {"size", {size.x, size.y}},
                   {"cell_size", frame.grid.cell()},
                   {"command", fmt::format("headwater bake {} --patch {},{} --out patch",
                                           recipe_.planet ? shell_word(recipe_.file.string()) : "RECIPE", at.latitude,
                                           at.longitude)}});
    return answer;
}

LiveState Globe::patch(LatLon at, const Context& context) const {
    World world = patch_world(planet_, patch_at(at), context);
    Water water = build_water(world.ground, world.solution, recipe_.water, context);
    return {.world = std::move(world), .water = std::move(water), .water_settings = recipe_.water};
}

} // namespace headwater::studio
