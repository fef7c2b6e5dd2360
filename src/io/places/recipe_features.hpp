#pragma once

#include <vector>

#include "headwater/context.hpp"
#include "io/places/features.hpp"
#include "io/terrain_file.hpp"

namespace headwater {

/// Reads a recipe's protected areas and roads, with their files, as map points. Throws `InputError`.
class PlaceReader {
  public:
    /// `terrain` is null for generated ground. All four must outlive the reader.
    PlaceReader(const Recipe& recipe, const Grid& grid, const Terrain* terrain, const Context& context)
        : recipe_(&recipe), grid_(&grid), terrain_(terrain), context_(&context) {}

    [[nodiscard]] std::vector<ProtectedArea> areas() const;
    [[nodiscard]] std::vector<Road> roads() const;
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

  private:
    [[nodiscard]] std::vector<MapFeature> on_map(std::vector<FeatureLayer> layers, const std::string& subject) const;

    const Recipe* recipe_;
    const Grid* grid_;
    const Terrain* terrain_;
    const Context* context_;
};

} // namespace headwater
