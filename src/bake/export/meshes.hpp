#pragma once

#include "bake/export/delivery.hpp"

namespace headwater {

/// The nodes of one level of detail whose first part has one of these materials.
[[nodiscard]] std::vector<const MeshNode*> nodes_of(const ExportSource& source,
                                                    std::initializer_list<Material> materials, std::size_t detail = 0);

/// Writes them as the engine's importer wants them, unless there are none.
void write_engine_glb(Delivery& delivery, const std::string& name, const std::vector<const MeshNode*>& nodes);

/// water_lod1.glb and so on, for each of the bake's lower levels of detail.
void write_lower_details(Delivery& delivery);

/// Adds the bounds that each must have in the engine to the manifest's `meshes`.
void list_meshes(Delivery& delivery, const std::string& file, const std::vector<const MeshNode*>& nodes);

/// spray.csv in the engine's frame, and the pictures of spray and bricks.
void write_spray_and_pictures(Delivery& delivery);

} // namespace headwater
