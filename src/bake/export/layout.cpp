#include "bake/export/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engines/sizes.hpp"
#include "headwater/sparse_grid.hpp"

namespace headwater {
namespace {

bool has_tiles(Engine engine) { return engine == Engine::unity || engine == Engine::godot; }

bool has_square_cells(const Grid& grid) {
    // Across the whole map, the difference then comes to under a hundredth of a cell.
    return std::abs(grid.cell_x - grid.cell_y) * std::max(grid.columns, grid.rows) < grid.cell() / 100;
}

bool can_hold(Engine engine, const Grid& grid) {
    const int side = std::max(grid.columns, grid.rows);
    switch (engine) {
    case Engine::unreal:
        return landscape_holding(grid.columns, grid.rows).has_value();
    case Engine::godot:
        return has_square_cells(grid) && side <= largest_godot_image;
    case Engine::beamng:
        return has_square_cells(grid) && side <= legal_sizes(engine).back();
    default:
        return true;
    }
}

Window tiles_over(const Grid& grid, int size) {
    return {0, 0, (grid.columns - 2) / (size - 1) + 1, (grid.rows - 2) / (size - 1) + 1};
}

/// One terrain if there can be, and otherwise the largest tiles that waste little.
int usual_size(const Grid& grid, Engine engine) {
    const int side = std::max(grid.columns, grid.rows);
    if (!has_tiles(engine) || side <= largest_engine_tile) {
        const std::vector<int> legal = legal_sizes(engine);
        return *std::ranges::lower_bound(legal, side);
    }
    constexpr int smallest_usual_tile = 1025;
    int size = largest_engine_tile;
    while (size > smallest_usual_tile &&
           2 * tiles_over(grid, size).size() * Window{0, 0, size, size}.size() > 3 * grid.whole().size()) {
        size = size / 2 + 1;
    }
    return size;
}

TerrainLayout square_layout(const Grid& grid, const ExportOptions& options) {
    const bool size_is_a_tile = options.size && (*options.size <= largest_engine_tile || !has_tiles(options.engine));
    const int size = size_is_a_tile ? *options.size : usual_size(grid, options.engine);
    const Window counts = tiles_over(grid, size);
    TerrainLayout layout{{0, 0, counts.columns * (size - 1) + 1, counts.rows * (size - 1) + 1}, {}};
    if (options.engine == Engine::unity || options.engine == Engine::beamng) {
        layout.whole.row = grid.rows - layout.whole.rows;
    }
    for_each_sample(counts, [&](int x, int y) {
        layout.tiles.push_back({x * (size - 1), layout.whole.row + y * (size - 1), size, size});
    });
    return layout;
}

} // namespace

void check_export_options(const ExportOptions& options) {
    const Engine engine = options.engine;
    if (engine == Engine::gis && (options.size || options.carve || options.origin || options.height_range)) {
        throw InputError("a GIS takes the map as it is. Leave out --size, --carve, --origin and --height-range.");
    }
    if (options.level && engine != Engine::beamng) {
        throw InputError("--level names a level of BeamNG. Leave it out.");
    }
    const auto is_plain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
    };
    if (options.level && (options.level->empty() || !std::ranges::all_of(*options.level, is_plain))) {
        throw InputError("--level: give the name of the level's folder, in letters, digits, _ and -.");
    }
    if (options.height_range && !((*options.height_range)[0] < (*options.height_range)[1])) {
        throw InputError("--height-range: LOW must be below HIGH.");
    }
    if (options.size && !std::ranges::binary_search(legal_sizes(engine), *options.size)) {
        throw InputError(fmt::format("--size {}: {} does not take it. Give a size such as {}.", *options.size,
                                     name_of(engine), legal_sizes_near(engine, *options.size)));
    }
    if (has_tiles(engine) && options.size && *options.size > largest_engine_tile && !options.carve) {
        throw InputError(
            fmt::format("--size {}: a tile has at most {} samples a side. Give less, or add --carve to make "
                        "the whole map this size.",
                        *options.size, largest_engine_tile));
    }
}

std::optional<Target> grid_to_carve(const Grid& grid, const ExportOptions& options) {
    const int side = std::max(grid.columns, grid.rows);
    if (!can_hold(options.engine, grid)) {
        return Target{options.engine, options.carve || !has_tiles(options.engine) ? options.size : std::nullopt};
    }
    if (const Target target{options.engine, options.size}; options.carve && target.size_for(side) != side) {
        return target;
    }
    if (options.size && *options.size < side && !has_tiles(options.engine)) {
        throw InputError(
            fmt::format("--size {}: the map has {} x {} samples. Add --carve to carve it again at that size, "
                        "or leave --size out.",
                        *options.size, grid.columns, grid.rows));
    }
    return std::nullopt;
}

TerrainLayout terrain_layout(const Grid& grid, const ExportOptions& options, const Context& context) {
    TerrainLayout layout;
    if (options.engine == Engine::unreal) {
        const int side = options.carve ? 0 : options.size.value_or(0);
        const Landscape landscape = landscape_for(std::max(side, grid.columns), std::max(side, grid.rows));
        layout.whole = {0, 0, landscape.columns(), landscape.rows()};
        layout.tiles = {layout.whole};
    } else {
        layout = square_layout(grid, options);
    }
    constexpr std::size_t most_tiles = 4096;
    if (layout.tiles.size() > most_tiles) {
        throw InputError(fmt::format("--size: the map would make {} tiles, and the limit is {}. Give a larger size.",
                                     layout.tiles.size(), most_tiles));
    }
    if (layout.whole != grid.whole() && options.engine != Engine::godot) {
        const int side = std::max(grid.columns, grid.rows);
        const bool fills_longer_side = Target{options.engine}.size_for(side) == side;
        context.notice(fmt::format(
            "The map's {} x {} samples are padded to {} x {} for {}, and the padding is a hole. "
            "Its own heights are unchanged.{}",
            grid.columns, grid.rows, layout.whole.columns, layout.whole.rows, name_of(options.engine),
            fills_longer_side ? "" : " With --carve, or a target in the recipe, it is resampled to fit instead."));
    }
    return layout;
}

} // namespace headwater
