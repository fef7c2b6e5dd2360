#pragma once

#include <span>
#include <vector>

#include "headwater/verify.hpp"
#include "headwater/water.hpp"

namespace headwater {

/// Measures a world's water. `chunks` are the pieces of its surface; only their positions and triangles are read,
/// and only the place and radius of each patch. With `edited`, the checks use that instead of the world's own ground.
[[nodiscard]] std::vector<Check> verify_water(const World& world, std::span<const Mesh> chunks,
                                              std::span<const Patch> patches, const EditedGround* edited = nullptr,
                                              const Context& context = {});

} // namespace headwater
