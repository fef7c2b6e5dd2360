#pragma once

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <mutex>

#include "arrays.hpp"
#include "bake/inputs.hpp"
#include "headwater/bake.hpp"
#include "headwater/query.hpp"
#include "job.hpp"

// The extension is only a door to the library. It has opaque handles, and functions that give plain fields. The Python
// package checks the arguments, and makes typed objects of the fields.
namespace headwater::python {

using namespace py::literals;

/// A flat recipe, with what it refers to opened.
struct Land {
    Recipe recipe;
    Inputs inputs;
};

struct Solved {
    Solution solution;
    std::shared_ptr<const Land> land; ///< Null unless it was solved here.
};

struct Finished {
    explicit Finished(World made) : world(std::move(made)) {}

    World world;
    std::shared_ptr<const Land> land; ///< Null unless it was solved here.
    std::vector<FoundPlace> places;
    std::once_flag indexing;
    std::unique_ptr<WorldQuery> index; ///< Made at the first query.
};

/// The points of a query, two numbers each.
using Points = py::array_t<double, py::array::c_style>;

/// The fields of `headwater.Readings`, with `read` called for each point, on many threads.
[[nodiscard]] py::dict readings_at(const py::object& job, const Points& points,
                                   const std::function<Reading(Vec2)>& read);

/// From a `headwater._options.Options`.
[[nodiscard]] BakeOptions options_from(const py::object& options, const py::object& job);

void bind_land(py::module_& module);
void bind_worlds(py::module_& module);
void bind_waters(py::module_& module);
void bind_planets(py::module_& module);
void bind_hexes(py::module_& module);
void bind_bakes(py::module_& module);

} // namespace headwater::python
