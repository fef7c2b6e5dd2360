#include "bake/tiles/large_pictures.hpp"

#include <cmath>

#include "bake/folder.hpp"
#include "core/parallel.hpp"
#include "core/tiles.hpp"
#include "headwater/neighbourhood.hpp"
#include "headwater/show.hpp"
#include "io/places/found_places.hpp"
#include "io/show/frame.hpp"
#include "io/show/page.hpp"
#include "io/show/picture.hpp"

namespace headwater {
namespace {

World seen_from_afar(const World& world) {
    const Grid& grid = world.ground.grid();
    const int samples = std::min(View().pixels, std::max(grid.columns, grid.rows));
    const Grid coarse = show::frame_over(show::extent_of(grid, grid.whole()), samples);
    World far{show::resampled(world.ground, coarse), SparseHeights(coarse.whole()), world.solution};
    far.solution.origin = coarse.origin();
    return far;
}

/// Each coarse sample takes the greatest change among those that it stands for, so that no earthwork vanishes.
void note_changes(World& far, const World& part) {
    const Grid& coarse = far.ground.grid();
    const Grid& grid = part.ground.grid();
    const auto nearest_coarse = [&](int column, int row) {
        const Vec2 index = show::index_of(coarse, show::point_of(grid, column, row));
        return std::array{std::clamp(static_cast<int>(std::lround(index.x)), 0, coarse.columns - 1),
                          std::clamp(static_cast<int>(std::lround(index.y)), 0, coarse.rows - 1)};
    };
    for (const Window block : part.before.tiles()) {
        std::array<int, tile_side> columns{};
        for (int i = 0; i < block.columns; ++i) {
            columns.at(i) = nearest_coarse(block.column + i, block.row)[0];
        }
        for (int row = block.row; row < block.end_row(); ++row) {
            const int r = nearest_coarse(block.column, row)[1];
            const std::span old = row_of(part.before, block, row);
            const std::span now = row_of(part.ground, block, row);
            for (std::size_t i = 0; i < old.size(); ++i) {
                const int c = columns.at(i);
                const float change = now[i] - old[i];
                if (!std::isnan(change) && !(std::abs(far.ground.at(c, r) - far.before.at(c, r)) >= std::abs(change))) {
                    far.before(c, r) = far.ground.at(c, r) - change;
                }
            }
        }
    }
}

/// How far from its station a cross-section may look.
double section_reach(const Station& station, const Grid& grid) {
    return 1.2 * std::max(station.corridor, station.width) + 4 * grid.cell();
}

} // namespace

void write_large_pictures(const OutputFolder& out, LargeWorld large, const Report& report, const Context& context) {
    World& world = large.world;
    const Grid& grid = world.ground.grid();
    World far = seen_from_afar(world);
    const std::vector<Centreline> rivers = centrelines_of(world.solution);
    std::vector<show::Earthworks> earthworks = show::earthworks_of(world, rivers);
    const std::vector<Window>& tiles = large.layout.windows();
    World part = large.with(std::span(tiles).first(1));
    for (std::size_t i = 1; i <= tiles.size(); ++i) {
        context.progress("Drawing the earthworks", static_cast<double>(i - 1) / static_cast<double>(tiles.size()));
        SparseHeights next;
        side_by_side({[&] { show::add_earthworks(earthworks, part, rivers); }, [&] { note_changes(far, part); },
                      [&] { next = large.before_in(std::span(tiles).subspan(i, i < tiles.size() ? 1 : 0)); }});
        part.before = std::move(next);
    }
    const SparseHeights levels = water_levels(far.ground, far.solution);
    out.write(files::preview, show::whole_preview(far, levels, context));

    std::vector<Window> studied;
    for (const std::size_t i : show::studied_rivers(report, rivers)) {
        const auto reach = [&](const Station& station) { return section_reach(station, grid); };
        std::ranges::copy(windows_along(world.solution.rivers[i], grid, reach), std::back_inserter(studied));
    }
    world.before = large.before_in(studied);
    const auto levels_across = [&](const Station& station) {
        const Window window = grid.samples_in(Box::around(station.at - grid.origin(), section_reach(station, grid)));
        const Neighbourhood around = neighbourhood_of(world.solution, grid, window);
        return water_levels(world.ground.copy(around.ground), around.solution);
    };
    const std::vector<FoundPlace> places = read_found_places(out.staging() / files::places);
    const show::PageSources sources{&world, rivers, earthworks, &far, &levels, levels_across, places};
    out.write(files::page, show::whole_page(report, show::page_body(sources, report, context)));
}

} // namespace headwater
