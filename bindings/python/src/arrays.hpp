#pragma once

#include <pybind11/numpy.h>

#include <memory>
#include <vector>

#include "headwater/heightmap.hpp"
#include "headwater/mesh.hpp"

// NumPy arrays over the library's memory, and the reverse.
namespace headwater::python {

namespace py = pybind11;

/// It keeps the memory of an array alive.
using Owner = std::shared_ptr<const void>;

/// A read-only array of `rows` × `columns` numbers, whose rows start `stride` bytes apart. One column has one axis.
[[nodiscard]] py::array view_of(const py::dtype& type, const void* first, std::size_t rows, std::size_t columns,
                                std::size_t stride, Owner owner);

/// How many numbers a value consists of.
template <typename Number> constexpr std::size_t numbers_in(std::size_t bytes) { return bytes / sizeof(Number); }

/// Each item is a row of numbers.
template <typename Number = double, typename Item> py::array rows_of(const std::vector<Item>& items, Owner owner) {
    return view_of(py::dtype::of<Number>(), items.data(), items.size(), numbers_in<Number>(sizeof(Item)), sizeof(Item),
                   std::move(owner));
}

/// One member of each item.
template <typename Number = double, typename Item, typename Member>
py::array column_of(const std::vector<Item>& items, Member Item::* member, Owner owner) {
    return view_of(py::dtype::of<Number>(), items.empty() ? nullptr : &(items.front().*member), items.size(),
                   numbers_in<Number>(sizeof(Member)), sizeof(Item), std::move(owner));
}

[[nodiscard]] py::dict mesh_fields(const Mesh& mesh, const Owner& owner);

[[nodiscard]] py::tuple grid_fields(const Grid& grid);
[[nodiscard]] py::tuple window_fields(Window window);
[[nodiscard]] Window window_from(const py::handle& fields);

/// The samples, read-only, then the fields of the grid and of the window.
[[nodiscard]] py::tuple shown_map(const Heightmap& map, Owner owner);
/// The same, but the array takes over the samples, and may be changed.
[[nodiscard]] py::tuple given_map(Heightmap map);

/// A `headwater.Heightmap` as the library's, over the same samples, which it only reads.
class BorrowedMap {
  public:
    explicit BorrowedMap(const py::object& heightmap);

    [[nodiscard]] const Heightmap& operator*() const { return map_; }
    [[nodiscard]] const Heightmap* operator->() const { return &map_; }
    /// For those who want one of their own. It must not outlive this.
    [[nodiscard]] Heightmap alias() const;

  private:
    py::array_t<float, py::array::c_style> array_;
    Heightmap::Samples samples_;
    Heightmap map_;
};

/// A value for every sample of the window.
[[nodiscard]] Heightmap dense_map(const SparseGrid<float>& values, const Grid& grid, Window window);

} // namespace headwater::python
