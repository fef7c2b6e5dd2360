#include <fmt/core.h>

#include "bake/export/meshes.hpp"

namespace headwater {

void write_for_unity(Delivery& delivery) {
    constexpr double value_at_full_height = 65536;
    const ExportSource& source = *delivery.source;
    const Grid& grid = delivery.grid();
    const TerrainLayout& layout = delivery.layout;
    const int resolution = layout.tiles.front().columns;
    const Vec3 size{(resolution - 1) * grid.cell_x, delivery.coding.step * value_at_full_height,
                    (resolution - 1) * grid.cell_y};
    const auto holes = std::make_shared<const Mask>(hole_cells(source.world.ground, source.maps.hole, layout.whole));

    ExportJson tiles = ExportJson::array();
    ImportForm positions{"Position of the terrain", {}};
    std::vector<WrittenHeights>& written = delivery.terrains.emplace_back();
    for (const Window tile : layout.tiles) {
        const std::string suffix =
            layout.tiles.size() > 1 ? fmt::format("_x{}_z{}", layout.across(tile), layout.up(tile)) : "";
        const std::string file = "heightmap" + suffix + ".raw";
        const std::string holes_file = "holes" + suffix + ".png";
        const Vec3 position = delivery.place_of(tile.column, tile.end_row() - 1, delivery.coding.low);
        delivery.write_later(file, [&delivery, tile] {
            return raw16(stored_heights(*delivery.ground, tile, delivery.coding), tile, FirstRow::south);
        });
        delivery.write_later(holes_file, [holes, tile] {
            return mask_png(*holes, Window{tile.column, tile.row, tile.columns - 1, tile.rows - 1});
        });
        written.push_back(
            {delivery.out->staging() / file, tile, position.y, size.y / value_at_full_height, FirstRow::south});
        tiles.push_back({{"file", file},
                         {"holes", holes_file},
                         {"x", layout.across(tile)},
                         {"z", layout.up(tile)},
                         {"position", json_vector(position)}});
        positions.fields.push_back({file, typed(position)});
    }
    delivery.manifest["terrain"] = {
        {"resolution", resolution}, {"size", json_vector(size)}, {"tiles", std::move(tiles)}};

    delivery.write_maps(grid.whole(), Green::north, {"water", "bed", "bank", "foam", "corridor"});
    const Vec3 low = delivery.place_of(-0.5, grid.rows - 0.5, 0);
    const Vec3 high = delivery.place_of(grid.columns - 0.5, -0.5, 0);
    ExportJson& flow = delivery.manifest["flow"];
    flow.update({{"low", json_vector(low)}, {"high", json_vector(high)}});
    delivery.forms = {{"Import Raw",
                       {{"Depth", "Bit 16"},
                        {"Resolution", typed(resolution)},
                        {"Byte Order", "Windows"},
                        {"Flip Vertically", "off"},
                        {"Terrain Size", typed(size)}}},
                      std::move(positions),
                      {"flow.png and the masks",
                       {{"Least X and Z", fmt::format("{}, {}", typed(low.x), typed(low.z))},
                        {"Greatest X and Z", fmt::format("{}, {}", typed(high.x), typed(high.z))},
                        {"Flow scale, m/s", typed(flow["scale"].get<double>())}}}};

    const auto nodes =
        nodes_of(source, {Material::water, Material::curtain, Material::spray, Material::masonry, Material::blocker});
    write_engine_glb(delivery, "water.glb", nodes);
    list_meshes(delivery, "water.glb", nodes);
    write_lower_details(delivery);
    delivery.fit_curves(Stretches::on_surface, Tangents::ours);
}

} // namespace headwater
