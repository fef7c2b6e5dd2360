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

std::uint64_t hash_along(const Scene& scene, const Surroundings& surroundings, std::size_t river) {
    constexpr std::size_t segments_a_box = 16;
    const Polyline& line = scene.rivers[river].line();
    const std::size_t segments = line.points().size() - 1;
    std::uint64_t hash = surroundings.identity(river);
    for (std::size_t first = 0; first < segments; first += segments_a_box) {
        Box box{line.points()[first], line.points()[first]};
        double longest = 0;
        for (std::size_t i = first; i < std::min(first + segments_a_box, segments); ++i) {
            box.include(line.points()[i + 1]);
            longest = std::max(longest, line.along()[i + 1] - line.along()[i]);
        }
        hash = folded(hash, surroundings.hash(box.grown(pegging_reach(scene.rivers[river], longest, scene.cell))));
    }
    return hash;
}

Pegs recalled_pegs(const Scene& scene, const Surroundings& surroundings, std::size_t river, WaterMemory& memory) {
    const auto kept = memory.rivers.recall(hash_along(scene, surroundings, river), [&] {
        WaterMemory::RiverPegs made{.pegs = peg_river(scene, river)};
        for (const Peg& peg : made.pegs.all) {
            if (peg.owner != Peg::still) {
                made.owners[peg.owner] = surroundings.identity(peg.owner);
            }
        }
        return made;
    });
    Pegs pegs = kept->pegs;
    for (Peg& peg : pegs.all) {
        if (peg.owner != Peg::still) {
            peg.owner = static_cast<std::uint32_t>(surroundings.number_of(kept->owners.at(peg.owner)));
        }
    }
    return pegs;
}

Pegs pegs_of(const Scene& scene, const Surroundings& surroundings, WaterMemory& memory, const Context& context) {
    std::vector<Pegs> parts(scene.rivers.size() + 1);
    parallel_for(parts.size(), context, "Meshing the water", [&](std::size_t i) {
        parts[i] = i < scene.rivers.size() ? recalled_pegs(scene, surroundings, i, memory) : peg_still_water(scene);
    });
    Pegs pegs;
    for (Pegs& part : parts) {
        pegs.append(std::exchange(part, {}));
    }
    return pegs;
}

Mesh surface_of(const Scene& scene, WaterMemory& memory, const Context& context) {
    const Surroundings surroundings(scene, memory.carved);
    Net net = net_of(scene, surroundings, pegs_of(scene, surroundings, memory, context), memory.cells_a_square);
    stretch(net, scene, surroundings, memory, context);
    Mesh mesh = mesh_of(net, scene, surroundings, memory, context);
    memory.rivers.forget_unasked();
    memory.triangles.forget_unasked();
    memory.pieces.forget_unasked();
    return mesh;
}

} // namespace

Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings,
                  const Context& context) {
    WaterMemory memory{.keeps = false};
    return build_water(ground, solution, settings, memory, context);
}

Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings, WaterMemory& memory,
                  const Context& context) {
    context.progress("Meshing the water", 0);
    const Scene scene(ground, solution, settings);
    Water water{.surface = surface_of(scene, memory, context)};
    std::vector<Water> parts(scene.rivers.size());
    parallel_for(parts.size(), context, "Adding falls, spray and culverts", [&](std::size_t i) {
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
