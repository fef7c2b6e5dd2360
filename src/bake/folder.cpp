#include "bake/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "bake/part_checks.hpp"
#include "bake/planet_bake.hpp"
#include "bake/tiles/large_bake.hpp"
#include "bake/water_files.hpp"
#include "core/parallel.hpp"
#include "headwater/flood.hpp"
#include "headwater/ground_squares.hpp"
#include "headwater/identity.hpp"
#include "headwater/planet_folder.hpp"
#include "headwater/tiled_bake.hpp"
#include "headwater/verify.hpp"
#include "headwater/verify_water.hpp"
#include "io/geotiff.hpp"
#include "io/ground_record.hpp"
#include "io/solution_file.hpp"
#include "io/stamps.hpp"
#include "io/terrain_file.hpp"

namespace headwater {
namespace {

EditedGround read_edited(const TerrainFile& file, const Grid& grid, const GroundRecord& record,
                         const Context& context) {
    const auto terrain = open_edited(file, grid, record, context);
    EditedGround edited{Heightmap(grid), terrain->height_step()};
    const Heightmap read = terrain->read(grid.whole(), context);
    std::ranges::copy(read.samples(), edited.heights.samples().begin());
    return edited;
}

/// Unity, among others, writes a headerless file from the south.
void refuse_upside_down(const Heightmap& edited, const Heightmap& baked, const std::filesystem::path& file) {
    constexpr int probes = 32;
    const Window map = baked.window();
    double upright = 0;
    double turned = 0;
    for_each_sample({0, 0, probes, probes}, [&](int x, int y) {
        const int column = x * (map.columns - 1) / (probes - 1);
        const int row = y * (map.rows - 1) / (probes - 1);
        upright += std::fmax(0.0F, std::abs(edited.at(column, row) - baked.at(column, row)));
        turned += std::fmax(0.0F, std::abs(edited.at(column, map.rows - 1 - row) - baked.at(column, row)));
    });
    if (upright > probes * probes / 10.0 && turned < upright / 10) {
        throw InputError(
            fmt::format("{}: it is the bake upside down, with its south row first. Export it north first; in "
                        "Unity, with Flip Vertically",
                        file.string()));
    }
}

/// The checks report a station that is somewhat off. But measuring a river takes time and memory by its size, so one
/// that a slip has made enormous cannot be measured at all.
void refuse_enormous_rivers(const std::filesystem::path& file, const Solution& solution, double cell) {
    const double longest_step = 100 * std::max(10.0, 2 * cell);
    const double widest = std::max(20'000.0, longest_step);
    for (const River& river : solution.rivers) {
        for (std::size_t i = 0; i < river.stations.size(); ++i) {
            const Station& station = river.stations[i];
            const double step = i > 0 ? distance(station.at, river.stations[i - 1].at) : 0;
            if (step > longest_step || std::max(std::abs(station.width), std::abs(station.corridor)) > widest) {
                throw InputError(fmt::format("{}: river '{}', station {}: it lies {:g} m from the one before, with a "
                                             "width of {:g} m and a corridor of {:g} m. Correct it, or bake again",
                                             file.string(), river.name, i, step, station.width, station.corridor));
            }
        }
    }
}

/// Of the files beside rivers.json that name a world.
std::vector<Stamped> stamps_in(const std::filesystem::path& folder) {
    std::vector<Stamped> stamps;
    for (const char* name :
         {files::ground, files::height, files::before, files::site, files::corridors, files::crossings, files::places,
          files::mesh, files::water, files::level, files::rim_height, files::rim_mesh, files::report}) {
        if (const std::uint64_t world = stamp_in(folder / name); world != 0) {
            stamps.push_back({folder / name, world});
        }
    }
    return stamps;
}

void require_baked(const std::filesystem::path& folder) {
    if (holds_planet(folder)) {
        throw InputError(fmt::format("{}: it holds a whole planet. Bake a part of it with --patch LAT,LON, and give "
                                     "that folder",
                                     folder.string()));
    }
    for (const char* name : {files::rivers, files::height, files::before}) {
        if (!std::filesystem::exists(folder / name)) {
            throw InputError(
                fmt::format("{}: it has no {}. Give a folder that `headwater bake` wrote", folder.string(), name));
        }
    }
}

void require_match(const std::filesystem::path& folder, const Grid& grid, const Solution& solution) {
    if (distance(grid.origin(), solution.origin) > grid.cell() / 100) {
        throw InputError(fmt::format("{}: it does not lie where {} says. If an editor saved it, put the baked one back "
                                     "and give the edited one with --terrain",
                                     (folder / files::height).string(), files::rivers));
    }
    refuse_enormous_rivers(folder / files::rivers, solution, grid.cell());
}

} // namespace

Solution solution_in(const std::filesystem::path& folder) {
    Solution solution = read_solution(folder / files::rivers);
    const std::vector<Stamped> stamps = stamps_in(folder);
    const std::uint64_t content = world_id(solution);
    if (stamps.empty()) {
        solution.world = solution.world != 0 ? solution.world : content;
        return solution;
    }
    // The folder belongs to the world of most of its files, so that the message names the stranger.
    const Stamped& owner = *std::ranges::max_element(stamps, {}, [&](const Stamped& one) {
        return std::ranges::count(stamps, one.world, &Stamped::world) + (one.world == content ? 1 : 0);
    });
    const std::string owners_name = owner.file.filename().string();
    // One that was edited and then baked where it lay keeps its old id, since inputs never change.
    const bool baked_in_place =
        content == owner.world ||
        (content != solution.world && solution.world == stamp_in(folder / files::ground, "edited_from"));
    require_world({folder / files::rivers, baked_in_place ? 0 : solution.world}, owners_name, owner.world);
    for (const Stamped& stamp : stamps) {
        require_world(stamp, owners_name, owner.world);
    }
    solution.world = owner.world;
    return solution;
}

Solution read_whole_solution(const std::filesystem::path& file) {
    SavedSolution saved = read_saved_solution(file);
    if (saved.part) {
        const Window window = saved.part->window;
        throw InputError(fmt::format("{}: it has only the rivers of a part of a map, the window {},{},{},{}. Give the "
                                     "whole map's, which `headwater solve` writes",
                                     file.string(), window.column, window.row, window.columns, window.rows));
    }
    return std::move(saved.solution);
}

Solution solution_for(const std::filesystem::path& file, const Heightmap& ground, const Context& context) {
    Solution solution = read_whole_solution(file);
    const std::uint64_t saved_world = solution.world != 0 ? solution.world : world_id(solution);
    const std::uint64_t saved_ground = solution.ground_hash;
    solution.ground_squares = ground_squares_of(ground);
    solution.ground_hash = hash_of_squares(solution.ground_squares, ground.grid());
    const Vec2 saved_origin = std::exchange(solution.origin, ground.grid().origin());
    solution.world = world_id(solution);
    if ((saved_ground != 0 && saved_ground != solution.ground_hash) || saved_origin != solution.origin) {
        throw InputError(fmt::format("{}: it belongs to world {}, and was solved on other ground than this recipe's, "
                                     "where it would make world {}. Use the recipe that made it, or solve again",
                                     file.string(), id_text(saved_world), id_text(solution.world)));
    }
    if (saved_ground == 0) {
        context.notice(fmt::format("{} has no ground_hash, so it is taken to be for this ground.", file.string()));
    }
    return solution;
}

std::unique_ptr<Terrain> open_edited(TerrainFile file, const Grid& grid, const GroundRecord& record,
                                     const Context& context) {
    const TerrainSummary summary = summarise_terrain(file);
    if (summary.columns != grid.columns || summary.rows != grid.rows) {
        throw InputError(
            fmt::format("{}: it has {} x {} samples, and the bake has {} x {}. Export it at the bake's size",
                        file.file.string(), summary.columns, summary.rows, grid.columns, grid.rows));
    }
    if (summary.needs_cell_size) {
        file.cell_size = grid.cell();
    }
    if (summary.needs_height_range && !file.height_range) {
        file.height_range = record.height_range;
    }
    auto terrain = open_terrain(file, context);
    if (summary.needs_height_range && !file.height_range && terrain->height_step() > 0) {
        throw InputError(fmt::format("{}: its values are not metres. Give the heights of its lowest and highest value "
                                     "with --height-range",
                                     file.file.string()));
    }
    return terrain;
}

OpenFolder open_folder(const std::filesystem::path& folder, const Context& context) {
    require_baked(folder);
    context.progress("Reading the solution", 0);
    Solution solution = solution_in(folder);
    auto terrain = open_baked_heights(folder / files::height, context);
    require_match(folder, terrain->grid(), solution);
    return {std::move(terrain), std::move(solution)};
}

World open_world(const std::filesystem::path& folder, const Context& context) {
    refuse_large_world(folder);
    require_baked(folder);
    context.progress("Reading the bake back", 0);
    const Context quiet{.cancel = context.cancel};
    World world{Heightmap({}, {}), SparseHeights()};
    // A fault in the solution is told first, since it may explain the others.
    side_by_side({[&] { world.solution = solution_in(folder); },
                  [&] {
                      const auto terrain = open_baked_heights(folder / files::height, quiet);
                      world.ground = terrain->read(terrain->grid().whole(), quiet);
                      world.before = read_sparse_heights(folder / files::before, terrain->grid());
                  }});
    require_match(folder, world.ground.grid(), world.solution);
    return world;
}

GroundRecord ground_record_in(const std::filesystem::path& folder, const Grid& grid) {
    GroundRecord record = read_ground_record(folder / files::ground);
    if (record.columns != grid.columns || record.rows != grid.rows) {
        throw InputError(fmt::format("{}: it has {} x {} samples, but was baked with {} x {}. Bake the folder again",
                                     (folder / files::height).string(), grid.columns, grid.rows, record.columns,
                                     record.rows));
    }
    return record;
}

Report report_on(const World& world, const std::filesystem::path& folder, const std::optional<TerrainFile>& edited,
                 const Context& context) {
    const Grid& grid = world.ground.grid();
    const auto other =
        edited ? std::optional(read_edited(*edited, grid, ground_record_in(folder, grid), context)) : std::nullopt;
    if (other && edited) {
        refuse_upside_down(other->heights, world.ground, edited->file);
    }
    return report_on_ground(world, folder, other ? &*other : nullptr, context);
}

Report report_on_ground(const World& world, const std::filesystem::path& folder, const EditedGround* ground,
                        const Context& context) {
    context.progress("Measuring", 0);
    const GroundRecord record = ground_record_in(folder, world.ground.grid());
    Report report{.figures = measure(world), .world = world.solution.world};
    std::optional<WrittenWater> water = read_water(folder);
    if (water) {
        report.figures.water = water->figures;
        report.figures.floods = flood_rises(world, context);
    }
    if (record.rim) {
        report.checks = check_part(world, folder, *record.rim, record.fingerprints, ground, std::move(water), context);
        return report;
    }
    report.checks = verify(world, record.fingerprints, ground, context);
    if (water) {
        std::ranges::move(verify_water(world, water->chunks, water->patches, ground, context),
                          std::back_inserter(report.checks));
    }
    return report;
}

Report verify_folder(const std::filesystem::path& folder, const std::optional<TerrainFile>& edited,
                     const Context& context) {
    if (holds_planet(folder)) {
        return verify_planet(folder, edited, context);
    }
    if (holds_tiles(folder)) {
        return verify_in_tiles(folder, edited, BakeOptions().memory, context);
    }
    Report report = report_on(open_world(folder, context), folder, edited, context);
    tell_of_missing_water(report, folder, context);
    return report;
}

void tell_of_missing_water(Report& report, const std::filesystem::path& folder, const Context& context) {
    if (!report.figures.water) {
        report.notices.push_back(
            fmt::format("{} has no {}, so there is no water to check. A bake without --only writes it.",
                        folder.string(), files::mesh));
        context.notice(report.notices.back());
    }
}

} // namespace headwater
