#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "headwater/heightmap.hpp"

namespace headwater::soak {

struct Verdict {
    std::string kind; ///< "passed", "refused", "crash", "hang", "moved", or the name of the first check that failed.
    std::string words;

    [[nodiscard]] bool failed() const { return kind != "passed" && kind != "refused"; }
};

/// The text of a recipe, for ground that has this origin.
using RecipeText = std::function<std::string(Vec2)>;

/// Saves a world, then solves, carves, meshes and verifies it in a process of its own. With `moves`, it must also give
/// the same rivers at another place.
[[nodiscard]] Verdict try_world(const std::filesystem::path& folder, const Heightmap& ground, const RecipeText& text,
                                bool moves);

} // namespace headwater::soak
