#pragma once

#include <span>
#include <string>

#include "io/water/glb_nodes.hpp"

namespace headwater {

/// "headwater_masonry"
[[nodiscard]] std::string collada_name_of(Material material);

/// COLLADA 1.4 in metres with z up, whose origin is this local point.
[[nodiscard]] std::string collada(std::span<const MeshNode* const> nodes, Vec2 origin);

} // namespace headwater
