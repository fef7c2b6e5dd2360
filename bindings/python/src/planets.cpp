#include "bake/patch_bake.hpp"
#include "bindings.hpp"
#include "headwater/identity.hpp"
#include "headwater/patch.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/show.hpp"
#include "io/solution_format.hpp"

namespace headwater::python {
namespace {

Planet planet_made(const py::object& job, const Recipe& recipe) {
    return result_of(job, [&](const Context& context) { return make_planet(recipe, context); });
}

Planet planet_opened(const py::object& job, const std::filesystem::path& folder, std::optional<const Recipe*> recipe) {
    return result_of(job, [&](const Context& context) {
        return recipe ? saved_planet(**recipe, folder / "planet.json", context) : open_planet(folder, context);
    });
}

std::string planet_id(const py::object& job, const Planet& planet) {
    return result_of(job, [&](const Context& /*context*/) { return id_text(world_id(planet)); });
}

py::list planet_rivers(const std::shared_ptr<Planet>& planet) {
    py::list rivers;
    for (const PlanetRiver& river : planet->rivers()) {
        const auto points = std::make_shared<std::vector<LatLon>>(river.stations.size());
        std::ranges::transform(river.stations, points->begin(), lat_lon_of, &PlanetStation::at);
        py::dict fields;
        fields["name"] = river.name;
        fields["into"] = py::make_tuple(solution_format::word_for(river.mouth.into), river.mouth.name);
        fields["lat_lon"] = rows_of(*points, points);
        fields["surface"] = column_of(river.stations, &PlanetStation::surface, planet);
        fields["width"] = column_of(river.stations, &PlanetStation::width, planet);
        fields["depth"] = column_of(river.stations, &PlanetStation::depth, planet);
        fields["velocity"] = column_of(river.stations, &PlanetStation::velocity, planet);
        fields["discharge"] = column_of(river.stations, &PlanetStation::discharge, planet);
        fields["catchment"] = column_of(river.stations, &PlanetStation::catchment, planet);
        rivers.append(fields);
    }
    return rivers;
}

py::dict query_planet(const py::object& job, const Planet& planet, const Points& points) {
    return readings_at(job, points, [&](Vec2 point) { return planet.at({point.x, point.y}); });
}

PatchSettings patch_in(const Recipe& recipe, const BakeOptions& options) {
    return patch_asked(recipe, options).value_or(PatchSettings());
}

std::shared_ptr<Finished> planet_patch(const py::object& job, const Planet& planet, const Recipe& recipe) {
    return result_of(job, [&](const Context& context) {
        World world = patch_world(planet, patch_in(recipe, {}), context);
        world.solution.world = world_id(world.solution);
        return std::make_shared<Finished>(std::move(world));
    });
}

std::string bake_planet_patch(const py::object& job, const Planet& planet, const Recipe& recipe,
                              const py::object& asked) {
    const BakeOptions options = options_from(asked, job);
    return result_of(job, [&](const Context& context) {
        return report_json(bake_patch(planet, recipe, patch_in(recipe, options), options, context));
    });
}

} // namespace

void bind_planets(py::module_& module) {
    module.def("make_planet", planet_made, "job"_a, "recipe"_a);
    module.def("open_planet", planet_opened, "job"_a, "folder"_a, "recipe"_a);
    module.def("planet_id", planet_id, "job"_a, "planet"_a);
    module.def("planet_rivers", planet_rivers, "planet"_a);
    module.def("query_planet", query_planet, "job"_a, "planet"_a, "points"_a);
    module.def("planet_patch", planet_patch, "job"_a, "planet"_a, "recipe"_a);
    module.def("bake_patch", bake_planet_patch, "job"_a, "planet"_a, "recipe"_a, "options"_a);
}

} // namespace headwater::python
