#pragma once

#include "bake/export/delivery.hpp"

namespace headwater {

/// water.tscn: the `meshes` of water.glb with their shaders, a path for each curve, and the spray.
[[nodiscard]] std::string godot_scene(const Delivery& delivery, std::span<const MeshNode* const> meshes);

} // namespace headwater
