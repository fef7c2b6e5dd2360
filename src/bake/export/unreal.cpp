#include <fmt/core.h>

#include <cmath>

#include "bake/export/meshes.hpp"
#include "engines/sizes.hpp"

namespace headwater {
namespace {

constexpr int unreal_zero = 32768;
/// At a Z scale of 1, this many steps make a centimetre.
constexpr double unreal_steps_a_unit = 128;

/// The uncarved heights, and what an edit layer adds to them.
void write_unreal_layers(const Delivery& delivery, const std::vector<std::uint16_t>& carved) {
    const Window window = delivery.layout.whole;
    const SparseHeights& before = delivery.source->world.before;
    std::vector<std::uint16_t> values = carved;
    for (const Window tile : before.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (const float height = before.at(column, row); !std::isnan(height)) {
                values[window.slot(column, row)] = delivery.coding.stored(height);
            }
        });
    }
    delivery.out->write("base.png", grey16_png(values, window));
    std::ranges::transform(carved, values, values.begin(),
                           [](int now, int was) { return static_cast<std::uint16_t>(unreal_zero + now - was); });
    delivery.out->write("difference.png", grey16_png(values, window));
}

void write_unreal_weights(const Delivery& delivery) {
    const WaterMaps& maps = delivery.source->maps;
    const Window window = delivery.layout.whole;
    Mask ground(window, full_mask);
    Mask bed(window, 0);
    Mask bank(window, 0);
    for (const Mask* mask : {&maps.bank, &maps.bed, &maps.water}) {
        for (const Window tile : mask->tiles()) {
            for_each_sample(tile.clipped(window), [&](int column, int row) {
                if (mask->at(column, row) > 0) {
                    ground(column, row) = 0;
                    bank(column, row) = mask == &maps.bank ? full_mask : 0;
                    bed(column, row) = mask == &maps.bank ? 0 : full_mask;
                }
            });
        }
    }
    delivery.out->write("weight_ground.png", mask_png(ground));
    delivery.out->write("weight_bed.png", mask_png(bed));
    delivery.out->write("weight_bank.png", mask_png(bank));
}

/// The engine draws no ground where the blend of these passes two thirds, and a sample over that takes the collision
/// from the cell to its south-east. With the rim at two thirds, a hole ends at its own cells.
std::uint8_t unreal_visibility(int holes, int cells, bool leads) {
    constexpr std::uint8_t two_thirds = 170;
    return holes == cells ? full_mask : two_thirds + (leads ? 2 : 0);
}

} // namespace

void write_for_unreal(Delivery& delivery) {
    const ExportSource& source = *delivery.source;
    const Grid& grid = delivery.grid();
    const Window window = delivery.layout.whole;
    const Landscape landscape = landscape_for(window.columns, window.rows);
    const Vec3 scale =
        Vec3{grid.cell_x, grid.cell_y, delivery.coding.step * unreal_steps_a_unit} * delivery.frame.length(1);
    const Vec3 location = delivery.place_of(0, 0, delivery.coding.low + unreal_zero * delivery.coding.step);
    const double step = scale.z / unreal_steps_a_unit / delivery.frame.length(1);
    delivery.terrains = {{{delivery.out->staging() / "heightmap.png", window,
                           location.z / delivery.frame.length(1) - unreal_zero * step, step}}};
    delivery.manifest["terrain"] = {{"file", "heightmap.png"},
                                    {"columns", window.columns},
                                    {"rows", window.rows},
                                    {"location", json_vector(location)},
                                    {"scale", json_vector(scale)},
                                    {"quads_per_section", landscape.quads_a_section},
                                    {"sections_per_component", landscape.sections_a_component},
                                    {"components_x", landscape.components_x},
                                    {"components_y", landscape.components_y}};
    // The import panel halves the count of quads in whole numbers.
    const Vec3 middle = location + Vec3{scale.x * std::floor((window.columns - 1) / 2.0),
                                        scale.y * std::floor((window.rows - 1) / 2.0), 0};
    delivery.forms = {
        {"Landscape import",
         {{"Heightmap File", "heightmap.png"},
          {"Location (its middle)", typed(middle)},
          {"Scale", typed(scale)},
          {"Section Size", fmt::format("{0}x{0} Quads", landscape.quads_a_section)},
          {"Sections Per Component", fmt::format("{0}x{0}", landscape.sections_a_component)},
          {"Number of Components", fmt::format("{} x {}", landscape.components_x, landscape.components_y)},
          {"Overall Resolution", fmt::format("{} x {}", window.columns, window.rows)}}},
        {"The landscape actor afterwards", {{"Location (its corner)", typed(location)}, {"Scale", typed(scale)}}}};

    const auto carved =
        std::make_shared<const std::vector<std::uint16_t>>(stored_heights(*delivery.ground, window, delivery.coding));
    delivery.jobs.emplace_back([&delivery, carved] { write_unreal_layers(delivery, *carved); });
    delivery.write_later("heightmap.png", [carved, window] { return grey16_png(*carved, window); });
    delivery.jobs.emplace_back([&delivery] { write_unreal_weights(delivery); });
    delivery.write_later("visibility.png", [&source, window] {
        return mask_png(hole_samples(hole_cells(source.world.ground, source.maps.hole, window), unreal_visibility));
    });
    delivery.write_maps(window, Green::south, {"foam", "corridor"});

    const auto details = nodes_of(source, {Material::curtain, Material::spray, Material::masonry, Material::blocker});
    write_engine_glb(delivery, "details.glb", details);
    list_meshes(delivery, "details.glb", details);
    write_engine_glb(delivery, "water.glb", nodes_of(source, {Material::water}));
    write_lower_details(delivery);
    delivery.fit_water(Stretches::on_surface, Tangents::ours);
}

} // namespace headwater
