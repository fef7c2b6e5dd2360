#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "headwater/heightmap.hpp"
#include "headwater/recipe.hpp"

namespace headwater {

/// A heightmap file as north-up float metres.
class Terrain : public Ground {
  public:
    /// Points as map points. `crs` is the WKT of their system; if empty, they are in the terrain file's own.
    [[nodiscard]] virtual std::vector<Vec2> to_map(std::span<const Vec2> points, const std::string& crs) const = 0;
    /// Map points in the terrain file's own system.
    [[nodiscard]] virtual std::vector<Vec2> from_map(std::span<const Vec2> points) const = 0;
    /// The WKT of the file's own system, or empty.
    [[nodiscard]] virtual std::string own_crs() const = 0;
    /// Metres between two stored heights; 0 for floats.
    [[nodiscard]] virtual double height_step() const = 0;
    /// Every file that it reads, side files included.
    [[nodiscard]] virtual std::vector<std::filesystem::path> files() const = 0;
};

/// Reads the header only. Throws `InputError` with the file and the remedy.
[[nodiscard]] std::unique_ptr<Terrain> open_terrain(const TerrainFile& settings, const Context& context = {});

/// The same for a baked folder's heights, which in a part of a world may all be NoData.
[[nodiscard]] std::unique_ptr<Terrain> open_baked_heights(const std::filesystem::path& file,
                                                          const Context& context = {});

/// What a file says about itself, before any setting is applied.
struct TerrainSummary {
    int columns = 0;
    int rows = 0;
    bool needs_cell_size = false;    ///< It carries none.
    bool needs_height_range = false; ///< It is an image or a headerless file, whose values are not metres.
    Box extent;                      ///< Of its sample centres, in its own system; in cells if it has none.
};

/// Metres at the ends of what the file can hold: its `height_range`, or the one that shades are given. Unset for a
/// file of lengths.
[[nodiscard]] std::optional<std::array<double, 2>> height_range_of(const TerrainFile& settings);

[[nodiscard]] TerrainSummary summarise_terrain(const TerrainFile& settings);

} // namespace headwater
