#include "headwater/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/parallel.hpp"
#include "ground/size_limit.hpp"
#include "planet/cube.hpp"
#include "planet/surface/patch_rivers.hpp"
#include "planet/surface/surface.hpp"

namespace headwater {
namespace {

/// A face's coordinates run to 1. Its grid shears ever more past that, and folds at 1.22.
constexpr double farthest_on_a_face = 1.15;

/// Calls `keep(column, row, uncarved, height)` for every sample, with one thread in each tile of a sparse grid.
template <typename Keep>
void sample_patch(const Planet& planet, const PatchFrame& frame, const Context& context, const Keep& keep) {
    constexpr int tile_size = SparseHeights::tile_size;
    // The sampler is quickest when neighbours come together.
    constexpr int block_size = 8;
    const Window whole = frame.grid.whole();
    const auto strips = static_cast<std::size_t>((whole.rows + tile_size - 1) / tile_size);
    parallel_for(strips, context, "Shaping the patch", [&](std::size_t strip) {
        SurfaceSampler sampler(planet.surface());
        std::vector<Vec3> directions;
        std::vector<float> heights;
        std::vector<float> uncarved;
        for (int west = 0; west < whole.columns; west += block_size) {
            const Window blocks =
                Window{west, static_cast<int>(strip) * tile_size, block_size, tile_size}.clipped(whole);
            directions.clear();
            for_each_sample(blocks, [&](int column, int row) { directions.push_back(frame.direction(column, row)); });
            heights.resize(directions.size());
            uncarved.resize(directions.size());
            sampler.sample(directions, heights, uncarved);
            for_each_sample(blocks, [&](int column, int row) {
                keep(column, row, uncarved[blocks.slot(column, row)], heights[blocks.slot(column, row)]);
            });
        }
    });
}

std::vector<NamedPlace> places_in_patch(const Continents& continents, const PatchFrame& frame) {
    std::vector<NamedPlace> places;
    for (const PlanetPlace& place : continents.places) {
        // A point on the far side of the planet has the coordinates of one on this side.
        const Vec2 at = frame.map_point(place.at);
        if (frame.grid.local_bounds().contains(at - frame.grid.origin()) &&
            length(frame.direction(at) - place.at) < 1e-6) {
            places.push_back({place.name, at, place.disk});
        }
    }
    return places;
}

} // namespace

Vec3 PatchFrame::direction(int column, int row) const {
    // Whole numbers keep the bits the same in every patch, and on both faces at an edge.
    const auto coordinate = [this](std::int64_t index) {
        return static_cast<double>(2 * index - cells) / static_cast<double>(cells);
    };
    return direction_of(FacePoint{face, {coordinate(first_column + column), coordinate(cells - first_row - row)}});
}

Vec3 PatchFrame::direction(Vec2 point) const { return direction_of(FacePoint{face, point / half_face}); }

Vec2 PatchFrame::map_point(Vec3 direction) const { return point_on_face(direction, face) * half_face; }

std::array<Vec3, 2> PatchFrame::axes(Vec2 point) const {
    const double step = 1e-6 * half_face;
    const double radius = 4 * half_face / std::numbers::pi;
    const auto axis = [&](Vec2 way) {
        return (direction(point + way) - direction(point - way)) * (radius / (2 * step));
    };
    return {axis({step, 0}), axis({0, step})};
}

PatchFrame frame_of(const PlanetSettings& planet, const PatchSettings& patch) {
    const FacePoint middle = face_point_of(direction_of(patch.at));
    PatchFrame frame{.face = middle.face, .half_face = std::numbers::pi * planet.radius / 4};
    const double strip_cell = 2 * frame.half_face / planet.face_size;
    frame.cells = 2 * std::max(1LL, std::llround(strip_cell / patch.cell_size / 2)) * planet.face_size;
    const auto cells = static_cast<double>(frame.cells);
    const double cell = 2 * frame.half_face / cells;
    const Vec2 steps{std::max(1.0, std::round(patch.size.x / cell)), std::max(1.0, std::round(patch.size.y / cell))};
    const double out = std::max(std::abs(middle.at.x) + steps.x / cells, std::abs(middle.at.y) + steps.y / cells);
    if (!(out <= farthest_on_a_face)) {
        const double room = farthest_on_a_face - std::max(std::abs(middle.at.x), std::abs(middle.at.y));
        throw InputError(fmt::format("the patch would reach {:.0f} m past the edge of its cube face, whose grid goes "
                                     "on for {:.0f} m. Set size = "
                                     "{:.0f} or less under [patch], or bake a patch on each face",
                                     (out - 1) * frame.half_face, (farthest_on_a_face - 1) * frame.half_face,
                                     std::floor(2 * room * frame.half_face - cell)));
    }
    check_map_size(steps.x + 1, steps.y + 1, "the patch", "Give it a smaller size or a larger cell_size");
    frame.first_column = std::llround(((1 + middle.at.x) * cells - steps.x) / 2);
    frame.first_row = std::llround(((1 - middle.at.y) * cells - steps.y) / 2);
    frame.grid = {.columns = static_cast<int>(steps.x) + 1,
                  .rows = static_cast<int>(steps.y) + 1,
                  .west = (static_cast<double>(frame.first_column) - 0.5 - cells / 2) * cell,
                  .north = (cells / 2 - static_cast<double>(frame.first_row) + 0.5) * cell,
                  .cell_x = cell,
                  .cell_y = cell};
    return frame;
}

Heightmap patch_ground(const Planet& planet, const PatchSettings& patch, const Context& context) {
    const PatchFrame frame = frame_of(planet.continents().settings, patch);
    Heightmap ground(frame.grid);
    sample_patch(planet, frame, context,
                 [&](int column, int row, float uncarved, float /*height*/) { ground(column, row) = uncarved; });
    return ground;
}

World patch_world(const Planet& planet, const PatchSettings& patch, const Context& context) {
    const PatchFrame frame = frame_of(planet.continents().settings, patch);
    Solution solution{.seed = planet.continents().seed,
                      .origin = frame.grid.origin(),
                      .tunnel_cover = std::nullopt,
                      .rivers = rivers_in_patch(planet.surface(), frame)};
    solution.places.named = places_in_patch(planet.continents(), frame);
    Heightmap ground(frame.grid);
    SparseHeights changes(frame.grid.whole());
    sample_patch(planet, frame, context, [&](int column, int row, float uncarved, float height) {
        ground(column, row) = uncarved;
        if (height != uncarved) {
            changes(column, row) = height;
        }
    });
    solution.ground_hash = hash_of(ground);
    // Far inland a deep river's bed may lie under 0, and that is no sea.
    const auto is_tidal = [](const River& river) { return river.stations.back().surface < tidal_level; };
    if (std::ranges::min(ground.samples()) < 0 || std::ranges::any_of(solution.rivers, is_tidal)) {
        solution.sea_level = 0;
    }
    exchange(ground, changes);
    return {std::move(ground), std::move(changes), std::move(solution)};
}

} // namespace headwater
