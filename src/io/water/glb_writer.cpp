#include <fmt/core.h>

#include <cmath>

#include "core/parallel.hpp"
#include "io/water/chunks.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/glb_model.hpp"
#include "io/water/simplify.hpp"

namespace headwater {
namespace {

void add_chunks(GlbModel& model, std::string_view name, const std::vector<Chunk>& chunks, Material material) {
    for (const Chunk& chunk : chunks) {
        model.add_node(fmt::format("{}_{}_{}", name, chunk.x, chunk.y), chunk.corner, {{&chunk.mesh, material}});
    }
}

void add_culverts(GlbModel& model, const std::vector<Culvert>& culverts, Vec2 origin) {
    for (std::size_t i = 0; i < culverts.size(); ++i) {
        const Culvert& culvert = culverts[i];
        const Vec2 at{std::round(culvert.at.x - origin.x), std::round(culvert.at.y - origin.y)};
        model.add_node(fmt::format("culvert_{}", i), at,
                       {{&culvert.masonry, Material::masonry},
                        {&culvert.paving, Material::paving},
                        {&culvert.bars, Material::bars},
                        {&culvert.darkness, Material::darkness}});
        model.add_node(fmt::format("blocker_{}-colonly", i), at, {{&culvert.blocker, Material::blocker}});
    }
}

} // namespace

void write_water_glb(const std::filesystem::path& file, const Water& water, const Grid& grid,
                     const WaterSettings& settings, const Context& context) {
    context.progress("Writing the water", 0);
    const double size = chunk_size_of(settings, grid);
    std::vector<Chunk> surface = split_into_chunks(water.surface, grid, size, Whole::triangles);
    GlbModel model;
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
    model.write(file);
    context.progress("Writing the water", 1);
}

} // namespace headwater
