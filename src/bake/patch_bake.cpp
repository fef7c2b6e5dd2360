#include "bake/patch_bake.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "bake/folder.hpp"
#include "bake/world_files.hpp"
#include "core/angles.hpp"
#include "headwater/identity.hpp"
#include "headwater/patch.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/verify.hpp"
#include "io/geotiff.hpp"
#include "io/planet/files.hpp"
#include "planet/continents.hpp"

namespace headwater {

namespace {

constexpr const char* patch_record = "patch.json";

std::string lat_lon_json(Vec3 direction) {
    const LatLon point = lat_lon_of(direction);
    return fmt::format("[{:.9f}, {:.9f}]", point.latitude, point.longitude);
}

/// True metres east and north, for one nominal metre along an axis.
std::string axis_json(Vec3 axis, Vec3 up) {
    const Vec3 east = direction_of(LatLon{0, lat_lon_of(up).longitude + 90});
    return fmt::format("[{:.6f}, {:.6f}]", dot(axis, east), dot(axis, cross(up, east)));
}

std::string patch_json(const Planet& planet, const PatchFrame& frame, std::uint64_t world) {
    const Grid& grid = frame.grid;
    const Vec2 middle = grid.origin() + grid.local_bounds().high / 2;
    const Vec3 up = frame.direction(middle);
    const auto [x, y] = frame.axes(middle);
    return fmt::format(R"({{
  "format": "headwater-patch",
  "version": 1,
  "world": {},
  "planet": "{}",
  "radius": {},
  "face": {},
  "face_cells": {},
  "first_column": {},
  "first_row": {},
  "columns": {},
  "rows": {},
  "cell": {},
  "middle": {},
  "true_scale": {{"x": {}, "y": {}}},
  "corners": {{
    "top_left": {},
    "top_right": {},
    "bottom_left": {},
    "bottom_right": {}
  }}
}}
)",
                       world == 0 ? "null" : '"' + id_text(world) + '"', id_text(world_id(planet)),
                       planet.continents().settings.radius, frame.face, frame.cells, frame.first_column,
                       frame.first_row, grid.columns, grid.rows, grid.cell(), lat_lon_json(up), axis_json(x, up),
                       axis_json(y, up), lat_lon_json(frame.direction(0, 0)),
                       lat_lon_json(frame.direction(grid.columns - 1, 0)),
                       lat_lon_json(frame.direction(0, grid.rows - 1)),
                       lat_lon_json(frame.direction(grid.columns - 1, grid.rows - 1)));
}

/// Runs a step whose refusals are about the recipe's `[patch]`.
template <typename Step> auto blaming_recipe(const Recipe& recipe, const Step& step) {
    try {
        return step();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", recipe.file.string(), error.what()));
    }
}

std::vector<std::filesystem::path> files_read_for(const Recipe& recipe) {
    std::vector<std::filesystem::path> inputs = recipe.disks;
    inputs.push_back(recipe.file);
    if (recipe.planet && recipe.planet->file) {
        inputs.push_back(*recipe.planet->file);
    }
    return inputs;
}

} // namespace

std::optional<PatchSettings> patch_asked(const Recipe& recipe, const BakeOptions& options) {
    std::optional<PatchSettings> patch = recipe.planet ? recipe.planet->patch : std::nullopt;
    if (options.patch) {
        patch = patch.value_or(PatchSettings());
        patch->at = *options.patch;
    }
    return patch;
}

Report bake_patch(const Planet& planet, const Recipe& recipe, const PatchSettings& patch, const BakeOptions& options,
                  const Context& caller) {
    std::vector<std::string> notices;
    Context context = caller;
    context.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        caller.notice(text);
    };
    if (std::error_code missing;
        options.rivers && std::filesystem::equivalent(*options.rivers, options.out / planet_files::record, missing)) {
        throw InputError(fmt::format("{}: it holds the saved planet. Bake the patch into a folder of its own.",
                                     options.out.string()));
    }
    const PatchFrame frame = blaming_recipe(recipe, [&] { return frame_of(planet.continents().settings, patch); });
    if (constexpr double noticeable = 0.05; std::abs(frame.grid.cell() / patch.cell_size - 1) > noticeable) {
        context.notice(fmt::format("the patch's cells are {:.4g} m and not {:g} m, so that the strip's samples are "
                                   "among its own",
                                   frame.grid.cell(), patch.cell_size));
    }
    std::optional<OutputFolder> out;
    if (!options.dry_run) {
        out.emplace(options.out, files_read_for(recipe));
    }
    Report report;
    if (options.goal != Goal::ground) {
        World world = blaming_recipe(recipe, [&] { return patch_world(planet, patch, context); });
        world.solution.world = world_id(world.solution);
        report = out ? write_world(*out, std::move(world), {.water = recipe.water}, options, notices, context)
                     : Report{.figures = measure(world), .world = world.solution.world};
    } else if (out) {
        write_heights(out->staging() / files::height, patch_ground(planet, patch, context), context);
    }
    report.notices = notices;
    if (out) {
        out->write(patch_record, patch_json(planet, frame, report.world));
        context.check_cancel();
        out->commit(context);
    }
    return report;
}

} // namespace headwater
