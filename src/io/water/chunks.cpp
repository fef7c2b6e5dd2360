#include "io/water/chunks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "water/scene.hpp"

namespace headwater {
namespace {

/// For each vertex, the first of those that triangles connect it to.
std::vector<std::uint32_t> first_of_each_piece(const Mesh& mesh) {
    std::vector<std::uint32_t> first(mesh.vertices.size());
    std::iota(first.begin(), first.end(), 0U);
    const auto root = [&first](std::uint32_t vertex) {
        while (first[vertex] != vertex) {
            vertex = first[vertex] = first[first[vertex]];
        }
        return vertex;
    };
    for (const Triangle& triangle : mesh.triangles) {
        const Triangle roots{root(triangle[0]), root(triangle[1]), root(triangle[2])};
        for (const std::uint32_t vertex : roots) {
            first[vertex] = std::ranges::min(roots);
        }
    }
    for (std::uint32_t& vertex : first) {
        vertex = first[vertex];
    }
    return first;
}

} // namespace

double chunk_size_of(const WaterSettings& settings, const Grid& grid) {
    return settings.chunk_size.value_or(usual_cells_a_chunk * grid.cell());
}

Mesh part_of(std::span<const Vertex> vertices, std::vector<Triangle> triangles) {
    // All 0 between calls, since clearing it would cost as much as the whole mesh has vertices.
    thread_local std::vector<std::uint32_t> places;
    places.resize(std::max(places.size(), vertices.size()));
    std::vector<std::uint32_t> used;
    used.reserve(3 * triangles.size());
    Mesh part{.triangles = std::move(triangles)};
    for (const Triangle& triangle : part.triangles) {
        std::ranges::copy_if(triangle, std::back_inserter(used),
                             [](std::uint32_t vertex) { return std::exchange(places[vertex], 1) == 0; });
    }
    std::ranges::sort(used);
    for (std::uint32_t place = 0; const std::uint32_t vertex : used) {
        places[vertex] = place++;
    }
    for (Triangle& triangle : part.triangles) {
        std::ranges::transform(triangle, triangle.begin(), [](std::uint32_t vertex) { return places[vertex]; });
    }
    std::ranges::for_each(used, [](std::uint32_t vertex) { places[vertex] = 0; });
    part.vertices.reserve(used.size());
    for (const std::uint32_t vertex : used) {
        part.vertices.push_back(vertices[vertex]);
    }
    return part;
}

std::vector<Chunk> split_into_chunks(const Mesh& mesh, const Grid& grid, double size, Whole whole) {
    const auto first = whole == Whole::pieces ? first_of_each_piece(mesh) : std::vector<std::uint32_t>();
    const ChunkSquares layout(grid, size);
    std::map<ChunkSquares::Place, std::vector<Triangle>> squares;
    for (const Triangle& triangle : mesh.triangles) {
        const ChunkSquares::Place place =
            whole == Whole::pieces ? layout.of(mesh.vertices[first[triangle[0]]].at.plan()) : layout.of(mesh, triangle);
        squares[place].push_back(triangle);
    }

    std::vector<Chunk> chunks;
    chunks.reserve(squares.size());
    for (auto& [place, triangles] : squares) {
        chunks.push_back(layout.chunk_at(place, {.triangles = std::move(triangles)}));
    }
    parallel_for(chunks.size(),
                 [&](std::size_t i) { chunks[i].mesh = part_of(mesh.vertices, std::move(chunks[i].mesh.triangles)); });
    return chunks;
}

} // namespace headwater
