#pragma once

#include <functional>
#include <span>

#include "bake/tiles/budget.hpp"
#include "core/tile_layout.hpp"
#include "headwater/report.hpp"
#include "headwater/world.hpp"

namespace headwater {

/// A finished bake that is too large to hold.
struct LargeWorld {
    World world; ///< Its ground is mapped from a file, and its `before` is empty.
    /// What `before` would hold in some windows, and perhaps a little round them.
    std::function<SparseHeights(std::span<const Window>)> before_in;
    TileLayout layout;

    /// The ground with its old heights in some windows, and other water. It must not outlive this.
    [[nodiscard]] World with(std::span<const Window> windows, Solution solution = {});
};

/// Another may have saved the heights in any form.
enum class Writer : std::uint8_t { this_job, anyone };

/// Reads a baked folder. Its heights go to a nameless working file there, unless they can be mapped where they lie.
[[nodiscard]] LargeWorld open_large_world(const std::filesystem::path& folder, int tile_size, double budget,
                                          Writer writer, const Context& context);

/// Windows that hold all within `reach(station)` metres of a river's stations.
[[nodiscard]] std::vector<Window> windows_along(const River& river, const Grid& grid,
                                                const std::function<double(const Station&)>& reach);

/// As `measure`.
[[nodiscard]] Figures measure_in_parts(LargeWorld& large, Pace pace, const Context& context);

} // namespace headwater
