// Whole bakes, and their folders.
#include "bindings.hpp"
#include "headwater/export.hpp"
#include "headwater/show.hpp"
#include "headwater/tiled_bake.hpp"
#include "io/output_folder.hpp"

namespace headwater::python {
namespace {

std::string bake_recipe(const py::object& job, const Recipe& recipe, const py::object& asked) {
    const BakeOptions options = options_from(asked, job);
    return result_of(job, [&](const Context& context) { return report_json(bake(recipe, options, context)); });
}

std::string verify_baked(const py::object& job, const std::filesystem::path& folder,
                         std::optional<const Recipe*> edited) {
    const auto terrain = edited ? std::optional(std::get<TerrainFile>((*edited)->terrain)) : std::nullopt;
    return result_of(job, [&](const Context& context) { return report_json(verify_folder(folder, terrain, context)); });
}

std::string export_baked(const py::object& job, const std::filesystem::path& folder, const py::dict& asked) {
    ExportOptions options{.engine = static_cast<Engine>(asked["engine"].cast<int>()),
                          .out = asked["out"].cast<std::filesystem::path>(),
                          .size = asked["size"].cast<std::optional<int>>(),
                          .carve = asked["carve"].cast<bool>(),
                          .height_range = asked["height_range"].cast<std::optional<std::array<double, 2>>>(),
                          .level = asked["level"].cast<std::optional<std::string>>(),
                          .threads = job.attr("threads").cast<int>()};
    if (const auto origin = asked["origin"].cast<std::optional<std::pair<double, double>>>()) {
        options.origin = {origin->first, origin->second};
    }
    return result_of(
        job, [&](const Context& context) { return report_json(export_world(folder, options, context).report); });
}

/// A job that writes nothing removes the earlier one's files, but for those that were edited since.
void remove_outputs(const py::object& job, const std::filesystem::path& folder) {
    attend(job, [&](const Context& context) { OutputFolder(folder, {}).commit(context); });
}

TiledBake open_tiles(const py::object& job, const Recipe& recipe, const py::object& asked, bool joins) {
    const BakeOptions options = options_from(asked, job);
    return result_of(job, [&](const Context& context) {
        return joins ? TiledBake::join(recipe, options, context) : TiledBake::plan(recipe, options, context);
    });
}

py::list tile_windows(const TiledBake& tiles) {
    py::list windows;
    for (const Window window : tiles.tiles()) {
        windows.append(window_fields(window));
    }
    return windows;
}

std::vector<std::size_t> pending_tiles(const py::object& job, const TiledBake& tiles) {
    return result_of(job, [&](const Context& /*context*/) { return tiles.pending(); });
}

void bake_one_tile(const py::object& job, const TiledBake& tiles, std::size_t number) {
    attend(job, [&](const Context& context) { tiles.bake_tile(number, context); });
}

std::string finish_tiles(const py::object& job, const TiledBake& tiles) {
    return result_of(job, [&](const Context& context) { return report_json(tiles.finish(context)); });
}

} // namespace

BakeOptions options_from(const py::object& options, const py::object& job) {
    BakeOptions made{.out = options.attr("out").cast<std::filesystem::path>(),
                     .goal = static_cast<Goal>(options.attr("goal").cast<int>()),
                     .dry_run = options.attr("dry_run").cast<bool>(),
                     .rivers = options.attr("rivers").cast<std::optional<std::filesystem::path>>(),
                     .threads = job.attr("threads").cast<int>()};
    made.memory = options.attr("memory").cast<std::optional<double>>().value_or(made.memory);
    if (const auto patch = options.attr("patch").cast<std::optional<std::pair<double, double>>>()) {
        made.patch = {patch->first, patch->second};
    }
    if (const auto hex = options.attr("hex").cast<std::optional<std::pair<int, int>>>()) {
        made.hex = {hex->first, hex->second};
    }
    if (!options.attr("window").is_none()) {
        made.window = window_from(options.attr("window"));
    }
    return made;
}

void bind_bakes(py::module_& module) {
    module.def("bake", bake_recipe, "job"_a, "recipe"_a, "options"_a);
    module.def("verify_folder", verify_baked, "job"_a, "folder"_a, "edited"_a);
    module.def("export", export_baked, "job"_a, "folder"_a, "options"_a);
    module.def("remove_outputs", remove_outputs, "job"_a, "folder"_a);
    module.def("open_tiles", open_tiles, "job"_a, "recipe"_a, "options"_a, "joins"_a);
    module.def("tile_windows", tile_windows, "tiles"_a);
    module.def("pending_tiles", pending_tiles, "job"_a, "tiles"_a);
    module.def("bake_tile", bake_one_tile, "job"_a, "tiles"_a, "number"_a);
    module.def("finish_tiles", finish_tiles, "job"_a, "tiles"_a);
}

} // namespace headwater::python
