#include "bake/planet_bake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bake/folder.hpp"
#include "bake/patch_bake.hpp"
#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/show.hpp"
#include "io/crs.hpp"
#include "io/geotiff.hpp"
#include "io/output_folder.hpp"
#include "io/planet/files.hpp"
#include "io/stamps.hpp"
#include "planet/planet_disks.hpp"

namespace headwater {
namespace {

namespace fs = std::filesystem;

struct MadePlanet {
    Planet planet;
    std::vector<FoundPlace> places;
};

/// What a planet's recipe refers to, read.
struct PlanetInputs {
    PlanetInputs(const Recipe& recipe, const Context& context) : seed(recipe.solve.seed), files{recipe.file} {
        if (!recipe.planet) {
            throw InputError(fmt::format("{}: it has no [planet]. Give a planet's recipe.", recipe.file.string()));
        }
        settings = recipe.planet->settings;
        disks = read_disks(recipe, context);
        for (const Disk& disk : disks) {
            files.insert(files.end(), disk.files.begin(), disk.files.end());
        }
        if (recipe.planet->file) {
            raster = read_globe(*recipe.planet->file, recipe.planet->file_range, files, context);
        }
    }

    [[nodiscard]] std::uint64_t source() const {
        return planet_source(settings, seed, raster ? &*raster : nullptr, disks);
    }

    /// With no rivers yet.
    [[nodiscard]] Continents ground(const Context& context) const {
        Continents continents =
            raster ? raster_continents(settings, seed, *raster, context) : seeded_continents(settings, seed, context);
        if (raster && settings.height_range == PlanetSettings().height_range) {
            fill_trenches(continents, context);
        }
        lay_features(continents, disks);
        return continents;
    }

    [[nodiscard]] MadePlanet make(const Context& context) const {
        const auto continents = std::make_shared<Continents>(ground(context));
        continents->courses = force_courses(*continents, disks, context);
        const Planet planet(continents, context);
        // Places need the finished planet, which nothing else holds yet.
        std::vector<FoundPlace> places = find_planet_places(planet, disks, context);
        for (const FoundPlace& place : places) {
            continents->places.push_back({place.name, place.disk, direction_of(LatLon{place.at.y, place.at.x})});
        }
        return {planet, std::move(places)};
    }

    PlanetSettings settings;
    std::uint64_t seed;
    std::optional<GlobeRaster> raster;
    std::vector<Disk> disks;
    std::vector<fs::path> files;
};

/// Equirectangular, with as many samples round the equator as the strip has.
Heightmap uncarved_globe(const Continents& continents, const Context& context) {
    const int rows = 2 * continents.settings.face_size;
    const double step = 180.0 / rows;
    Heightmap map(Grid{2 * rows, rows, -180, 90, step, step, lon_lat_crs()});
    parallel_for(static_cast<std::size_t>(rows), context, "Sampling the ground", [&](std::size_t line) {
        const auto row = static_cast<int>(line);
        std::vector<Vec3> directions(static_cast<std::size_t>(2 * rows));
        for (int column = 0; column < 2 * rows; ++column) {
            directions[column] = direction_of(LatLon{90 - (row + 0.5) * step, (column + 0.5) * step - 180});
        }
        continents.ground_at(directions, {&map(0, row), directions.size()});
    });
    return map;
}

/// The folder belongs to the world of most of its files, so that the message names the stranger.
void require_one_planet(const fs::path& folder, std::uint64_t recorded) {
    std::vector<Stamped> stamps{{folder / planet_files::record, recorded}};
    for (const char* name : {planet_files::continents, planet_files::png, planet_files::pgm}) {
        stamps.push_back({folder / name, planet_stamp_in(folder / name)});
    }
    for (const char* name : {planet_files::rivers, planet_files::places, files::report}) {
        stamps.push_back({folder / name, stamp_in(folder / name)});
    }
    std::erase_if(stamps, [](const Stamped& stamp) { return stamp.world == 0; });
    for (const Stamped& stamp : stamps) {
        const Stamped& owner = *std::ranges::max_element(
            stamps, {}, [&](const Stamped& one) { return std::ranges::count(stamps, one.world, &Stamped::world); });
        require_world(stamp, owner.file.filename().string(), owner.world);
    }
}

/// Only the written files are measured, so the checks fit what a user gets.
Report report_on_planet(const Planet& planet, std::span<const float> heights, const fs::path& folder,
                        const Context& context) {
    const PlanetSettings& settings = planet.continents().settings;
    const StripScale scale(settings);
    std::vector<NamedStrip> strips;
    for (const char* name : {planet_files::png, planet_files::pgm}) {
        context.progress("Reading the strip", static_cast<double>(strips.size()) / 2);
        strips.push_back({name, read_strip(folder / name, settings)});
    }
    const std::vector<PlanetRiver> rivers = read_river_lines(folder / planet_files::rivers);
    return {.checks = {check_strips(strips, heights, scale), check_edges(strips.front().strip, scale),
                       check_downhill(rivers, settings.radius), check_channels(planet, rivers)},
            .figures = {.planet = measure_planet(planet, strips.front().strip)},
            .world = world_id(planet)};
}

Strip strip_for(const Recipe& recipe, std::span<const float> heights, const PlanetSettings& settings) {
    try {
        return strip_of(heights, settings);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", recipe.file.string(), error.what()));
    }
}

/// Stages the files that the goal asks for, but for the reports.
Report write_planet(const std::optional<OutputFolder>& out, const Recipe& recipe, const Planet& planet,
                    std::uint64_t source, Goal goal, const Context& context) {
    const Continents& continents = planet.continents();
    const std::uint64_t world = world_id(planet);
    const std::vector<float> heights = strip_heights(planet, context);
    const Strip strip = strip_for(recipe, heights, continents.settings);
    if (out) {
        context.progress("Writing the planet", 0);
        out->write(planet_files::record, planet_json(continents, world, source));
        out->write(planet_files::continents, continents_bytes(continents, world));
        out->write(planet_files::rivers, rivers_geojson(planet, world));
    }
    if (!out || goal == Goal::solution) {
        return {.figures = {.planet = measure_planet(planet, strip)}, .world = world};
    }
    out->write(planet_files::png, strip_png(strip, continents.settings.bits, world));
    out->write(planet_files::pgm, strip_pgm(strip, continents.settings.bits, world));
    return report_on_planet(planet, heights, out->staging(), context);
}

Report bake_whole_planet(const Recipe& recipe, const BakeOptions& options, const Context& caller) {
    std::vector<std::string> notices;
    Context context = caller;
    context.on_notice = [&](const std::string& text) {
        notices.push_back(text);
        caller.notice(text);
    };
    const PlanetInputs inputs(recipe, context);
    std::optional<OutputFolder> out;
    if (!options.dry_run) {
        out.emplace(options.out, inputs.files);
    }
    if (options.goal == Goal::ground) {
        const Continents continents = inputs.ground(context);
        if (out) {
            write_heights(out->staging() / files::height, uncarved_globe(continents, context), context);
            out->commit(context);
        }
        return {.notices = notices};
    }
    const auto [planet, places] = inputs.make(context);
    Report report = write_planet(out, recipe, planet, inputs.source(), options.goal, context);
    report.notices = notices;
    if (!out) {
        return report;
    }
    if (!places.empty()) {
        out->write(planet_files::places, places_geojson(places, inputs.disks, lon_lat_crs(), report.world));
    }
    if (options.goal != Goal::solution) {
        out->write(files::report, report_json(report));
    }
    if (options.goal == Goal::everything) {
        const PlanetPages pages = planet_pages(planet, report, context);
        out->write(files::preview, pages.preview);
        out->write(files::page, pages.report);
    }
    context.check_cancel();
    out->commit(context);
    return report;
}

} // namespace

Planet make_planet(const Recipe& recipe, const Context& context) {
    return PlanetInputs(recipe, context).make(context).planet;
}

bool holds_planet(const fs::path& folder) {
    std::error_code missing;
    return exists(folder / planet_files::record, missing) || exists(folder / planet_files::continents, missing);
}

Planet open_planet(const fs::path& folder, const Context& context) {
    for (const char* name : {planet_files::record, planet_files::continents}) {
        if (std::error_code missing; !exists(folder / name, missing)) {
            throw InputError(
                fmt::format("{}: it has no {}. Give a folder that a planet was baked into", folder.string(), name));
        }
    }
    context.progress("Reading the planet", 0);
    const PlanetRecord record = read_planet_record(folder / planet_files::record);
    require_one_planet(folder, record.world);
    Continents continents{.settings = record.settings, .seed = record.seed};
    read_continents(folder / planet_files::continents, continents);
    Planet planet(std::make_shared<const Continents>(std::move(continents)), context);
    if (const std::uint64_t found = world_id(planet); found != record.world) {
        throw InputError(fmt::format("{}: it names world {}, but now describes world {}. It was edited, or another "
                                     "version of Headwater wrote it. Bake the folder again",
                                     (folder / planet_files::record).string(), id_text(record.world), id_text(found)));
    }
    return planet;
}

Planet saved_planet(const Recipe& recipe, const fs::path& record, const Context& context) {
    const PlanetInputs inputs(recipe, context);
    if (record.filename() != planet_files::record) {
        throw InputError(fmt::format("--rivers {}: a planet's rivers are saved with its continents. Give the {} that "
                                     "`headwater solve` wrote.",
                                     record.string(), planet_files::record));
    }
    if (read_planet_record(record).source != inputs.source()) {
        throw InputError(fmt::format("{}: it was not made from the seed, [planet], raster and disks that {} has now. "
                                     "Use the recipe that made it, or solve again.",
                                     record.string(), recipe.file.string()));
    }
    return open_planet(record.parent_path(), context);
}

Report bake_planet(const Recipe& recipe, const BakeOptions& options, const Context& context) {
    if (options.window || options.hex) {
        throw InputError(fmt::format("{}: a planet has no windows or hexes. Bake a part of it with --patch LAT,LON.",
                                     recipe.file.string()));
    }
    if (const std::optional<PatchSettings> patch = patch_asked(recipe, options)) {
        const Planet planet =
            options.rivers ? saved_planet(recipe, *options.rivers, context) : make_planet(recipe, context);
        return bake_patch(planet, recipe, *patch, options, context);
    }
    if (options.rivers) {
        throw InputError(fmt::format("{}: on a planet, --rivers only saves making it again for a patch. Add --patch "
                                     "LAT,LON, or leave it out; a disk can force a river into a planet.",
                                     recipe.file.string()));
    }
    return bake_whole_planet(recipe, options, context);
}

Report verify_planet(const fs::path& folder, const std::optional<TerrainFile>& edited, const Context& context) {
    if (edited) {
        throw InputError(fmt::format("{}: it holds a whole planet, and --terrain checks a heightmap of a flat world or "
                                     "a patch. To check an edited strip, put it in a copy of the folder",
                                     folder.string()));
    }
    const Planet planet = open_planet(folder, context);
    if (!exists(folder / planet_files::png) && !exists(folder / planet_files::pgm)) {
        throw InputError(fmt::format("{}: it has no {}. Give a folder that `headwater bake` wrote", folder.string(),
                                     planet_files::png));
    }
    return report_on_planet(planet, strip_heights(planet, context), folder, context);
}

} // namespace headwater
