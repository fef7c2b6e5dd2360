#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "engines/heights.hpp"
#include "io/ground_record.hpp"
#include "io/terrain/ter_file.hpp"
#include "io/water/glb_nodes.hpp"

namespace headwater {

/// All that a baked folder holds.
struct ExportSource {
    std::filesystem::path folder;
    World world;
    GroundRecord record;
    std::optional<GroundMaterials> materials;
    WaterSettings settings;
    std::vector<MeshNode> nodes;
    Water water; ///< Only its records; the meshes are `nodes`.
    WaterMaps maps;

    [[nodiscard]] const Grid& grid() const { return world.ground.grid(); }
    /// The terrain file's, in which each sample that the carve left alone has its old value.
    [[nodiscard]] std::optional<HeightCoding> own_coding() const;
};

/// Throws `InputError` unless it is a whole bake, with its water.
[[nodiscard]] ExportSource read_export_source(const std::filesystem::path& folder, const Context& context);

/// Bakes a folder's rivers into its uncarved ground on the target's grid, in the folder `work`, which must not exist.
/// Returns the new baked folder, which is in there.
[[nodiscard]] std::filesystem::path carve_again(const std::filesystem::path& folder, const Target& target,
                                                const std::filesystem::path& work, const Context& context);

} // namespace headwater
