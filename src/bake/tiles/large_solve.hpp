#pragma once

#include "bake/inputs.hpp"
#include "bake/tiles/records.hpp"
#include "headwater/bake.hpp"

namespace headwater {

/// Refuses, before any long work, a budget or a recipe that the bake could not keep to.
void require_feasible(const Recipe& recipe, const Inputs& inputs, const BakeOptions& options);

struct LargeSolution {
    Solution solution;  ///< With its id, and the disks' places.
    TileList list;      ///< What it was solved from. It names no tile yet.
    std::string places; ///< The text of `places.geojson`; empty with no disks.
};

/// Reads `options.rivers`, or takes what the output folder holds if that was solved from the same inputs, or solves.
/// `context` gets the same notices either way, and `aside` those that no report should hold.
[[nodiscard]] LargeSolution solve_or_resume(const Recipe& recipe, const Inputs& inputs, const Heightmap& ground,
                                            const BakeOptions& options, const Context& context, const Context& aside);

} // namespace headwater
