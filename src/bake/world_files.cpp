#include "bake/world_files.hpp"

#include <utility>

#include "bake/folder.hpp"
#include "bake/water_files.hpp"
#include "core/parallel.hpp"
#include "headwater/identity.hpp"
#include "headwater/show.hpp"
#include "headwater/verify.hpp"
#include "io/geotiff.hpp"
#include "io/ground_record.hpp"
#include "io/places/exports.hpp"
#include "io/places/found_places.hpp"
#include "io/places/site_record.hpp"
#include "io/show/disk_places.hpp"
#include "io/show/picture.hpp"
#include "io/solution_file.hpp"
#include "io/terrain/materials_record.hpp"
#include "verify/checks.hpp"

namespace headwater {
namespace {

/// It takes the world, so that its memory is free before the files are read back.
void write_carved(OutputFolder& out, World world, const FolderSettings& settings, const BakeOptions& options,
                  const Context& context) {
    const Grid& grid = world.ground.grid();
    const std::uint64_t id = world.solution.world;
    std::uint64_t edited_from = 0;
    SparseGrid<std::uint8_t> changeable({}, 0);
    side_by_side({[&] {
                      write_heights(out.staging() / files::height, world.ground, context, id);
                      out.seal(files::height);
                      write_sparse_heights(out.staging() / files::before, world.before, grid, id);
                  },
                  [&] {
                      edited_from = write_solution(out, world.solution, options);
                      write_footprints(out, world, settings, Goal::everything);
                      changeable = changeable_samples(world.solution, grid);
                  }});
    exchange(world.ground, world.before);
    out.write(files::ground, ground_json({grid.columns, grid.rows, settings.height_range,
                                          fingerprints_of(world.ground, changeable), id, edited_from}));
}

} // namespace

FolderSettings folder_settings(const Recipe& recipe, std::string own_crs) {
    FolderSettings settings{.water = recipe.water, .own_crs = std::move(own_crs)};
    if (const auto* file = std::get_if<TerrainFile>(&recipe.terrain)) {
        settings.height_range = height_range_of(*file);
        if (is_ter_file(file->file)) {
            settings.materials =
                std::make_shared<const GroundMaterials>(read_ter_materials(file->file, file->cell_size.value_or(1)));
        }
    }
    return settings;
}

std::uint64_t write_solution(const OutputFolder& out, const Solution& solution, const BakeOptions& options) {
    if (std::error_code missing;
        options.rivers && std::filesystem::equivalent(*options.rivers, options.out / files::rivers, missing)) {
        Solution saved = read_solution(*options.rivers);
        const std::uint64_t held = std::exchange(saved.world, solution.world);
        saved.ground_hash = solution.ground_hash; // It may name none.
        saved.ground_squares = solution.ground_squares;
        if (saved == solution) {
            std::filesystem::copy_file(*options.rivers, out.staging() / files::rivers);
            return held == solution.world ? 0 : held;
        }
    }
    write_solution_json(out.staging() / files::rivers, solution);
    return 0;
}

void write_footprints(const OutputFolder& out, const World& world, const FolderSettings& settings, Goal goal) {
    const Grid& grid = world.ground.grid();
    out.write(files::corridors, corridors_geojson(world.solution, grid.crs));
    if (!world.solution.crossings.empty()) {
        out.write(files::crossings, crossings_geojson(world.solution, grid.crs));
    }
    SiteRecord site{
        .grid = grid, .own_crs = settings.own_crs, .has_spread = goal == Goal::solution, .world = world.solution.world};
    if (site.has_spread) {
        site.spread = spread_waters(world.ground, world.solution);
    }
    out.write(files::site, site_json(site));
    if (settings.materials && goal != Goal::solution) {
        write_materials(out, settings.materials->on(grid));
    }
}

Report write_reports(const OutputFolder& out, const World& written, const SparseHeights* levels,
                     const std::vector<std::string>& notices, const Context& context) {
    Report report;
    side_by_side({[&] { report = report_on(written, out.staging(), {}, context); },
                  [&] {
                      if (levels != nullptr) {
                          out.write(files::preview, show::whole_preview(written, *levels, {.cancel = context.cancel}));
                      }
                  }});
    report.notices = notices;
    out.write(files::report, report_json(report));
    if (levels != nullptr) {
        context.progress("Drawing", 0);
        const std::vector<FoundPlace> places = read_found_places(out.staging() / files::places);
        out.write(files::page, show::report_with_places(written, *levels, report, places, context));
    }
    return report;
}

void stage_world(OutputFolder& out, World world, const FolderSettings& settings, const Context& context) {
    write_water(out, world, build_water(world.ground, world.solution, settings.water, context), settings.water,
                context);
    write_carved(out, std::move(world), settings, {}, context);
}

Report write_world(OutputFolder& out, World world, const FolderSettings& settings, const BakeOptions& options,
                   const std::vector<std::string>& notices, const Context& context) {
    if (options.goal == Goal::solution) {
        context.progress("Writing the solution", 0);
        write_solution(out, world.solution, options);
        exchange(world.ground, world.before);
        world.before = SparseHeights();
        write_footprints(out, world, settings, options.goal);
        return {.figures = measure(world), .notices = notices, .world = world.solution.world};
    }
    write_carved(out, std::move(world), settings, options, context);
    // From here on only the written files are read, so the water, checks and pictures fit what a user gets.
    const World written = open_world(out.staging(), context);
    if (options.goal != Goal::everything) {
        return write_reports(out, written, nullptr, notices, context);
    }
    const SparseHeights levels = write_water(
        out, written, build_water(written.ground, written.solution, settings.water, context), settings.water, context);
    return write_reports(out, written, &levels, notices, context);
}

} // namespace headwater
