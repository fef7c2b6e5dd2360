#include <fmt/core.h>

#include <cmath>

#include "core/parallel.hpp"
#include "io/water/chunks.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/glb_model.hpp"
#include "io/water/simplify.hpp"

namespace headwater {
namespace {

void add_chunk(GlbModel& model, std::string_view name, const Chunk& chunk, Material material) {
    model.add_node(fmt::format("{}_{}_{}", name, chunk.x, chunk.y), chunk.corner, {{&chunk.mesh, material}});
}

void add_chunks(GlbModel& model, std::string_view name, const std::vector<Chunk>& chunks, Material material) {
    for (const Chunk& chunk : chunks) {
        add_chunk(model, name, chunk, material);
    }
}

Vec2 node_place(const Culvert& culvert, Vec2 origin) {
    return {std::round(culvert.at.x - origin.x), std::round(culvert.at.y - origin.y)};
}

void add_culvert(GlbModel& model, const Culvert& culvert, std::size_t number, Vec2 origin) {
    model.add_node(fmt::format("culvert_{}", number), node_place(culvert, origin),
                   {{&culvert.masonry, Material::masonry},
                    {&culvert.paving, Material::paving},
                    {&culvert.bars, Material::bars},
                    {&culvert.darkness, Material::darkness}});
}

void add_culverts(GlbModel& model, const std::vector<Culvert>& culverts, Vec2 origin) {
    for (std::size_t i = 0; i < culverts.size(); ++i) {
        add_culvert(model, culverts[i], i, origin);
        model.add_node(fmt::format("blocker_{}-colonly", i), node_place(culverts[i], origin),
                       {{&culverts[i].blocker, Material::blocker}});
    }
}

GlbModel model_of(const Water& water, const Grid& grid, const WaterSettings& settings, std::uint64_t world,
                  const Context& context, Vec2 origin = {}) {
    const double size = chunk_size_of(settings, grid);
    std::vector<Chunk> surface = split_into_chunks(water.surface, grid, size, Whole::triangles);
    GlbModel model;
    model.stamp(world);
    model.move_origin(origin);
    model.begin_scene("Headwater");
    add_chunks(model, "water", surface, Material::water);
    add_chunks(model, "curtain", split_into_chunks(water.curtains, grid, size, Whole::pieces), Material::curtain);
    add_chunks(model, "spray", split_into_chunks(water.spray, grid, size, Whole::pieces), Material::spray);
    add_culverts(model, water.culverts, grid.origin());
    for (int level = 1; level <= settings.lods; ++level) {
        parallel_for(surface.size(), context, "Simplifying the water",
                     [&](std::size_t i) { surface[i].mesh = simplified(surface[i].mesh, level); });
        const std::string name = fmt::format("lod{}", level);
        model.begin_scene(name);
        add_chunks(model, name, surface, Material::water);
    }
    return model;
}

} // namespace

void write_water_glb(const std::filesystem::path& file, const Water& water, const Grid& grid,
                     const WaterSettings& settings, const Context& context, std::uint64_t world, Vec2 origin) {
    context.progress("Writing the water", 0);
    model_of(water, grid, settings, world, context, origin).write(file);
    context.progress("Writing the water", 1);
}

std::string water_glb(const Water& water, const Grid& grid, const WaterSettings& settings, std::uint64_t world) {
    return model_of(water, grid, settings, world, {}).bytes();
}

std::string square_glb(const SquareOfWater& square) {
    GlbModel model(/*with_pictures=*/false);
    model.begin_scene("Headwater");
    add_chunk(model, "water", square.surface, Material::water);
    add_chunk(model, "curtain", square.curtains, Material::curtain);
    add_chunk(model, "spray", square.spray, Material::spray);
    return model.bytes();
}

std::string culvert_glb(const Culvert& culvert, std::size_t number, Vec2 origin) {
    GlbModel model(/*with_pictures=*/false);
    model.begin_scene("Headwater");
    add_culvert(model, culvert, number, origin);
    return model.bytes();
}

} // namespace headwater
