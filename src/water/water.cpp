#include "headwater/water.hpp"

#include <algorithm>
#include <iterator>

#include "core/parallel.hpp"
#include "water/culverts/culverts.hpp"
#include "water/falls.hpp"
#include "water/memory.hpp"
#include "water/spray.hpp"
#include "water/surface/net.hpp"

namespace headwater {
namespace {

void append(Mesh& mesh, const Mesh& more) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
    for (const auto [a, b, c] : more.triangles) {
        mesh.triangles.push_back({first + a, first + b, first + c});
    }
}

Mesh surface_of(const Scene& scene, WaterMemory& memory, const Context& context) {
    std::vector<Pegs> parts(scene.rivers.size() + 1);
    parallel_for(parts.size(), context, "water", [&](std::size_t i) {
        parts[i] = i < scene.rivers.size() ? peg_river(scene, i) : peg_still_water(scene);
    });
    Pegs pegs;
    for (Pegs& part : parts) {
        pegs.append(std::exchange(part, {}));
    }
    const Surroundings surroundings(scene, memory.carved);
    Net net = net_of(scene, surroundings, pegs, memory.cells_a_square);
    pegs = {};
    stretch(net, scene, surroundings, memory, context);
    Mesh mesh = mesh_of(net, scene, surroundings, memory, context);
    memory.triangles.forget_unasked();
    memory.pieces.forget_unasked();
    return mesh;
}

} // namespace

Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings,
                  const Context& context) {
    WaterMemory memory;
    return build_water(ground, solution, settings, memory, context);
}

Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings, WaterMemory& memory,
                  const Context& context) {
    const Scene scene(ground, solution, settings);
    Water water{.surface = surface_of(scene, memory, context)};
    std::vector<Water> parts(scene.rivers.size());
    parallel_for(parts.size(), context, "spray", [&](std::size_t i) {
        add_waterfalls(parts[i], scene, i);
        add_spray(parts[i], scene, i);
        parts[i].culverts = culverts_of(scene, i);
    });
    for (Water& part : parts) {
        append(water.curtains, part.curtains);
        append(water.spray, part.spray);
        std::ranges::move(part.falls, std::back_inserter(water.falls));
        std::ranges::move(part.patches, std::back_inserter(water.patches));
        std::ranges::move(part.culverts, std::back_inserter(water.culverts));
    }
    return water;
}

} // namespace headwater
