// Water meshes and floods.
#include "bindings.hpp"
#include "headwater/flood.hpp"
#include "headwater/water.hpp"
#include "io/water/water_record.hpp"

namespace headwater::python {
namespace {

Water water_of(const py::object& job, const Finished& finished, const Recipe& recipe) {
    return result_of(job, [&](const Context& context) {
        return build_water(finished.world.ground, finished.world.solution, recipe.water, context);
    });
}

py::dict water_fields(const std::shared_ptr<Water>& water) {
    py::dict patches;
    patches["at"] = column_of(water->patches, &Patch::at, water);
    patches["radius"] = column_of(water->patches, &Patch::radius, water);
    patches["height"] = column_of(water->patches, &Patch::height, water);
    patches["flow"] = column_of(water->patches, &Patch::flow, water);
    patches["opacity"] = column_of(water->patches, &Patch::opacity, water);
    py::list culverts;
    for (const Culvert& culvert : water->culverts) {
        py::dict meshes;
        meshes["masonry"] = mesh_fields(culvert.masonry, water);
        meshes["paving"] = mesh_fields(culvert.paving, water);
        meshes["bars"] = mesh_fields(culvert.bars, water);
        meshes["darkness"] = mesh_fields(culvert.darkness, water);
        meshes["blocker"] = mesh_fields(culvert.blocker, water);
        culverts.append(meshes);
    }
    py::dict fields;
    fields["surface"] = mesh_fields(water->surface, water);
    fields["curtains"] = mesh_fields(water->curtains, water);
    fields["spray"] = mesh_fields(water->spray, water);
    fields["patches"] = patches;
    fields["culvert_meshes"] = culverts;
    fields["records"] = water_records_json(*water);
    return fields;
}

FloodDepths flood_rising(const py::object& job, const Finished& finished, double rise) {
    return result_of(job, [&](const Context& context) {
        const World& world = finished.world;
        return flood_by_rise(world, first_flood(world, std::max(rise, usual_greatest_rise), context), rise);
    });
}

FloodDepths flood_level(const py::object& job, const Finished& finished, double level, double x, double y) {
    return result_of(job,
                     [&](const Context& context) { return flood_to_level(finished.world, level, {x, y}, context); });
}

Heightmap spread_over(const World& world, const SparseGrid<float>& values) {
    return dense_map(values, world.ground.grid(), world.ground.window());
}

py::tuple first_rises(const py::object& job, const Finished& finished, double greatest) {
    return given_map(result_of(job, [&](const Context& context) {
        return spread_over(finished.world, first_flood(finished.world, greatest, context).rise);
    }));
}

py::dict flood_fields(const py::object& job, const Finished& finished, const FloodDepths& depths) {
    auto [map, figures] = result_of(job, [&](const Context& /*context*/) {
        return std::pair(spread_over(finished.world, depths), measure_flood(finished.world, depths));
    });
    py::dict places;
    py::dict areas;
    for (const PlaceDepth& place : figures.places) {
        (place.is_area ? areas : places)[text_of(place.name)] = place.depth;
    }
    py::dict fields;
    fields["depth"] = given_map(std::move(map));
    fields["area"] = figures.area;
    fields["volume"] = figures.volume;
    fields["max_depth"] = figures.max_depth;
    fields["places"] = places;
    fields["protected"] = areas;
    return fields;
}

py::dict flood_surface(const py::object& job, const Finished& finished, const FloodDepths& depths) {
    const auto mesh = std::make_shared<Mesh>();
    attend(job, [&](const Context& context) { *mesh = flood_mesh(finished.world, depths, context); });
    return mesh_fields(*mesh, mesh);
}

/// For each sheet of water, its outline and then its holes.
py::list flood_rings(const py::object& job, const Finished& finished, const FloodDepths& depths) {
    const auto polygons = std::make_shared<std::vector<Polygon>>();
    attend(job, [&](const Context& /*context*/) { *polygons = flood_outlines(finished.world, depths); });
    py::list sheets;
    for (const Polygon& polygon : *polygons) {
        py::list rings;
        rings.append(rows_of(polygon.outline, polygons));
        for (const Ring& hole : polygon.holes) {
            rings.append(rows_of(hole, polygons));
        }
        sheets.append(rings);
    }
    return sheets;
}

} // namespace

void bind_waters(py::module_& module) {
    module.def("build_water", water_of, "job"_a, "world"_a, "recipe"_a);
    module.def("water_fields", water_fields, "water"_a);
    module.def("first_flood", first_rises, "job"_a, "world"_a, "greatest"_a);
    module.def("flood_by_rise", flood_rising, "job"_a, "world"_a, "rise"_a);
    module.def("flood_to_level", flood_level, "job"_a, "world"_a, "level"_a, "x"_a, "y"_a);
    module.def("flood_fields", flood_fields, "job"_a, "world"_a, "depths"_a);
    module.def("flood_mesh", flood_surface, "job"_a, "world"_a, "depths"_a);
    module.def("flood_outlines", flood_rings, "job"_a, "world"_a, "depths"_a);
}

} // namespace headwater::python
