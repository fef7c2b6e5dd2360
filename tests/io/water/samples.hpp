#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>

#include "headwater/water.hpp"
#include "support/rasters.hpp"

namespace headwater::test {

/// A sheet of `cells` squares each way, two triangles to each. `vertex_at` gets a column and a row, counted north.
inline Mesh sheet(int cells, const std::function<Vertex(int, int)>& vertex_at) {
    Mesh mesh;
    const Window corners{0, 0, cells + 1, cells + 1};
    for_each_sample(corners, [&](int column, int row) { mesh.vertices.push_back(vertex_at(column, row)); });
    const auto at = [&](int column, int row) { return static_cast<std::uint32_t>(corners.slot(column, row)); };
    for_each_sample({0, 0, cells, cells}, [&](int c, int r) {
        mesh.triangles.push_back({at(c, r), at(c + 1, r), at(c + 1, r + 1)});
        mesh.triangles.push_back({at(c, r), at(c + 1, r + 1), at(c, r + 1)});
    });
    return mesh;
}

inline Mesh square_at(Vec3 corner, double side) {
    return sheet(1, [&](int c, int r) { return Vertex{.at = corner + Vec3{c * side, r * side, 0}}; });
}

/// Each directed edge that has no opposite, by the positions of its ends.
inline std::map<std::array<double, 6>, int> open_edges(std::span<const Mesh> meshes) {
    std::map<std::array<double, 6>, int> edges;
    for (const Mesh& mesh : meshes) {
        for (const Triangle& triangle : mesh.triangles) {
            for (std::size_t i = 0; i < 3; ++i) {
                const Vec3 a = mesh.vertices.at(triangle.at(i)).at;
                const Vec3 b = mesh.vertices.at(triangle.at((i + 1) % 3)).at;
                if (edges.erase({b.x, b.y, b.z, a.x, a.y, a.z}) == 0) {
                    ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
                }
            }
        }
    }
    return edges;
}

/// One band of a picture, from 1, as GDAL decodes it.
inline Heightmap band_of(const std::filesystem::path& file, int band) {
    const GdalScope gdal;
    const Dataset picture = open_raster(file);
    const Grid grid = Grid::plain(GDALGetRasterXSize(picture.get()), GDALGetRasterYSize(picture.get()), 1);
    Heightmap values(grid);
    EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(picture.get(), band), GF_Read, 0, 0, grid.columns, grid.rows,
                           values.samples().data(), grid.columns, grid.rows, GDT_Float32, 0, 0),
              CE_None);
    return values;
}

} // namespace headwater::test
