#include <fmt/core.h>

#include <cmath>

#include "bake/export/godot_scene.hpp"
#include "bake/export/meshes.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

/// Terrain3D cannot be moved, and an image must start at the corner of one of its regions. So this moves the origin to
/// such a corner, and gives the least size of region at which the map fits.
int settle_on_regions(Delivery& delivery) {
    constexpr double regions_each_way = 16;
    constexpr int largest_region = 2048;
    const Grid& grid = delivery.grid();
    const Vec2 wanted = grid.index(delivery.frame.origin - grid.origin());
    for (int size = 256; size <= largest_region; size *= 2) {
        const Vec2 at = Vec2{std::round(wanted.x / size), std::round(wanted.y / size)} * size;
        if (std::max({at.x, at.y, grid.columns - at.x, grid.rows - at.y}) <= regions_each_way * size) {
            delivery.frame.origin = grid.origin() + grid.local(at.x, at.y);
            if (delivery.options->origin && distance(at, wanted) > 1e-3) {
                delivery.context->notice(
                    fmt::format("The origin is moved to {},{}, the nearest corner of one of Terrain3D's regions.",
                                delivery.frame.origin.x, delivery.frame.origin.y));
            }
            return size;
        }
    }
    throw InputError(fmt::format("--origin: Terrain3D reaches only {} samples from it. Give a point nearer to the map.",
                                 regions_each_way * largest_region));
}

ExportJson write_for_hterrain(Delivery& delivery) {
    const TerrainLayout& layout = delivery.layout;
    // Its dialog takes heights in centimetres and within these metres of 0. The node's own height makes up the rest.
    constexpr double farthest_typed = 2000;
    const double low = std::floor(delivery.coding.low * 100 + 1e-6) / 100;
    const double high = std::ceil(delivery.coding.high() * 100 - 1e-6) / 100;
    const double lift = std::max(-low, high) > farthest_typed ? std::round((low + high) / 2) : 0;
    delivery.coding = HeightCoding::spanning(low, high);
    const double cell = delivery.grid().cell();
    ImportForm form{"HTerrain's import",
                    {{"Resolution", typed(layout.tiles.front().columns)},
                     {"Min height", typed(low - lift)},
                     {"Max height", typed(high - lift)},
                     {"Raw format", "16-bit, little-endian"},
                     {"Map Scale", typed({cell, 1, cell})},
                     {"Centered", "off"}}};
    ExportJson tiles = ExportJson::array();
    std::vector<WrittenHeights>& written = delivery.terrains.emplace_back();
    for (const Window tile : layout.tiles) {
        const std::string file = layout.tiles.size() > 1
                                     ? fmt::format("hterrain_x{}_z{}.raw", layout.across(tile), layout.down(tile))
                                     : "hterrain.raw";
        const Vec3 position = delivery.place_of(tile.column, tile.row, lift);
        delivery.write_later(file, [&delivery, tile] {
            return raw16(stored_heights(*delivery.ground, tile, delivery.coding), tile, FirstRow::north);
        });
        written.push_back({delivery.out->staging() / file, tile, low, (high - low) / highest_stored});
        tiles.push_back({{"file", file}, {"position", json_vector(position)}});
        form.fields.push_back({"Position of " + file, typed(position)});
    }
    delivery.forms.push_back(std::move(form));
    return {{"resolution", layout.tiles.front().columns},
            {"min_height", low - lift},
            {"max_height", high - lift},
            {"tiles", std::move(tiles)}};
}

/// Terrain3D drops every cell round such a sample, so only those with no other cell round them are marked.
std::uint8_t terrain3d_hole(int holes, int cells, bool /*leads*/) { return holes == cells ? full_mask : 0; }

} // namespace

void write_for_godot(Delivery& delivery) {
    const ExportSource& source = *delivery.source;
    const Grid& grid = delivery.grid();
    if (grid.cell() < 0.25 || grid.cell() > 100) {
        refuse(source.folder,
               fmt::format("its cells are {:g} m, and Terrain3D takes 0.25 to 100 m. Bake it with another "
                           "`resample` or `cell_size`, or give --carve with a --size.",
                           grid.cell()));
    }
    const int region_size = settle_on_regions(delivery);
    const Vec3 position = delivery.place_of(0, 0, 0);
    const std::filesystem::path exr = delivery.out->staging() / "heightmap.exr";
    delivery.jobs.emplace_back([&delivery, exr] { write_exr(exr, *delivery.ground); });
    delivery.write_later("holes.png", [&source] {
        return mask_png(
            hole_samples(hole_cells(source.world.ground, source.maps.hole, source.grid().whole()), terrain3d_hole));
    });
    delivery.forms = {{"Terrain3D's importer",
                       {{"Height File Name", "heightmap.exr"},
                        {"Vertex Spacing", typed(grid.cell())},
                        {"Region Size", typed(region_size)},
                        {"Import Position, 1.0", fmt::format("{}, {}", typed(position.x), typed(position.z))},
                        {"Import Position, 1.1", fmt::format("{}, {}", std::lround(position.x / grid.cell()),
                                                             std::lround(position.z / grid.cell()))},
                        {"Import Scale", "1"},
                        {"Height Offset", "0"}}}};
    delivery.manifest["terrain"] = {{"file", "heightmap.exr"},           {"holes", "holes.png"},
                                    {"columns", grid.columns},           {"rows", grid.rows},
                                    {"vertex_spacing", grid.cell()},     {"region_size", region_size},
                                    {"position", json_vector(position)}, {"hterrain", write_for_hterrain(delivery)}};
    delivery.terrains.push_back({{exr, grid.whole()}});
    delivery.write_maps(grid.whole(), Green::south, {"water", "bed", "bank", "foam", "corridor"});

    const auto nodes = nodes_of(source, {Material::water, Material::curtain, Material::masonry, Material::blocker});
    write_engine_glb(delivery, "water.glb", nodes);
    list_meshes(delivery, "water.glb", nodes);
    write_lower_details(delivery);
    delivery.fit_curves(Stretches::whole, Tangents::ours);
    delivery.write_later("water.tscn", [&delivery, nodes] { return godot_scene(delivery, nodes); });
}

} // namespace headwater
