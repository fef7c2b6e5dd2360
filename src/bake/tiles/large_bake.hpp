#pragma once

#include "bake/inputs.hpp"
#include "bake/window_bake.hpp"
#include "headwater/bake.hpp"

// What `bake` and `verify_folder` do for a map in tiles.
namespace headwater {

[[nodiscard]] bool goes_in_tiles(const Recipe& recipe, const Grid& grid);

/// The whole map, to any goal. `context` adds its notices to `notices`, which go in the report; `aside` does not.
[[nodiscard]] Report bake_large(const Recipe& recipe, const Inputs& inputs, const BakeOptions& options,
                                const std::vector<std::string>& notices, const Context& context, const Context& aside);

/// Solves the whole map within the budget, for one window.
[[nodiscard]] WindowSource large_window_source(const Recipe& recipe, const Inputs& inputs, Window window,
                                               const BakeOptions& options, const Context& context);

/// These throw `InputError` for what is too large to hold: a window, or a folder that was baked in tiles.
void refuse_large_window(Window window);
void refuse_large_world(const std::filesystem::path& folder);

} // namespace headwater
