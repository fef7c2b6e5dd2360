#pragma once

#include <filesystem>
#include <optional>

#include "io/output_folder.hpp"
#include "io/terrain/ter_file.hpp"

// materials.png and materials.json: how the .ter that a folder was baked from is painted, on the folder's grid.
namespace headwater {

void write_materials(const OutputFolder& out, const GroundMaterials& materials);

/// Unset if the folder has none. Throws `InputError`.
[[nodiscard]] std::optional<GroundMaterials> read_materials(const std::filesystem::path& folder, const Grid& grid);

} // namespace headwater
