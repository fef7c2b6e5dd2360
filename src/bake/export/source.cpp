#include "bake/export/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bake/folder.hpp"
#include "bake/water_files.hpp"
#include "bake/world_files.hpp"
#include "engines/regrid.hpp"
#include "io/geotiff.hpp"
#include "io/input_file.hpp"
#include "io/terrain/materials_record.hpp"
#include "io/water/spray_file.hpp"
#include "io/water/water_record.hpp"

namespace headwater {
namespace {

WaterRecords records_to_export(const std::filesystem::path& folder) {
    if (!holds_water(folder)) {
        refuse(folder, fmt::format("has no {}. Bake it without --only, and export that.", files::mesh));
    }
    return read_water_records(folder / files::water);
}

Mesh joined_surface(std::span<const MeshNode> nodes) {
    Mesh surface;
    for (const MeshNode& node : nodes) {
        if (const MeshPart& part = node.parts.front(); node.detail == 0 && part.material == Material::water) {
            const auto first = static_cast<std::uint32_t>(surface.vertices.size());
            std::ranges::copy(part.mesh.vertices, std::back_inserter(surface.vertices));
            for (const auto [a, b, c] : part.mesh.triangles) {
                surface.triangles.push_back({first + a, first + b, first + c});
            }
        }
    }
    return surface;
}

} // namespace

std::optional<HeightCoding> ExportSource::own_coding() const {
    if (!record.height_range) {
        return std::nullopt;
    }
    const auto [low, high] = *record.height_range;
    return HeightCoding{low, (high - low) / (materials ? ter_value_at_max_height : highest_stored)};
}

ExportSource read_export_source(const std::filesystem::path& folder, const Context& context) {
    World world = open_world(folder, context);
    const Grid grid = world.ground.grid();
    if (std::ranges::all_of(world.ground.samples(), [](float height) { return std::isnan(height); })) {
        refuse(folder, "holds no ground, only NoData. Export a part that has some.");
    }
    WaterRecords records = records_to_export(folder);
    std::vector<MeshNode> nodes = read_water_nodes(folder / files::mesh);
    Water water{.surface = joined_surface(nodes),
                .falls = std::move(records.falls),
                .patches = read_spray(folder / files::spray),
                .culverts = std::move(records.culverts)};
    // Making the maps is quicker than decoding the folder's, and a folder of tiles has none.
    WaterMaps maps = water_maps(world.ground, world.solution, water, context);
    water.surface = {};
    return {folder,
            std::move(world),
            ground_record_in(folder, grid),
            read_materials(folder, grid),
            records.settings,
            std::move(nodes),
            std::move(water),
            std::move(maps)};
}

std::filesystem::path carve_again(const std::filesystem::path& folder, const Target& target,
                                  const std::filesystem::path& work, const Context& context) {
    std::optional<World> old = open_world(folder, context);
    const Grid grid = old->ground.grid();
    const GroundRecord record = ground_record_in(folder, grid);
    if (record.rim) {
        refuse(folder,
               fmt::format("is a part of a world, which would no longer meet its neighbours if it were carved "
                           "again. Leave --carve out, or bake a part with square cells and a size that {} takes.",
                           name_of(target.engine)));
    }
    FolderSettings settings{.water = records_to_export(folder).settings, .height_range = record.height_range};
    if (std::optional<GroundMaterials> materials = read_materials(folder, grid)) {
        settings.materials = std::make_shared<const GroundMaterials>(*std::move(materials));
    }
    OutputFolder out(work / "carved", {});
    // Through a file, so that it is resampled as a recipe's target would have it.
    exchange(old->ground, old->before);
    write_heights(work / files::height, old->ground, context);
    Solution solution = std::move(old->solution);
    old.reset();
    const Context quiet{.on_progress = context.on_progress, .cancel = context.cancel};
    const std::unique_ptr<Terrain> terrain = open_terrain({.file = work / files::height, .target = target}, quiet);
    Heightmap ground = terrain->read(terrain->grid().whole(), quiet);
    context.notice(
        fmt::format("The uncarved ground is resampled to {} x {} samples, {:g} m apart, and the same rivers are "
                    "carved into it. With target = \"{}\" in its [terrain], the recipe bakes on such a grid.",
                    ground.grid().columns, ground.grid().rows, ground.grid().cell(), name_of(target.engine)));
    stage_world(out, carve_on_new_grid(std::move(ground), std::move(solution), context), settings, context);
    out.commit();
    return work / "carved";
}

} // namespace headwater
