#include <fmt/core.h>

#include <cmath>

#include "bake/export/godot_scene.hpp"
#include "bake/export/meshes.hpp"
#include "io/input_file.hpp"

namespace headwater {
namespace {

struct Regions {
    int size = 0;
    Window image; ///< The map, padded to the corner of a region.
};

/// Terrain3D cannot be moved, and an image must start at the corner of one of its regions. So this puts the origin on a
/// sample, and if it is free, where no padding is needed. It takes the smallest regions that hold the map.
Regions settle_on_regions(Delivery& delivery) {
    constexpr double regions_each_way = 16;
    constexpr int largest_region = 2048;
    const Grid& grid = delivery.grid();
    const Vec2 wanted = grid.index(delivery.frame.origin - grid.origin());
    for (int size = 256; size <= largest_region; size *= 2) {
        const double stride = delivery.options->origin ? 1 : size;
        const Vec2 at = Vec2{std::round(wanted.x / stride), std::round(wanted.y / stride)} * stride;
        if (std::max({at.x, at.y, grid.columns - at.x, grid.rows - at.y}) > regions_each_way * size) {
            continue;
        }
        delivery.frame.origin = grid.origin() + grid.local(at.x, at.y);
        if (delivery.options->origin && distance(at, wanted) > 1e-3) {
            delivery.context->notice(fmt::format("The origin is moved to {},{}, since Terrain3D needs a sample there.",
                                                 delivery.frame.origin.x, delivery.frame.origin.y));
        }
        const auto corner = [size](double index) { return static_cast<int>(index - size * std::ceil(index / size)); };
        return {size, {corner(at.x), corner(at.y), grid.columns - corner(at.x), grid.rows - corner(at.y)}};
    }
    throw InputError(fmt::format("--origin: Terrain3D reaches only {} samples from it. Give a point nearer to the map.",
                                 regions_each_way * largest_region));
}

void write_terrain3d_heights(const std::filesystem::path& file, const Heightmap& ground, Window image) {
    if (image == ground.window()) {
        write_exr(file, ground);
        return;
    }
    Heightmap padded(ground.grid(), image);
    for_each_sample(
        image, [&](int column, int row) { padded(column, row) = ground.at(std::max(column, 0), std::max(row, 0)); });
    write_exr(file, padded);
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
    const Regions regions = settle_on_regions(delivery);
    const Window image = regions.image;
    const Vec3 position = delivery.place_of(image.column, image.row, 0);
    const std::filesystem::path exr = delivery.out->staging() / "heightmap.exr";
    delivery.jobs.emplace_back([&delivery, exr, image] { write_terrain3d_heights(exr, *delivery.ground, image); });
    delivery.write_later("holes.png", [&source, image] {
        return mask_png(hole_samples(hole_cells(source.world.ground, source.maps.hole, image), terrain3d_hole));
    });
    delivery.forms = {{"Terrain3D's importer",
                       {{"Height File Name", "heightmap.exr"},
                        {"Vertex Spacing", typed(grid.cell())},
                        {"Region Size", typed(regions.size)},
                        {"Import Position, 1.0", fmt::format("{}, {}", typed(position.x), typed(position.z))},
                        {"Import Position, 1.1", fmt::format("{}, {}", std::lround(position.x / grid.cell()),
                                                             std::lround(position.z / grid.cell()))},
                        {"Import Scale", "1"},
                        {"Height Offset", "0"}}}};
    delivery.manifest["terrain"] = {{"file", "heightmap.exr"},           {"holes", "holes.png"},
                                    {"columns", image.columns},          {"rows", image.rows},
                                    {"vertex_spacing", grid.cell()},     {"region_size", regions.size},
                                    {"position", json_vector(position)}, {"hterrain", write_for_hterrain(delivery)}};
    delivery.terrains.push_back({{exr, image}});
    delivery.write_maps(image, Green::south, {"water", "bed", "bank", "foam", "corridor"});

    const auto nodes = nodes_of(source, {Material::water, Material::curtain, Material::masonry, Material::blocker});
    write_engine_glb(delivery, "water.glb", nodes);
    list_meshes(delivery, "water.glb", nodes);
    write_lower_details(delivery);
    delivery.fit_water(Stretches::whole, Tangents::ours);
    delivery.write_later("water.tscn", [&delivery, nodes] { return godot_scene(delivery, nodes); });
}

} // namespace headwater
