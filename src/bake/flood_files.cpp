#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "bake/folder.hpp"
#include "core/parallel.hpp"
#include "headwater/flood.hpp"
#include "io/flood/records.hpp"
#include "io/geotiff.hpp"
#include "io/output_folder.hpp"
#include "io/places/exports.hpp"
#include "io/water/glb_file.hpp"
#include "io/water/map_files.hpp"

namespace headwater {
namespace {

namespace flood_files {
constexpr std::string_view depth = "depth.tif";
constexpr std::string_view outlines = "flood.geojson";
constexpr std::string_view mesh = "flood.glb";
constexpr std::string_view figures = "flood.json";
constexpr std::string_view preview = "flood.png";
constexpr std::string_view first = "first_flood.tif";
constexpr std::string_view texture = "first_flood.png";
constexpr std::string_view texture_place = "first_flood.png.aux.xml";
constexpr std::array all{depth, outlines, mesh, figures, preview, first, texture, texture_place};
} // namespace flood_files

/// The bake, and all in the output folder but an earlier flood: it may be a bake, which a flood does not make stale.
std::vector<std::filesystem::path> kept_by_flood(const std::filesystem::path& baked, const std::filesystem::path& out) {
    std::vector kept{baked / files::rivers, baked / files::height, baked / files::before};
    std::error_code missing;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(out, missing)) {
        if (is_regular_file(entry.symlink_status()) &&
            std::ranges::count(flood_files::all, entry.path().filename().string()) == 0) {
            kept.push_back(entry.path());
        }
    }
    return kept;
}

FloodReport flood_folder(const std::filesystem::path& baked, const FloodOptions& options, const Context& context) {
    const auto* rise = std::get_if<RiverRise>(&options.kind);
    if (rise != nullptr && rise->greatest && *rise->greatest < rise->metres) {
        throw InputError(
            fmt::format("a rise of {} m is over the greatest rise, {} m. Lower the one or raise the other.",
                        rise->metres, *rise->greatest));
    }
    const World world = open_world(baked, context);
    const Grid& grid = world.ground.grid();
    const std::uint64_t id = world.solution.world;
    OutputFolder out(options.out, kept_by_flood(baked, options.out));

    FloodReport report;
    std::optional<FirstFlood> first;
    FloodDepths depths({}, 0);
    std::vector<std::function<void()>> jobs;
    const Context quiet{.cancel = context.cancel};
    if (rise != nullptr) {
        if (world.solution.rivers.empty()) {
            context.notice(fmt::format("{} has no river, so nothing rises. --level fills any ground.", baked.string()));
        }
        const FirstFlood& map = first.emplace(
            first_flood(world, rise->greatest.value_or(std::max(usual_greatest_rise, rise->metres)), context));
        depths = flood_by_rise(world, map, rise->metres);
        report.rises = flood_rises(world, map);
        jobs.emplace_back([&] {
            const std::array<SparseBand, 4> bands{{{"rise", &map.rise},
                                                   {"reference", &map.reference},
                                                   {"share", &map.share},
                                                   {"standing", &map.standing}}};
            write_sparse_bands(out.staging() / flood_files::first, bands, grid, quiet, id);
        });
        jobs.emplace_back([&] {
            out.write(flood_files::texture, first_flood_png(map));
            out.write(flood_files::texture_place, georeferencing_xml(grid, id));
        });
    } else {
        const auto [level, at] = std::get<FillLevel>(options.kind);
        depths = flood_to_level(world, level, at, context);
    }
    report.figures = measure_flood(world, depths);
    jobs.emplace_back([&] {
        write_sparse_bands(out.staging() / flood_files::depth, std::array{SparseBand{"depth", &depths}}, grid, quiet,
                           id);
    });
    jobs.emplace_back([&] {
        const std::vector<Polygon> outlines = flood_outlines(world, depths);
        report.outlines = outlines.size();
        out.write(flood_files::outlines, polygons_geojson("flood", outlines, grid.crs, id));
    });
    jobs.emplace_back([&] { out.write(flood_files::preview, flood_png(world, depths, options.pixels, quiet)); });
    jobs.emplace_back([&] {
        const Water water{.surface = flood_mesh(world, depths, quiet)};
        report.vertices = water.surface.vertices.size();
        report.triangles = water.surface.triangles.size();
        write_water_glb(out.staging() / flood_files::mesh, water, grid, {}, quiet, id);
    });
    parallel_for(jobs.size(), context, "Writing the flood", [&](std::size_t i) { jobs[i](); });
    out.write(flood_files::figures, flood_json(options, report, grid, id));
    out.commit(context);
    return report;
}

} // namespace

FloodReport write_flood(const std::filesystem::path& baked, const FloodOptions& options, const Context& context) {
    FloodReport report;
    with_threads(options.threads, [&] { report = flood_folder(baked, options, context); });
    return report;
}

} // namespace headwater
