#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "headwater/recipe.hpp"
#include "headwater/solution.hpp"

namespace headwater {

/// What a recipe refers to, opened.
struct Inputs {
    std::unique_ptr<Ground> ground;
    std::vector<Sketch> sketches; ///< In map points.
    SolveSettings settings;       ///< In map points, with the rainfall map loaded.
    std::vector<std::filesystem::path> files;
};

[[nodiscard]] Inputs open_inputs(const Recipe& recipe, const Context& context);

/// Reads a saved, perhaps hand-edited solution, and refuses it unless it can be carved into this ground.
[[nodiscard]] Solution saved_solution(const std::filesystem::path& file, const Heightmap& ground,
                                      const Context& context);

} // namespace headwater
