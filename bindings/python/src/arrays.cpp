#include "arrays.hpp"

#include "core/parallel.hpp"

namespace headwater::python {
namespace {

py::capsule capsule_of(Owner owner) {
    return {new Owner(std::move(owner)), [](void* held) { delete static_cast<Owner*>(held); }};
}

py::array read_only(py::array array) {
    array.attr("setflags")(false);
    return array;
}

py::array samples_of(const Heightmap& map, Owner owner) {
    return py::array_t<float>({map.window().rows, map.window().columns}, map.samples().data(),
                              capsule_of(std::move(owner)));
}

Grid grid_from(const py::object& grid) {
    const auto number = [&grid](const char* name) { return grid.attr(name).cast<double>(); };
    return {.columns = grid.attr("columns").cast<int>(),
            .rows = grid.attr("rows").cast<int>(),
            .west = number("west"),
            .north = number("north"),
            .cell_x = number("cell_x"),
            .cell_y = number("cell_y"),
            .crs = grid.attr("crs").cast<std::string>()};
}

} // namespace

py::array view_of(const py::dtype& type, const void* first, std::size_t rows, std::size_t columns, std::size_t stride,
                  Owner owner) {
    std::vector<std::size_t> shape{rows, columns};
    std::vector<std::size_t> strides{stride, static_cast<std::size_t>(type.itemsize())};
    shape.resize(columns == 1 ? 1 : 2);
    strides.resize(shape.size());
    return read_only(py::array(type, shape, strides, first, capsule_of(std::move(owner))));
}

py::dict mesh_fields(const Mesh& mesh, const Owner& owner) {
    py::dict fields;
    fields["positions"] = column_of(mesh.vertices, &Vertex::at, owner);
    fields["normals"] = column_of(mesh.vertices, &Vertex::normal, owner);
    fields["uvs"] = column_of(mesh.vertices, &Vertex::uv, owner);
    fields["flow"] = column_of(mesh.vertices, &Vertex::flow, owner);
    fields["depth"] = column_of(mesh.vertices, &Vertex::depth, owner);
    fields["foam"] = column_of(mesh.vertices, &Vertex::foam, owner);
    fields["opacity"] = column_of(mesh.vertices, &Vertex::opacity, owner);
    fields["triangles"] = rows_of<std::uint32_t>(mesh.triangles, owner);
    return fields;
}

py::tuple grid_fields(const Grid& grid) {
    return py::make_tuple(grid.columns, grid.rows, grid.west, grid.north, grid.cell_x, grid.cell_y, grid.crs);
}

py::tuple window_fields(Window window) {
    return py::make_tuple(window.column, window.row, window.columns, window.rows);
}

Window window_from(const py::handle& fields) {
    const auto field = [&fields](int index) { return fields[py::int_(index)].cast<int>(); };
    return {field(0), field(1), field(2), field(3)};
}

py::tuple shown_map(const Heightmap& map, Owner owner) {
    return py::make_tuple(read_only(samples_of(map, std::move(owner))), grid_fields(map.grid()),
                          window_fields(map.window()));
}

py::tuple given_map(Heightmap map) {
    const auto held = std::make_shared<Heightmap>(std::move(map));
    return py::make_tuple(samples_of(*held, held), grid_fields(held->grid()), window_fields(held->window()));
}

BorrowedMap::BorrowedMap(const py::object& heightmap)
    : array_(heightmap.attr("heights")), samples_(const_cast<float*>(array_.data()), [](float* /*borrowed*/) {}),
      map_(grid_from(heightmap.attr("grid")), window_from(heightmap.attr("window")), samples_) {
    if (array_.ndim() != 2 || array_.shape(0) != map_.window().rows || array_.shape(1) != map_.window().columns) {
        throw InputError("the heights have changed shape since their Heightmap was made. Make a new one.");
    }
}

Heightmap BorrowedMap::alias() const { return {map_.grid(), map_.window(), samples_}; }

Heightmap dense_map(const SparseGrid<float>& values, const Grid& grid, Window window) {
    Heightmap map(grid, window);
    parallel_for(static_cast<std::size_t>(window.rows), [&](std::size_t line) {
        for_each_sample({window.column, window.row + static_cast<int>(line), window.columns, 1},
                        [&](int column, int row) { map(column, row) = values.at(column, row); });
    });
    return map;
}

} // namespace headwater::python
