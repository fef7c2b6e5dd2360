#pragma once

#include <filesystem>
#include <string>

#include "draft.hpp"

namespace headwater::soak {

struct Verdict {
    std::string kind; ///< "passed", "refused", "crash", "hang", "moved", or the name of the first check that failed.
    std::string words;

    [[nodiscard]] bool failed() const { return kind != "passed" && kind != "refused"; }
};

/// Writes ground.tif and recipe.toml.
void save_world(const std::filesystem::path& folder, const Heightmap& ground, const Draft& draft);

/// Saves a world, then solves, carves, meshes and verifies it in a process of its own. With `moves`, it must also give
/// the same rivers at another place.
[[nodiscard]] Verdict try_world(const std::filesystem::path& folder, const Heightmap& ground, const Draft& draft,
                                bool moves);

} // namespace headwater::soak
