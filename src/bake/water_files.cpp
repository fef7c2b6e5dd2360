#include "bake/water_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "bake/folder.hpp"
#include "core/parallel.hpp"
#include "io/geotiff.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/map_files.hpp"
#include "io/water/spray_file.hpp"
#include "io/water/water_record.hpp"

namespace headwater {

SparseHeights write_water(const OutputFolder& out, const World& world, const Water& water,
                          const WaterSettings& settings, const Context& context) {
    const Grid& grid = world.ground.grid();
    const std::uint64_t id = world.solution.world;
    SparseHeights levels;
    side_by_side(
        {[&] {
             WaterMaps maps = water_maps(world.ground, world.solution, water, context);
             write_water_records(out, water, maps, grid, settings, id, context);
             levels = std::move(maps.level);
         },
         [&] { write_water_glb(out.staging() / files::mesh, water, grid, settings, {.cancel = context.cancel}, id); }});
    return levels;
}

void write_water_records(const OutputFolder& out, const Water& water, const WaterMaps& maps, const Grid& grid,
                         const WaterSettings& settings, std::uint64_t id, const Context& context) {
    out.write(files::spray, spray_csv(water.patches));
    const double flow_scale = flow_scale_of(maps.flow);
    out.write(files::water, water_json(water, grid, settings, flow_scale, id));
    const auto write_picture = [&](const std::string& name, const std::string& png) {
        out.write(name, png);
        out.write(name + ".aux.xml", georeferencing_xml(grid, id));
    };
    const std::vector<std::function<void()>> jobs{
        [&] { write_sparse_heights(out.staging() / files::level, maps.level, grid, id); },
        [&] { write_picture("flow.png", flow_png(maps.flow, flow_scale)); },
        [&] { write_picture("mask_hole.png", mask_png(maps.hole)); },
        [&] { write_picture("mask_foam.png", mask_png(maps.foam)); },
        [&] { write_picture("mask_bed.png", mask_png(maps.bed)); },
        [&] { write_picture("mask_water.png", mask_png(maps.water)); },
        [&] { write_picture("mask_bank.png", mask_png(maps.bank)); },
        [&] { write_picture("mask_corridor.png", mask_png(maps.corridor)); },
    };
    parallel_for(jobs.size(), context, "Writing the maps", [&](std::size_t i) { jobs[i](); });
}

bool holds_water(const std::filesystem::path& folder) {
    const std::vector<std::string> names{files::mesh, files::spray, files::water};
    const auto is_there = [&folder](const std::string& name) { return std::filesystem::exists(folder / name); };
    const auto present = std::ranges::find_if(names, is_there);
    if (present == names.end()) {
        return false;
    }
    if (const auto missing = std::ranges::find_if_not(names, is_there); missing != names.end()) {
        throw InputError(fmt::format("{0}: it has {1} but no {2}. Bake it again, or move {1} away to check only the "
                                     "ground",
                                     folder.string(), *present, *missing));
    }
    return true;
}

std::optional<WrittenWater> read_water(const std::filesystem::path& folder) {
    if (!holds_water(folder)) {
        return std::nullopt;
    }
    GlbContents glb = read_water_glb(folder / files::mesh);
    const WaterRecords records = read_water_records(folder / files::water);
    WrittenWater water{.chunks = std::move(glb.chunks), .patches = read_spray(folder / files::spray)};
    water.figures = {.chunks = water.chunks.size(),
                     .waterfalls = records.falls.size(),
                     .patches = water.patches.size(),
                     .spray_vertices = glb.spray_vertices,
                     .culverts = records.culverts.size()};
    for (const Mesh& chunk : water.chunks) {
        water.figures.surface_vertices += chunk.vertices.size();
        water.figures.surface_triangles += chunk.triangles.size();
    }
    return water;
}

} // namespace headwater
