#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/terrain/stored_raster.hpp"

// The terrain file of BeamNG.drive and Torque 3D. Here rows run from the north, as everywhere; in the file, from the
// south.
namespace headwater {

inline constexpr int ter_value_at_max_height = 65536;
inline constexpr std::uint8_t ter_hole = 255;
inline constexpr std::size_t most_ter_materials = 254;

/// What a terrain is painted with.
struct GroundMaterials {
    Grid grid;
    std::vector<std::uint8_t> indices; ///< For each sample: into `names`, or `ter_hole`.
    std::vector<std::string> names;

    /// On another grid over the same ground, each sample takes its nearest.
    [[nodiscard]] GroundMaterials on(const Grid& other) const;
};

/// Terragen and Leveller use the same extension for formats of their own, which start with letters.
[[nodiscard]] bool is_ter_file(const std::filesystem::path& file);

/// Where the height of a sample starts in a file with this many a side.
[[nodiscard]] std::uint64_t ter_height_offset(int side, int column, int row);

/// These throw `InputError`.
[[nodiscard]] std::unique_ptr<StoredRaster> open_ter_raster(const std::filesystem::path& file);
[[nodiscard]] GroundMaterials read_ter_materials(const std::filesystem::path& file, double cell_size);

/// Version 9. The materials' grid is square, and `heights` lie on it.
[[nodiscard]] std::string ter_bytes(std::span<const std::uint16_t> heights, const GroundMaterials& materials);

} // namespace headwater
