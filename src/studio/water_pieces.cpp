#include "studio/water_pieces.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/core.h>
#include <xxhash.h>

#include "core/parallel.hpp"
#include "io/water/glb_file.hpp"

namespace headwater::studio {
namespace {

/// Of a type with no padding.
template <typename Plain> std::uint64_t hash_of_bytes(const Plain& value, std::uint64_t seed = 0) {
    return XXH3_64bits_withSeed(&value, sizeof(value), seed);
}

std::uint64_t hash_of_mesh(const Mesh& mesh, std::uint64_t seed) {
    seed = XXH3_64bits_withSeed(mesh.vertices.data(), mesh.vertices.size() * sizeof(Vertex), seed);
    return XXH3_64bits_withSeed(mesh.triangles.data(), mesh.triangles.size() * sizeof(Triangle), seed);
}

void in_blocks(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& body) {
    constexpr std::size_t block = 16384;
    parallel_for((count + block - 1) / block,
                 [&](std::size_t i) { body(i * block, std::min(count, (i + 1) * block)); });
}

struct Square {
    /// The sum of its triangles' hashes, which neither their order nor the vertices' numbers can change.
    std::uint64_t surface_hash = 0;
    std::vector<Triangle> triangles;
    SquareOfWater water; ///< Its surface is cut out only if it is needed.
};

using Squares = std::map<ChunkSquares::Place, Square>;

Squares squares_of_surface(const Mesh& surface, const ChunkSquares& layout) {
    std::vector<std::uint64_t> vertex_hashes(surface.vertices.size());
    in_blocks(vertex_hashes.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            vertex_hashes[i] = hash_of_bytes(surface.vertices[i]);
        }
    });
    std::vector<std::pair<ChunkSquares::Place, std::uint64_t>> marks(surface.triangles.size());
    in_blocks(marks.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto [a, b, c] = surface.triangles[i];
            marks[i] = {layout.of(surface, surface.triangles[i]),
                        hash_of_bytes(std::array{vertex_hashes[a], vertex_hashes[b], vertex_hashes[c]})};
        }
    });
    Squares squares;
    Square* square = nullptr;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (square == nullptr || marks[i].first != marks[i - 1].first) {
            square = &squares[marks[i].first];
        }
        square->surface_hash += marks[i].second;
        square->triangles.push_back(surface.triangles[i]);
    }
    return squares;
}

} // namespace

Pieces water_pieces(const Water& water, const Grid& grid, const WaterSettings& settings, const Pieces& earlier,
                    std::uint64_t revision) {
    const double size = chunk_size_of(settings, grid);
    const ChunkSquares layout(grid, size);
    Squares squares = squares_of_surface(water.surface, layout);
    for (Chunk& chunk : split_into_chunks(water.curtains, grid, size, Whole::pieces)) {
        Square& square = squares[{chunk.x, chunk.y}];
        square.water.curtains = std::move(chunk);
    }
    for (Chunk& chunk : split_into_chunks(water.spray, grid, size, Whole::pieces)) {
        Square& square = squares[{chunk.x, chunk.y}];
        square.water.spray = std::move(chunk);
    }

    Pieces pieces;
    std::vector<std::pair<Piece*, std::function<std::string()>>> jobs;
    const auto offer = [&](const std::string& name, std::uint64_t hash, std::function<std::string()> encode) {
        if (const auto old = earlier.find(name); old != earlier.end() && old->second.hash == hash) {
            pieces.insert(*old);
        } else {
            jobs.emplace_back(&(pieces[name] = {revision, hash}), std::move(encode));
        }
    };
    for (auto& entry : squares) {
        const auto& [place, square] = entry;
        offer(fmt::format("{}_{}", place.first, place.second),
              hash_of_mesh(square.water.spray.mesh, hash_of_mesh(square.water.curtains.mesh, square.surface_hash)),
              [&] {
                  entry.second.water.surface =
                      layout.chunk_at(entry.first, part_of(water.surface.vertices, std::move(entry.second.triangles)));
                  return square_glb(entry.second.water);
              });
    }
    for (std::size_t i = 0; i < water.culverts.size(); ++i) {
        const Culvert& culvert = water.culverts[i];
        std::uint64_t hash = 0;
        for (const Mesh* mesh : {&culvert.masonry, &culvert.paving, &culvert.bars, &culvert.darkness}) {
            hash = hash_of_mesh(*mesh, hash);
        }
        offer(fmt::format("culvert_{}", i), hash, [&, i] { return culvert_glb(water.culverts[i], i, grid.origin()); });
    }
    parallel_for(jobs.size(),
                 [&](std::size_t i) { jobs[i].first->bytes = std::make_shared<const std::string>(jobs[i].second()); });
    return pieces;
}

} // namespace headwater::studio
