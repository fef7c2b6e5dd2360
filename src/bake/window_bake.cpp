#include "bake/window_bake.hpp"

#include <fmt/core.h>

#include "bake/folder.hpp"
#include "headwater/ground_squares.hpp"
#include "headwater/identity.hpp"

namespace headwater {
namespace {

[[noreturn]] void refuse_other_ground(const std::filesystem::path& file, const Solution& solution,
                                      std::string_view difference) {
    throw InputError(fmt::format("{}: it belongs to world {}, and was solved on other ground than this recipe's: {}. "
                                 "Use the recipe that made it, or solve again",
                                 file.string(), id_text(solution.world != 0 ? solution.world : world_id(solution)),
                                 difference));
}

/// Reads the whole squares that a window touches, since only those have a hash.
Heightmap read_checked_squares(const Ground& ground, Window window, const Solution& solution,
                               const std::filesystem::path& file, const Context& context) {
    const Grid& grid = ground.grid();
    const Window all = squares_touching(grid.whole());
    if (solution.ground_squares.size() != all.size() ||
        (solution.ground_hash != 0 && hash_of_squares(solution.ground_squares, grid) != solution.ground_hash)) {
        refuse_other_ground(file, solution, "the map's size or its cell size differs");
    }
    const auto samples_of = [&](Window squares) {
        constexpr int size = ground_square_size;
        return Window{squares.column * size, squares.row * size, squares.columns * size, squares.rows * size}.clipped(
            grid.whole());
    };
    const Window touched = squares_touching(window);
    const Heightmap heights = ground.read(samples_of(touched), context);
    const std::vector<std::uint64_t> found = ground_squares_of(heights);
    for_each_sample(touched, [&](int across, int down) {
        if (found[touched.slot(across, down)] != solution.ground_squares[all.slot(across, down)]) {
            const Window square = samples_of({across, down, 1, 1});
            refuse_other_ground(file, solution,
                                fmt::format("the heights differ within columns {} to {} and rows {} to {}",
                                            square.column, square.end_column() - 1, square.row, square.end_row() - 1));
        }
    });
    return heights.copy(window);
}

} // namespace

void require_on_map(Window window, const Grid& grid, const std::filesystem::path& recipe) {
    const std::string typed =
        fmt::format("--window {},{},{},{}", window.column, window.row, window.columns, window.rows);
    if (window.empty()) {
        throw InputError(typed + ": it has no sample. Give COLUMN,ROW,WIDTH,HEIGHT with a width and a height of 1 or "
                                 "more");
    }
    if (window.column < 0 || window.row < 0 || window.columns > grid.columns - window.column ||
        window.rows > grid.rows - window.row) {
        throw InputError(fmt::format("{}: it is not wholly on the map of {}, which has {} columns and {} rows, counted "
                                     "from 0 at the top left. Move it, or make it smaller",
                                     typed, recipe.string(), grid.columns, grid.rows));
    }
}

WindowSource window_source(const Heightmap& ground, const Solution& solution, Window window) {
    Neighbourhood around = neighbourhood_of(solution, ground.grid(), with_rim(window, ground.grid()));
    Heightmap needed = ground.copy(around.ground);
    return {std::move(around), std::move(needed), world_id(solution)};
}

WindowSource saved_window_source(const Ground& ground, const std::filesystem::path& file, Window window,
                                 const Context& context) {
    const Grid& grid = ground.grid();
    const Solution solution = read_whole_solution(file);
    if (solution.origin != grid.origin()) {
        refuse_other_ground(file, solution, "the map lies elsewhere");
    }
    require_carvable(file, solution, Heightmap(grid, {}));
    Neighbourhood around = neighbourhood_of(solution, grid, with_rim(window, grid));
    const bool can_check = !solution.ground_squares.empty();
    if (!can_check) {
        context.notice(fmt::format("{} has no ground_squares, so it is taken to be for this ground.", file.string()));
    }
    Heightmap needed = can_check ? read_checked_squares(ground, around.ground, solution, file, context)
                                 : ground.read(around.ground, context);
    return {std::move(around), std::move(needed), world_id(solution)};
}

} // namespace headwater
