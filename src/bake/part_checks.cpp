#include "bake/part_checks.hpp"

#include <fmt/core.h>

#include "bake/folder.hpp"
#include "bake/part_shape.hpp"
#include "io/geotiff.hpp"
#include "io/water/glb_file.hpp"
#include "verify/scope.hpp"

namespace headwater {
namespace {

std::filesystem::path rim_file_in(const std::filesystem::path& folder, const char* name) {
    if (!std::filesystem::exists(folder / name)) {
        throw InputError(fmt::format("{}: it holds a part of a world, but has no {} to check its sides with. Put that "
                                     "back, or bake again",
                                     folder.string(), name));
    }
    return folder / name;
}

Heightmap heights_in_rim(const Heightmap& own, const SparseHeights& round_it, const RimRecord& rim, const Grid& grid) {
    const SampleMask held(own.window(), rim.held);
    Heightmap heights(grid);
    for_each_sample(rim.frame, [&](int column, int row) {
        const int c = column - rim.frame.column;
        const int r = row - rim.frame.row;
        heights(c, r) = held.has(column, row) ? own.at(column, row) : round_it.at(c, r);
    });
    return heights;
}

SparseHeights changes_in_rim(const SparseHeights& own, Window frame) {
    SparseHeights changes({0, 0, frame.columns, frame.rows});
    for (const Window tile : own.tiles()) {
        for_each_sample(tile, [&](int column, int row) {
            if (!std::isnan(own.at(column, row))) {
                changes(column - frame.column, row - frame.row) = own.at(column, row);
            }
        });
    }
    return changes;
}

/// With the kinds that its stations have in the whole.
Solution solution_in_rim(Solution solution, const RimRecord& rim, const Grid& grid) {
    solution.origin = grid.origin();
    for (const KindRun& run : rim.kinds) {
        const auto river = std::ranges::find(solution.rivers, run.river, &River::name);
        for (std::size_t i = run.first; river != solution.rivers.end() && i <= run.last && i < river->stations.size();
             ++i) {
            Kind& kind = river->stations[i].kind;
            kind = kind == Kind::overrun ? run.kind : kind;
        }
    }
    return solution;
}

Scope scope_in_rim(const RimRecord& rim, const Grid& grid) {
    std::vector<Window> held = rim.held;
    for (Window& strip : held) {
        strip.column -= rim.frame.column;
        strip.row -= rim.frame.row;
    }
    return {SampleMask(grid.whole(), held, scope_margin(grid)), rim.sea};
}

} // namespace

std::vector<Check> check_part(const World& part, const std::filesystem::path& folder, const RimRecord& rim,
                              const std::vector<Fingerprint>& uncarved, const EditedGround* edited,
                              std::optional<WrittenWater> water, const Context& context) {
    const Grid grid = grid_of_window(rim.frame, part.ground.grid());
    const SparseHeights round_it = read_sparse_heights(rim_file_in(folder, files::rim_height), grid);
    const World world{heights_in_rim(part.ground, round_it, rim, grid), changes_in_rim(part.before, rim.frame),
                      solution_in_rim(part.solution, rim, grid)};
    std::optional<EditedGround> other;
    if (edited != nullptr) {
        other.emplace(EditedGround{heights_in_rim(edited->heights, round_it, rim, grid), edited->step});
    }
    const EditedGround* ground = other ? &*other : nullptr;
    const Scope scope = scope_in_rim(rim, grid);
    std::vector<Check> checks = verify_within(&scope, world, uncarved, ground, context);
    if (water) {
        std::vector<Mesh>& chunks = water->chunks;
        GlbContents neighbours = read_water_glb(rim_file_in(folder, files::rim_mesh));
        std::ranges::move(neighbours.chunks, std::back_inserter(chunks));
        const Vec3 corner = lifted(corner_of_window(rim.frame, part.ground.grid()), 0);
        for (Mesh& chunk : chunks) {
            std::ranges::for_each(chunk.vertices, [&](Vertex& vertex) { vertex.at = vertex.at - corner; });
        }
        std::ranges::move(verify_water_within(&scope, world, chunks, water->patches, ground, context),
                          std::back_inserter(checks));
    }
    return checks;
}

} // namespace headwater
