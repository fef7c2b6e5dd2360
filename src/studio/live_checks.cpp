#include "studio/live_checks.hpp"

#include <algorithm>
#include <iterator>

#include "headwater/verify_water.hpp"
#include "io/water/chunks.hpp"

namespace headwater::studio {
namespace {

std::vector<Fingerprint> uncarved_fingerprints(const World& world, const Context& context) {
    Heightmap uncarved = world.ground.copy();
    context.check_cancel();
    SparseHeights before = world.before;
    exchange(uncarved, before);
    context.check_cancel();
    return fingerprints_of(uncarved, world.solution);
}

} // namespace

Report check_live(const LiveState& state, const Context& context) {
    const World& world = state.world;
    const Water& water = state.water;
    Report report{.checks = verify(world, uncarved_fingerprints(world, context), nullptr, context),
                  .notices = state.notices};

    const Grid& grid = world.ground.grid();
    WaterFigures figures{.waterfalls = water.falls.size(),
                         .patches = water.patches.size(),
                         .spray_vertices = water.spray.vertices.size(),
                         .culverts = water.culverts.size()};
    std::vector<Mesh> chunks;
    for (Chunk& chunk :
         split_into_chunks(water.surface, grid, chunk_size_of(state.water_settings, grid), Whole::triangles)) {
        ++figures.chunks;
        figures.surface_vertices += chunk.mesh.vertices.size();
        figures.surface_triangles += chunk.mesh.triangles.size();
        chunks.push_back(std::move(chunk.mesh));
    }
    context.check_cancel();
    std::ranges::move(verify_water(world, chunks, water.patches, nullptr, context), std::back_inserter(report.checks));
    context.check_cancel();
    report.figures = measure(world);
    report.figures.water = figures;
    return report;
}

} // namespace headwater::studio
