#include "bake/tiles/large_world.hpp"

#include <fmt/core.h>

#include "bake/folder.hpp"
#include "bake/tiles/heights_file.hpp"
#include "core/north_first.hpp"
#include "io/geotiff.hpp"
#include "io/terrain_file.hpp"
#include "verify/figures.hpp"

namespace headwater {
namespace {

/// A river's figures need the old ground along it, so they are taken for a few rivers at a time.
std::vector<RiverFigures> river_figures_of(LargeWorld& large, Pace pace, const Context& context) {
    constexpr std::size_t stations_a_batch = 10'000;
    const Solution& whole = large.world.solution;
    const Grid& grid = large.world.ground.grid();
    const auto to_the_banks = [&](const Station& station) { return station.width + 2 * grid.cell(); };
    const std::vector<std::size_t> order =
        north_first(whole.rivers.size(), [&](std::size_t i) { return middle_of(whole.rivers[i].stations).at.y; });
    std::vector<std::size_t> starts{0};
    for (std::size_t i = 0, stations = 0; i < whole.rivers.size(); ++i) {
        stations += whole.rivers[order[i]].stations.size();
        if (stations >= stations_a_batch || i + 1 == whole.rivers.size()) {
            starts.push_back(i + 1);
            stations = 0;
        }
    }
    std::vector<RiverFigures> figures(whole.rivers.size());
    run_paced(starts.size() - 1, pace, context, "Measuring the rivers", [&](std::size_t k, const Context& /*quiet*/) {
        Solution batch{.origin = whole.origin};
        std::vector<Window> windows;
        for (std::size_t i = starts[k]; i < starts[k + 1]; ++i) {
            std::ranges::copy(windows_along(batch.rivers.emplace_back(whole.rivers[order[i]]), grid, to_the_banks),
                              std::back_inserter(windows));
        }
        for (std::size_t i = starts[k]; RiverFigures & one : measure_rivers(large.with(windows, std::move(batch)))) {
            figures[order[i++]] = std::move(one);
        }
    });
    return figures;
}

} // namespace

World LargeWorld::with(std::span<const Window> windows, Solution solution) {
    return {borrowed(world.ground), before_in(windows), std::move(solution)};
}

LargeWorld open_large_world(const std::filesystem::path& folder, int tile_size, double budget, Writer writer,
                            const Context& context) {
    OpenFolder opened = open_folder(folder, context);
    const Grid grid = opened.heights->grid();
    const auto offset = writer == Writer::this_job ? offset_of_heights(folder / files::height) : std::nullopt;
    return {.world = {offset ? mapped_heights(folder / files::height, *offset, grid, budget)
                             : spilled(*opened.heights, folder, budget, "Reading the heights", context),
                      SparseHeights(), std::move(opened.solution)},
            .before_in = [file = folder / files::before,
                          grid](std::span<const Window> windows) { return read_sparse_heights(file, grid, windows); },
            .layout = TileLayout(grid, tile_size)};
}

std::vector<Window> windows_along(const River& river, const Grid& grid,
                                  const std::function<double(const Station&)>& reach) {
    std::vector<Window> windows;
    windows.reserve(river.stations.size());
    for (const Station& station : river.stations) {
        windows.push_back(grid.samples_in(Box::around(station.at - grid.origin(), reach(station))));
    }
    return windows;
}

Figures measure_in_parts(LargeWorld& large, Pace pace, const Context& context) {
    Figures figures = measure_but_rivers(large.world);
    figures.rivers = river_figures_of(large, pace, context);
    const std::vector<Window>& tiles = large.layout.windows();
    std::vector<Figures> parts(tiles.size());
    run_paced(tiles.size(), pace, context, "Measuring the earthworks", [&](std::size_t i, const Context& /*quiet*/) {
        parts[i] = measure_but_rivers(large.with({&tiles[i], 1}));
    });
    for (const Figures& part : parts) {
        figures.cut += part.cut;
        figures.fill += part.fill;
        figures.footprint += part.footprint;
    }
    return figures;
}

} // namespace headwater
