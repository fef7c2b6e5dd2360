#include "headwater/water.hpp"

#include <algorithm>
#include <iterator>

#include "core/parallel.hpp"
#include "water/culverts/culverts.hpp"
#include "water/falls.hpp"
#include "water/spray.hpp"
#include "water/surface/sheet.hpp"

namespace headwater {
namespace {

void append(Mesh& mesh, const Mesh& more) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
    for (const auto [a, b, c] : more.triangles) {
        mesh.triangles.push_back({first + a, first + b, first + c});
    }
}

Mesh surface_of(const Scene& scene, const Context& context) {
    std::vector<Pegs> parts(scene.rivers.size() + 1);
    parallel_for(parts.size(), context, "water", [&](std::size_t i) {
        parts[i] = i < scene.rivers.size() ? peg_river(scene, i) : peg_still_water(scene);
    });
    Pegs pegs;
    for (Pegs& part : parts) {
        pegs.append(std::exchange(part, {}));
    }
    Sheet sheet = stretch(scene, pegs);
    context.check_cancel();
    tuck_in(sheet, scene);
    return mesh_of(sheet, scene);
}

} // namespace

Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings,
                  const Context& context) {
    const Scene scene(ground, solution, settings);
    Water water{.surface = surface_of(scene, context)};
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
