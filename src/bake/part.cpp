#include "bake/part.hpp"

#include <stdexcept>
#include <utility>

#include "bake/folder.hpp"
#include "bake/part_seams.hpp"
#include "bake/part_solution.hpp"
#include "bake/part_water.hpp"
#include "bake/water_files.hpp"
#include "core/hashed_memo.hpp"
#include "core/tiles.hpp"
#include "headwater/carve.hpp"
#include "headwater/identity.hpp"
#include "io/geotiff.hpp"
#include "io/solution_file.hpp"
#include "io/water/glb_file.hpp"
#include "verify/scope.hpp"

namespace headwater {
namespace {

/// The samples of a mask, on a grid of the mask's extent. They go in `room`, since fresh memory costs more than the
/// copy.
Heightmap cropped_heights(const Heightmap& heights, const SampleMask& mask, const Grid& onto,
                          const Heightmap::Samples& room) {
    const Window from = mask.extent();
    Heightmap own(onto, onto.whole(), room);
    for (int row = from.row; row < from.end_row(); ++row) {
        std::ranges::transform(row_of(heights, from, row), mask.marks_in(row), &own(0, row - from.row),
                               [](float height, std::uint8_t mark) { return mark != 0 ? height : no_data; });
    }
    return own;
}

Heightmap::Samples room_for(const Grid& grid) {
    const auto map = std::make_shared<Heightmap>(grid);
    return {map, map->samples().data()};
}

bool is_blank_value(float height) { return std::isnan(height); }
template <typename Value> bool is_blank_value(const Value& value) { return value == Value{}; }

/// The same, into an empty sparse grid.
template <typename Sparse> Sparse cropped_sparse(const Sparse& values, const SampleMask& mask, Sparse own) {
    const Window from = mask.extent();
    for (const Window tile : values.tiles()) {
        const Window part = tile.clipped(from);
        const Window moved{part.column - from.column, part.row - from.row, part.columns, part.rows};
        for_each_tile_part(moved, own.extent(), [&](Window onto) {
            for (int row = onto.row; row < onto.end_row(); ++row) {
                const auto line = row_of(values, {onto.column + from.column, 0, onto.columns, 1}, row + from.row);
                const auto marks = mask.marks_in(row + from.row).subspan(static_cast<std::size_t>(onto.column));
                std::size_t i = 0;
                while (i < line.size() && (is_blank_value(line[i]) || marks[i] == 0)) {
                    ++i;
                }
                for (const auto out = i < line.size() ? row_in(own, onto, row) : decltype(row_in(own, onto, row))();
                     i < line.size(); ++i) {
                    out[i] = marks[i] != 0 ? line[i] : out[i];
                }
            }
        });
    }
    return own;
}

WaterMaps cropped_maps(const WaterMaps& maps, const SampleMask& mask, Window extent) {
    const auto crop = [&](const Mask& whole) { return cropped_sparse(whole, mask, Mask(extent, 0)); };
    return {.level = cropped_sparse(maps.level, mask, SparseHeights(extent)),
            .flow = cropped_sparse(maps.flow, mask, FlowMap(extent, {})),
            .water = crop(maps.water),
            .bed = crop(maps.bed),
            .bank = crop(maps.bank),
            .foam = crop(maps.foam),
            .corridor = crop(maps.corridor),
            .hole = crop(maps.hole)};
}

/// It covers what the part is made from, and nothing of the rest of the world.
std::uint64_t id_of_part(const Heightmap& uncarved, Solution around, const PartShape& shape) {
    around.ground_hash = hash_of(uncarved);
    std::uint64_t id = world_id(around);
    std::vector<Window> windows = shape.strips();
    windows.insert(windows.end(), {shape.window(), uncarved.window()});
    for (const Window window : windows) {
        for (const int number : {window.column, window.row, window.columns, window.rows}) {
            id = folded(id, static_cast<std::uint64_t>(number));
        }
    }
    return id == 0 ? 1 : id;
}

RimRecord rim_record_of(const PartShape& shape, std::vector<KindRun> kinds, bool sea) {
    const Window frame = with_rim(shape.window(), shape.map());
    RimRecord rim{.frame = frame, .held = shape.strips(), .kinds = std::move(kinds), .sea = sea};
    const auto count_on_part = [&](Window& window) {
        window.column -= shape.window().column;
        window.row -= shape.window().row;
    };
    count_on_part(rim.frame);
    std::ranges::for_each(rim.held, count_on_part);
    return rim;
}

SparseHeights rim_heights_of(const Heightmap& carved, Window frame, const PartShape& shape) {
    SparseHeights heights({0, 0, frame.columns, frame.rows});
    for (const Window strip : shape.strips()) {
        const Window round = strip.grown(rim_margin(shape.map()));
        const int wide = strip.column - round.column;
        for (const Window side : {Window{round.column, round.row, round.columns, wide},
                                  Window{round.column, strip.end_row(), round.columns, wide},
                                  Window{round.column, strip.row, wide, strip.rows},
                                  Window{strip.end_column(), strip.row, wide, strip.rows}}) {
            for_each_sample(side.clipped(frame), [&](int column, int row) {
                if (!shape.samples().has(column, row)) {
                    heights(column - frame.column, row - frame.row) = carved.at(column, row);
                }
            });
        }
    }
    return heights;
}

} // namespace

MadePart make_part(Heightmap ground, const Neighbourhood& around, const Part& part,
                   const std::optional<WaterSettings>& water, const Context& context) {
    const Grid map = ground.grid();
    const Window frame = with_rim(part.window, map);
    if (part.window.empty() || part.window.clipped(map.whole()) != part.window ||
        frame.clipped(ground.window()) != frame) {
        throw std::invalid_argument("a part must lie on the map, and its ground must include its rim");
    }
    const PartShape shape(part, map);
    const SampleMask framed(frame, shape.strips(), rim_margin(map));
    const Grid grid = grid_of_window(part.window, map);

    SeenSolution seen = seen_from(shape, around.solution);
    seen.solution.world = id_of_part(ground, around.solution, shape);
    RimRecord rim = rim_record_of(shape, std::move(seen.kinds), water && water->sea);
    const Grid framed_grid = grid_of_window(rim.frame, grid);
    const Heightmap::Samples room = room_for(framed_grid);
    Solution framed_solution = seen.solution;
    framed_solution.origin = framed_grid.origin();
    std::vector<Fingerprint> prints =
        fingerprints_of(cropped_heights(ground, framed, framed_grid, room), framed_solution);

    Heightmap own = cropped_heights(ground, shape.samples(), grid, room);
    seen.solution.ground_hash = hash_of(own);

    SparseHeights changes = carve(ground, around, context);
    SparseHeights own_changes = cropped_sparse(changes, shape.samples(), SparseHeights(grid.whole()));
    exchange(ground, changes);
    exchange(own, own_changes);
    MadePart made{.map = map,
                  .world = {std::move(own), std::move(own_changes), std::move(seen.solution)},
                  .rim = std::move(rim),
                  .rim_heights = rim_heights_of(ground, frame, shape),
                  .fingerprints = std::move(prints)};
    if (water) {
        Water all = build_water(ground, around.solution, *water, context);
        made.maps = cropped_maps(water_maps(ground, around.solution, all, part.window.grown(2), context),
                                 shape.samples(), grid.whole());
        if (part.trims_water) {
            all.surface = divided_at_sides(std::move(all.surface), shape, chunk_size_of(*water, map));
        }
        SharedWater shared = share_water(std::move(all), shape);
        made.water = std::move(shared.own);
        made.rim_water = std::move(shared.rim);
    }
    return made;
}

void stage_part(const OutputFolder& out, MadePart made, const Part& part, const FolderSettings& settings,
                const Context& context) {
    const World& world = made.world;
    const Grid& grid = world.ground.grid();
    const std::uint64_t id = world.solution.world;
    write_solution_json(out.staging() / files::rivers, world.solution,
                        PartRecord{part.window, {made.map.columns, made.map.rows}, made.map.origin(), part.map_world});
    write_footprints(out, world, settings, Goal::height);
    write_heights(out.staging() / files::height, world.ground, context, id);
    write_sparse_heights(out.staging() / files::before, world.before, grid, id);
    write_sparse_heights(out.staging() / files::rim_height, made.rim_heights, grid_of_window(made.rim.frame, grid), id);
    out.write(files::ground, ground_json({.columns = grid.columns,
                                          .rows = grid.rows,
                                          .height_range = settings.height_range,
                                          .fingerprints = std::move(made.fingerprints),
                                          .world = id,
                                          .rim = std::move(made.rim)}));
    if (made.water && made.maps) {
        // The chunks and their positions stay the whole's, so neighbours weld however far they are from its origin.
        const Vec2 origin = corner_of_window(part.window, made.map);
        write_water_glb(out.staging() / files::mesh, *made.water, made.map, settings.water, context, id, origin);
        write_water_glb(out.staging() / files::rim_mesh, {.surface = std::move(made.rim_water)}, made.map,
                        {.chunk_size = settings.water.chunk_size}, context, id, origin);
        write_water_records(out, *made.water, *made.maps, grid, settings.water, id, context);
    }
}

Report write_part(const OutputFolder* out, Heightmap ground, const Neighbourhood& around, const Part& part,
                  const FolderSettings& settings, const BakeOptions& options, const std::vector<std::string>& notices,
                  const Context& context) {
    const bool meshes = out != nullptr && options.goal == Goal::everything;
    MadePart made =
        make_part(std::move(ground), around, part, meshes ? std::optional(settings.water) : std::nullopt, context);
    if (out == nullptr) {
        return {.figures = measure(made.world), .notices = notices, .world = made.world.solution.world};
    }
    stage_part(*out, std::move(made), part, settings, context);
    const World written = open_world(out->staging(), context);
    const SparseHeights levels = meshes ? water_levels(written.ground, written.solution) : SparseHeights();
    return write_reports(*out, written, meshes ? &levels : nullptr, notices, context);
}

} // namespace headwater
