#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "headwater/water.hpp"
#include "io/water/chunks.hpp"

// water.glb. These functions throw `InputError`.
namespace headwater {

/// `origin` is the local point that becomes the file's (0, 0). Only the nodes' translations depend on it.
void write_water_glb(const std::filesystem::path& file, const Water& water, const Grid& grid,
                     const WaterSettings& settings, const Context& context = {}, std::uint64_t world = 0,
                     Vec2 origin = {});

/// The bytes of that file.
[[nodiscard]] std::string water_glb(const Water& water, const Grid& grid, const WaterSettings& settings,
                                    std::uint64_t world);

/// What one square holds. An empty mesh is left out.
struct SquareOfWater {
    Chunk surface;
    Chunk curtains;
    Chunk spray;
};

/// Small files with some of its nodes, and no pictures or blockers.
[[nodiscard]] std::string square_glb(const SquareOfWater& square);
[[nodiscard]] std::string culvert_glb(const Culvert& culvert, std::size_t number, Vec2 origin);

/// What the checks and figures need of the file.
struct GlbContents {
    std::vector<Mesh> chunks; ///< Of the surface at full detail: only triangles and positions, in local points.
    std::size_t spray_vertices = 0;
};

[[nodiscard]] GlbContents read_water_glb(const std::filesystem::path& file);

} // namespace headwater
