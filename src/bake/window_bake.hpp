#pragma once

#include "bake/inputs.hpp"
#include "bake/part.hpp"

// The steps of `bake --window`. Each throws `InputError`.
namespace headwater {

/// Refuses a window that is empty, or not wholly on the map.
void require_on_map(Window window, const Grid& grid, const std::filesystem::path& recipe);

/// What `write_part` takes.
struct WindowSource {
    Neighbourhood around;
    Heightmap ground;
    std::uint64_t map_world = 0;
};

/// From a whole uncarved map and its solution.
[[nodiscard]] WindowSource window_source(const Heightmap& ground, const Solution& solution, Window window);

/// From a saved solution. It reads only the squares of ground that the window needs, and refuses the solution if that
/// was solved on others.
[[nodiscard]] WindowSource saved_window_source(const Ground& ground, const std::filesystem::path& file, Window window,
                                               const Context& context);

} // namespace headwater
