#include "bindings.hpp"
#include "headwater/hex_map.hpp"
#include "headwater/planet.hpp"
#include "headwater/tiled_bake.hpp"
#include "headwater/water.hpp"

namespace headwater::python {
namespace {

void add_error(py::module_& module, const char* name, PyObject* base, const char* doc) {
    // Under the package's name, where tracebacks show it and pickle finds it.
    const std::string full_name = std::string("headwater.") + name;
    module.attr(name) =
        py::reinterpret_steal<py::object>(PyErr_NewExceptionWithDoc(full_name.c_str(), doc, base, nullptr));
}

void raise_in_python(std::exception_ptr thrown) {
    const auto raise = [](const char* name, const std::exception& error) {
        PyErr_SetObject(py::module_::import("headwater._native").attr(name).ptr(), text_of(error.what()).ptr());
    };
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
        raise("InputError", error);
    } catch (const Cancelled& error) {
        raise("Cancelled", error);
    } catch (const std::filesystem::filesystem_error& error) {
        PyErr_SetObject(PyExc_OSError,
                        py::make_tuple(error.code().value(), error.code().message(), error.path1()).ptr());
    }
}

template <typename Type> void add_handle(py::module_& module, const char* name) {
    [[maybe_unused]] const py::class_<Type, std::shared_ptr<Type>> handle(module, name);
}

void bind_all(py::module_& module) {
    module.attr("version") = HEADWATER_VERSION;
    module.attr("kind_names") = kind_names;
    add_error(module, "InputError", PyExc_ValueError, "Something that you can put right. The message tells how.");
    add_error(module, "Cancelled", PyExc_Exception, "The work was stopped through the `cancel` of a `control`.");
    py::register_local_exception_translator(raise_in_python);

    add_handle<Recipe>(module, "Recipe");
    add_handle<Land>(module, "Land");
    add_handle<Solved>(module, "Solved");
    add_handle<Finished>(module, "Finished");
    add_handle<Water>(module, "Water");
    add_handle<SparseGrid<float>>(module, "Depths");
    add_handle<Planet>(module, "Planet");
    add_handle<HexMap>(module, "Hexes");
    add_handle<TiledBake>(module, "Tiles");

    bind_land(module);
    bind_worlds(module);
    bind_waters(module);
    bind_planets(module);
    bind_hexes(module);
    bind_bakes(module);
}

} // namespace
} // namespace headwater::python

// NOLINTNEXTLINE: the macro's own code.
PYBIND11_MODULE(_native, module) { headwater::python::bind_all(module); }
