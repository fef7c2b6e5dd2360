#pragma once

#include <cstdint>
#include <span>

#include "bake/world_files.hpp"

// Hashes that tell whether saved work was made from the inputs at hand. Each covers the program's version.
namespace headwater {

[[nodiscard]] std::uint64_t digest_of(const Solution& solution);

/// All that a solve reads.
[[nodiscard]] std::uint64_t digest_of_solve(const Heightmap& ground, std::span<const Sketch> sketches,
                                            const SolveSettings& settings);

/// All that a tile is made from.
[[nodiscard]] std::uint64_t digest_of_tile(Window tile, const Heightmap& ground, const Solution& solution,
                                           const FolderSettings& settings, Goal goal);

/// A recipe's settings and the goal, without any path, since machines may mount a folder in different places.
[[nodiscard]] std::uint64_t digest_of_request(const Recipe& recipe, Goal goal);

} // namespace headwater
