#include <fmt/core.h>

#include "bake/export/beamng_objects.hpp"
#include "bake/export/meshes.hpp"
#include "io/engines/collada.hpp"
#include "io/png.hpp"

namespace headwater {
namespace {

struct TerrainPaint {
    const char* name;
    const char* ground_model; ///< How tyres grip it.
    std::array<std::uint8_t, 3> colour;
};
constexpr std::array<TerrainPaint, 3> terrain_paints{{{"headwater_ground", "GRASS", {92, 112, 62}},
                                                      {"headwater_bank", "DIRT", {122, 104, 76}},
                                                      {"headwater_bed", "MUD", {84, 76, 62}}}};

/// The bake's own, if it came from a .ter, with the holes added.
GroundMaterials ter_materials(const ExportSource& source, Window window) {
    GroundMaterials materials{.grid = Grid::plain(window.columns, window.rows, 1)};
    if (source.materials) {
        materials.names = source.materials->names;
    } else {
        std::ranges::transform(terrain_paints, std::back_inserter(materials.names), &TerrainPaint::name);
    }
    const Window map = source.grid().whole();
    const WaterMaps& maps = source.maps;
    const Mask holes = hole_cells(source.world.ground, maps.hole, window);
    materials.indices.reserve(window.size());
    for_each_sample(window, [&](int column, int row) {
        // A sample stands for the cell to its north-east.
        const bool hole = holes.at(column, row - 1) > 0 || !map.contains(column, row);
        if (hole || source.materials) {
            materials.indices.push_back(hole ? ter_hole : source.materials->indices[map.slot(column, row)]);
        } else {
            const bool wet = maps.water.at(column, row) > 0 || maps.bed.at(column, row) > 0;
            materials.indices.push_back(wet ? 2 : maps.bank.at(column, row) / full_mask);
        }
    });
    return materials;
}

ExportJson beamng_materials(Delivery& delivery, const std::string& folder) {
    ExportJson all;
    for (const Material material : {Material::curtain, Material::spray, Material::masonry, Material::paving,
                                    Material::bars, Material::darkness, Material::blocker}) {
        const std::string name = collada_name_of(material);
        const bool thin = material == Material::curtain || material == Material::spray;
        ExportJson stage{{"diffuseColor", tint_of(material)}, {"vertColor", thin}};
        if (material == Material::spray || material == Material::masonry) {
            stage["colorMap"] = folder + (material == Material::spray ? "spray.png" : "brick.png");
        }
        const bool clear = thin || material == Material::blocker;
        const ExportJson none = ExportJson::object();
        all[name] = {{"class", "Material"},  {"name", name},
                     {"mapTo", name},        {"Stages", {stage, none, none, none}},
                     {"translucent", clear}, {"doubleSided", thin},
                     {"castShadows", !clear}};
    }
    for (const TerrainPaint& paint :
         std::span(terrain_paints).first(delivery.source->materials ? 0 : terrain_paints.size())) {
        const std::string picture = fmt::format("{}.png", paint.name);
        delivery.out->write(picture, sparse_png_file({16, 16, PngColour::rgb}, paint.colour, {}, {}));
        all[paint.name] = {{"class", "TerrainMaterial"}, {"name", paint.name},
                           {"internalName", paint.name}, {"diffuseMap", folder + picture},
                           {"diffuseSize", 16},          {"groundmodelName", paint.ground_model}};
    }
    return all;
}

void add_beamng_shape(Delivery& delivery, std::vector<ExportJson>& objects, const std::string& folder,
                      const std::string& name, std::initializer_list<Material> materials, const char* collision) {
    const std::vector<const MeshNode*> nodes = nodes_of(*delivery.source, materials);
    if (nodes.empty()) {
        return;
    }
    delivery.write_later(name + ".dae", [nodes, origin = delivery.frame.origin - delivery.grid().origin()] {
        return collada(nodes, origin);
    });
    objects.push_back(beamng_object("TSStatic", "headwater_" + name, {}));
    objects.back().update({{"shapeName", folder + name + ".dae"}, {"collisionType", collision}, {"decalType", "None"}});
}

} // namespace

void write_for_beamng(Delivery& delivery) {
    const Window window = delivery.layout.whole;
    const std::string level = delivery.options->level.value_or("headwater");
    const std::string folder = fmt::format("/levels/{}/art/headwater/", level);
    const double cell = delivery.grid().cell();
    const double max_height = delivery.coding.step * ter_value_at_max_height;
    const Vec3 position = delivery.place_of(0, window.end_row() - 1, delivery.coding.low);
    delivery.write_later("terrain.ter", [&delivery, window] {
        return ter_bytes(stored_heights(*delivery.ground, window, delivery.coding),
                         ter_materials(*delivery.source, window));
    });
    delivery.terrains = {
        {{delivery.out->staging() / "terrain.ter", window, position.z, max_height / ter_value_at_max_height}}};
    delivery.manifest["terrain"] = {{"file", "terrain.ter"},
                                    {"size", window.columns},
                                    {"position", json_vector(position)},
                                    {"square_size", cell},
                                    {"max_height", max_height}};
    delivery.forms = {{"TerrainBlock",
                       {{"terrainFile", folder + "terrain.ter"},
                        {"position", typed(position)},
                        {"squareSize", typed(cell)},
                        {"maxHeight", typed(max_height)}}}};

    delivery.fit_water(Stretches::on_surface, Tangents::catmull_rom);
    std::vector<ExportJson> objects{beamng_object("TerrainBlock", "theTerrain", position)};
    objects.back().update({{"terrainFile", folder + "terrain.ter"}, {"squareSize", cell}, {"maxHeight", max_height}});
    std::ranges::move(beamng_water(delivery), std::back_inserter(objects));
    add_beamng_shape(delivery, objects, folder, "falls", {Material::curtain, Material::spray}, "None");
    add_beamng_shape(delivery, objects, folder, "culverts", {Material::masonry}, "Visible Mesh Final");
    add_beamng_shape(delivery, objects, folder, "blockers", {Material::blocker}, "Visible Mesh Final");
    std::string lines;
    std::ranges::for_each(objects, [&](const ExportJson& object) { lines += object.dump() + '\n'; });
    delivery.out->write("items.level.json", lines);
    delivery.out->write("main.materials.json", beamng_materials(delivery, folder).dump(2) + '\n');
}

} // namespace headwater
