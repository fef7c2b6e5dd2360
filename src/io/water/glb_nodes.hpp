#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/water/glb_model.hpp"

namespace headwater {

struct MeshPart {
    Material material = Material::water;
    Mesh mesh; ///< In local points.
};

struct MeshNode {
    std::string name;
    std::size_t detail = 0; ///< 0 at full detail, and otherwise its level.
    Vec2 at;                ///< Its translation, as a local point.
    std::vector<MeshPart> parts;
};

/// All that water.glb holds. Throws `InputError`.
[[nodiscard]] std::vector<MeshNode> read_water_nodes(const std::filesystem::path& file);

} // namespace headwater
