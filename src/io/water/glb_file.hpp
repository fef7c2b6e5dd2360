#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "headwater/water.hpp"

// water.glb. Both functions throw `InputError`.
namespace headwater {

void write_water_glb(const std::filesystem::path& file, const Water& water, const Grid& grid,
                     const WaterSettings& settings, const Context& context = {});

/// What the checks and figures need of the file.
struct GlbContents {
    std::vector<Mesh> chunks; ///< Of the surface at full detail: only triangles and positions, in local points.
    std::size_t spray_vertices = 0;
};

[[nodiscard]] GlbContents read_water_glb(const std::filesystem::path& file);

} // namespace headwater
