#include "bake/water_changes.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace headwater {

WaterDigest::WaterDigest(const Water& water, double square) {
    for (const Mesh* mesh : {&water.surface, &water.curtains, &water.spray}) {
        add(*mesh, square);
    }
    for (const Culvert& culvert : water.culverts) {
        for (const Mesh* mesh : {&culvert.masonry, &culvert.paving, &culvert.bars, &culvert.darkness, &culvert.blocker}) {
            add(*mesh, square);
        }
    }
}

void WaterDigest::add(const Mesh& mesh, double square) {
    std::vector<std::uint64_t> hashes(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, hashes.begin(), [](const Vertex& vertex) { return XXH3_64bits(&vertex, sizeof(vertex)); });
    for (const Triangle corners : mesh.triangles) {
        const Vec3 first = mesh.vertices[corners[0]].at;
        Square& here = squares_[{std::lround(first.x / square), std::lround(first.y / square)}];
        std::uint64_t hash = 0;
        for (const std::uint32_t i : corners) {
            hash = stir(hash, static_cast<std::int64_t>(hashes[i]));
            here.bounds.include(mesh.vertices[i].at.plan());
        }
        here.hash += hash;
    }
}

std::vector<Box> WaterDigest::changes_from(const WaterDigest& other) const {
    std::vector<Box> boxes;
    for (const auto& [one, two] : {std::pair(this, &other), std::pair(&other, this)}) {
        for (const auto& [place, square] : one->squares_) {
            if (const auto twin = two->squares_.find(place); twin == two->squares_.end() || twin->second.hash != square.hash) {
                boxes.push_back(square.bounds);
            }
        }
    }
    return boxes;
}

} // namespace headwater
