#include "bake/hex_bake.hpp"
#include "bindings.hpp"
#include "ground/size_limit.hpp"
#include "headwater/identity.hpp"
#include "headwater/show.hpp"

namespace headwater::python {
namespace {

HexMap hex_map_opened(const py::object& job, const Recipe& recipe, const std::optional<std::filesystem::path>& saved) {
    return result_of(job, [&](const Context& context) { return open_hex_map(recipe, saved, context); });
}

/// The arrays have an item for each place in the range, also where the map has no hex.
py::dict hex_map_fields(const py::object& job, const std::shared_ptr<HexMap>& map) {
    const auto [world, grid] =
        result_of(job, [&](const Context& /*context*/) { return std::pair(world_id(*map), grid_of(*map)); });
    const auto step = [&map](Hex hex) {
        const Vec2 centre = map->settings.layout.centre(hex);
        return py::make_tuple(centre.x, centre.y);
    };
    py::dict fields;
    fields["id"] = id_text(world);
    fields["grid"] = grid_fields(grid);
    fields["range"] = window_fields(map->heights.range);
    fields["steps"] = py::make_tuple(step({1, 0}), step({0, 1}));
    fields["height"] = rows_of<float>(map->heights.heights, map);
    fields["level"] = column_of<float>(map->flows, &HexFlow::level, map);
    fields["discharge"] = column_of<float>(map->flows, &HexFlow::discharge, map);
    fields["exit"] = column_of<std::uint8_t>(map->flows, &HexFlow::exit, map);
    fields["water"] = column_of<std::uint8_t>(map->flows, &HexFlow::water, map);
    return fields;
}

py::tuple hex_under(const HexMap& map, double x, double y) {
    const Hex hex = map.settings.layout.hex_at({x, y});
    return py::make_tuple(hex.q, hex.r);
}

py::tuple hex_window(const py::object& job, const HexMap& map, int q, int r) {
    return window_fields(result_of(
        job, [&](const Context& /*context*/) { return window_of(map.settings.layout, grid_of(map), {q, r}); }));
}

py::tuple read_hex_ground(const py::object& job, const HexMap& map, const py::object& window) {
    const Window part = window_from(window);
    check_map_size(part.columns, part.rows, "the window", "Read it in smaller windows.");
    return given_map(result_of(job, [&](const Context& context) { return hex_ground(map)->read(part, context); }));
}

Solved read_hex_rivers(const py::object& job, const HexMap& map, const py::object& window) {
    const Window part = window_from(window);
    check_map_size(part.columns, part.rows, "the window", "Read it in smaller windows.");
    return result_of(job, [&](const Context& context) {
        Solved solved{hex_rivers(map, part, context)};
        solved.solution.world = world_id(map);
        return solved;
    });
}

std::string bake_one_hex(const py::object& job, const HexMap& map, const Recipe& recipe, int q, int r,
                         const std::filesystem::path& out) {
    return result_of(job,
                     [&](const Context& context) { return report_json(bake_hex(map, recipe, {q, r}, out, context)); });
}

} // namespace

void bind_hexes(py::module_& module) {
    module.def("open_hexes", hex_map_opened, "job"_a, "recipe"_a, "saved"_a);
    module.def("hex_fields", hex_map_fields, "job"_a, "hexes"_a);
    module.def("hex_at", hex_under, "hexes"_a, "x"_a, "y"_a);
    module.def("hex_window", hex_window, "job"_a, "hexes"_a, "q"_a, "r"_a);
    module.def("hex_ground", read_hex_ground, "job"_a, "hexes"_a, "window"_a);
    module.def("hex_rivers", read_hex_rivers, "job"_a, "hexes"_a, "window"_a);
    module.def("bake_hex", bake_one_hex, "job"_a, "hexes"_a, "recipe"_a, "q"_a, "r"_a, "out"_a);
}

} // namespace headwater::python
