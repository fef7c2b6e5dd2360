#include "bake/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bake/disk_steps.hpp"
#include "bake/folder.hpp"
#include "carve/sections.hpp"
#include "headwater/solve.hpp"
#include "io/places/recipe_features.hpp"
#include "io/rainfall_file.hpp"
#include "io/sketch_file.hpp"
#include "io/terrain_file.hpp"
#include "verify/checks.hpp"

namespace headwater {
namespace {

void place(Vec2& point, const Terrain& terrain) { point = terrain.to_map(std::array{point}, {}).front(); }

/// `terrain` is null for generated ground, whose points need no transforming.
Sketch sketch_on_map(const RiverRecipe& river, const Terrain* terrain) {
    Sketch sketch = river.sketch;
    std::string crs;
    if (river.sketch_file) {
        DrawnLine drawn = read_sketch(*river.sketch_file);
        sketch.points = std::move(drawn.points);
        crs = std::move(drawn.crs);
    }
    if (terrain == nullptr) {
        return sketch;
    }
    sketch.points = terrain->to_map(sketch.points, crs);
    for (Pin& pin : sketch.pins) {
        place(pin.at, *terrain);
    }
    for (Broad& broad : sketch.broads) {
        place(broad.from, *terrain);
        place(broad.to, *terrain);
    }
    return sketch;
}

/// Moves springs, declared lakes or named places to map points.
template <typename Feature>
void place_all(std::vector<Feature>& features, std::string_view kind, const Recipe& recipe, const Terrain& terrain) {
    for (Feature& feature : features) {
        try {
            place(feature.at, terrain);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: the {} at [{}, {}]: {}", recipe.file.string(), kind, feature.at.x,
                                         feature.at.y, error.what()));
        }
    }
}

void tell_of_coarse_heights(const TerrainFile& file, double step, const Context& context) {
    constexpr double coarse_step = 0.25;
    if (step >= coarse_step) {
        context.notice(fmt::format("{} stores its heights in steps of {:.3g} m, so its slopes are terraced. The "
                                   "terraces are not taken as ledges. For smoother ground, export it with 16 bits over "
                                   "the range that it uses, or as floats.",
                                   file.file.string(), step));
    }
}

void refuse_faults(const std::filesystem::path& file, const std::vector<Check>& checks) {
    constexpr std::size_t most_told = 5;
    std::string told;
    std::size_t count = 0;
    for (const Check& check : checks) {
        for (const Fault& fault : check.faults) {
            told += ++count <= most_told ? "\n  " + describe(fault) : "";
        }
    }
    if (count > 0) {
        throw InputError(fmt::format("{}: it cannot be carved. Mend {} {}, or solve again:{}", file.string(), count,
                                     count == 1 ? "place" : "places", told));
    }
}

/// Warns where an edit has left a corridor too narrow for the banks that the river now needs.
void tell_of_tight_corridors(const River& river, const Solution& solution, const Heightmap& ground,
                             const Context& context) {
    const std::vector<Section> sections =
        sections_of(Centreline(river, solution.origin), ground, {solution.seed, solution.sea_level});
    const auto tight = runs_where(sections.size(), [&](std::size_t i) {
        const HalfSection& half = sections[i][0];
        return river.stations[i].corridor < half.half_width + half.daylight * half.bank_width;
    });
    if (!tight.empty()) {
        context.notice(fmt::format("river '{}': from station {} its corridor is too narrow for its banks, so they are "
                                   "squeezed. Raise \"corridor\" there",
                                   river.name, tight.front().first));
    }
}

std::vector<Sketch> sketches_on_map(const Recipe& recipe, const Terrain* terrain) {
    std::vector<Sketch> sketches;
    for (const RiverRecipe& river : recipe.rivers) {
        try {
            if (terrain != nullptr && !river.valley.empty()) {
                throw InputError("valley shapes generated land, but this terrain is a file. Remove the key");
            }
            sketches.push_back(sketch_on_map(river, terrain));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}:{}: river '{}': {}", recipe.file.string(), river.line, river.sketch.name,
                                         error.what()));
        }
    }
    return sketches;
}

Sketch valley_of(const Sketch& sketch, const std::vector<Vec2>& valley) {
    return {.points = valley.empty() ? sketch.points : valley, .corridor = sketch.corridor, .width = sketch.width};
}

OpenGround::Source source_of(const Recipe& recipe, const OpenDisks& disks) {
    OpenGround::Source source{.terrain = recipe.terrain,
                              .rainfall = recipe.solve.network ? recipe.rainfall : std::nullopt,
                              .disks = recipe.disks};
    if (recipe.weathering > 0) {
        source.weathering = {
            .depth = recipe.weathering, .seed = recipe.solve.seed, .sea_level = recipe.solve.sea_level};
    }
    if (std::holds_alternative<ReliefSettings>(recipe.terrain)) {
        source.seed = recipe.solve.seed;
        const std::vector<Sketch> sketches = sketches_on_map(recipe, nullptr);
        for (std::size_t i = 0; i < sketches.size(); ++i) {
            source.valleys.push_back(valley_of(sketches[i], recipe.rivers[i].valley));
        }
        for (const Disk& disk : disks.disks) {
            std::ranges::transform(disk.rivers, std::back_inserter(source.valleys),
                                   [](const DiskRiver& river) { return valley_of(river.sketch, river.valley); });
        }
    }
    return source;
}

Places spared_by_weathering(const Recipe& recipe, const OpenGround& ground) {
    if (recipe.weathering == 0) {
        return {};
    }
    const Context quiet; // They are read again for the solve, with their notices.
    const PlaceReader reader(recipe, ground.heights->grid(), ground.terrain, quiet);
    Places places{.areas = reader.areas(), .roads = reader.roads()};
    std::erase_if(places.roads, std::mem_fn(&Road::planned));
    return places;
}

std::shared_ptr<const OpenGround> open_ground(const Recipe& recipe, OpenGround::Source source, const OpenDisks& disks,
                                              Context context) {
    auto ground = std::make_shared<OpenGround>();
    context.on_notice = [&](const std::string& text) { ground->notices.push_back(text); };
    const auto add_layer = [&](std::unique_ptr<Ground> layer) {
        ground->heights = ground->layers.emplace_back(std::move(layer)).get();
    };
    std::vector<std::filesystem::path> files;
    if (const auto* file = std::get_if<TerrainFile>(&source.terrain)) {
        std::unique_ptr<Terrain> terrain = open_terrain(*file, context);
        files = terrain->files();
        tell_of_coarse_heights(*file, terrain->height_step(), context);
        const TerrainSummary stored = summarise_terrain(*file);
        const double refinement = static_cast<double>(terrain->grid().whole().size()) / stored.columns / stored.rows;
        ground->source_cell = terrain->grid().cell() * std::sqrt(std::max(1.0, refinement));
        ground->terrain = terrain.get();
        add_layer(std::move(terrain));
    } else {
        add_layer(generate_relief(std::get<ReliefSettings>(source.terrain), source.seed, source.valleys, context));
    }
    if (source.weathering) {
        ground->unweathered = spared_by_weathering(recipe, *ground);
        add_layer(weather(*ground->heights, *source.weathering, ground->unweathered, context));
    }
    if (!disks.disks.empty()) {
        add_layer(force_features(*ground->heights, disks_on_map(disks, ground->terrain), context));
    }
    if (source.rainfall) {
        Rainfall rainfall = read_rainfall(*source.rainfall, *ground->heights,
                                          ground->terrain != nullptr ? ground->terrain->own_crs() : "", context);
        ground->rainfall = std::make_shared<const Heightmap>(std::move(rainfall.map));
        std::ranges::copy(rainfall.files, std::back_inserter(files));
    }
    ground->files = disks.files;
    for (const auto& file : files) {
        ground->files[file] = stamp_of(file);
    }
    ground->source = std::move(source);
    return ground;
}

bool still_serves(const OpenGround& ground, const OpenGround::Source& source, const Recipe& recipe) {
    return ground.source == source && are_unchanged(ground.files) &&
           ground.unweathered == spared_by_weathering(recipe, ground);
}

} // namespace

FileStamp stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

bool are_unchanged(const FileStamps& files) {
    return std::ranges::all_of(files, [](const auto& file) { return stamp_of(file.first) == file.second; });
}

Inputs open_inputs(const Recipe& recipe, const Context& context, std::shared_ptr<const OpenGround> earlier,
                   std::shared_ptr<const OpenDisks> earlier_disks) {
    const std::shared_ptr<const OpenDisks> disks = open_disks(recipe, context, std::move(earlier_disks));
    std::ranges::for_each(disks->notices, [&](const std::string& text) { context.notice(text); });
    OpenGround::Source source = source_of(recipe, *disks);
    const bool same = earlier && still_serves(*earlier, source, recipe);
    return inputs_on(same ? std::move(earlier) : open_ground(recipe, std::move(source), *disks, context), disks, recipe,
                     context);
}

std::optional<Inputs> inputs_if_open(const Recipe& recipe, const Inputs& earlier) {
    const std::shared_ptr<const OpenDisks> disks = open_disks(recipe, {}, earlier.opened_disks);
    return still_serves(*earlier.ground, source_of(recipe, *disks), recipe)
               ? std::optional(inputs_on(earlier.ground, disks, recipe, {}))
               : std::nullopt;
}

Inputs inputs_on(std::shared_ptr<const OpenGround> opened, const std::shared_ptr<const OpenDisks>& disks,
                 const Recipe& recipe, const Context& context) {
    Inputs inputs{.ground = std::move(opened), .opened_disks = disks, .settings = recipe.solve, .files = {recipe.file}};
    const OpenGround& ground = *inputs.ground;
    std::ranges::for_each(ground.notices, [&](const std::string& text) { context.notice(text); });
    for (const auto& file : ground.files) {
        inputs.files.push_back(file.first);
    }
    if (ground.terrain != nullptr) {
        place_all(inputs.settings.springs, "spring", recipe, *ground.terrain);
        place_all(inputs.settings.declared_lakes, "lake", recipe, *ground.terrain);
        place_all(inputs.settings.places.named, "place", recipe, *ground.terrain);
        inputs.settings.height_step = ground.terrain->height_step();
        inputs.settings.source_cell = ground.source_cell;
    }
    if (ground.rainfall && inputs.settings.network) {
        inputs.settings.network->rainfall_map = ground.rainfall;
    }
    inputs.sketches = sketches_on_map(recipe, ground.terrain);
    for (const RiverRecipe& river : recipe.rivers) {
        if (river.sketch_file) {
            inputs.files.push_back(river.sketch_file->file);
        }
    }
    inputs.disks = disks_on_map(*disks, ground.terrain);
    for (const Disk& disk : inputs.disks) {
        std::ranges::transform(disk.rivers, std::back_inserter(inputs.sketches), &DiskRiver::sketch);
    }
    const PlaceReader places(recipe, ground.heights->grid(), ground.terrain, context);
    inputs.settings.places.areas = places.areas();
    inputs.settings.places.roads = places.roads();
    std::ranges::copy(places.files(), std::back_inserter(inputs.files));
    return inputs;
}

void require_carvable(const std::filesystem::path& file, const Solution& solution, const Heightmap& ground) {
    refuse_faults(file, validate(solution, ground));
}

Solution solve_recipe(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground, const Context& context) {
    try {
        return solve(ground, inputs.sketches, inputs.settings, context);
    } catch (const InputError& error) {
        refuse_solve(recipe, inputs, error);
    }
}

FolderSettings folder_settings(const Recipe& recipe, const Inputs& inputs) {
    const Terrain* terrain = inputs.ground->terrain;
    return folder_settings(recipe, terrain != nullptr ? terrain->own_crs() : "");
}

Solution saved_solution(const std::filesystem::path& file, const Heightmap& ground, const Context& context) {
    Solution solution = solution_for(file, ground, context);
    require_carvable(file, solution, ground);
    for (River& river : solution.rivers) {
        if (std::ranges::max(spline_errors(river)) > spline_tolerance) {
            river.spline = decimate(river.stations);
            context.notice(
                fmt::format("river '{}': its spline no longer followed its stations, so it is made again", river.name));
        }
        tell_of_tight_corridors(river, solution, ground, context);
    }
    return solution;
}

} // namespace headwater
