#pragma once

#include "io/terrain/stored_raster.hpp"

namespace headwater {

/// Where a file's samples lie, and the north-up metric grid that they are read onto.
struct Placement {
    Grid grid;
    /// The file's cells in its own system, or in metres if `reprojected` is not set.
    GeoTransform source{};
    std::string source_crs;
    Vec2 source_cell;         ///< Metres on the ground along a row and down a column.
    double metres_a_unit = 1; ///< From the file's own system to the map, unless it is reprojected.
    bool reprojected = false;
    bool interpolated = false; ///< Otherwise the grid's samples are the file's, upside down if `south_up()`.

    [[nodiscard]] bool south_up() const { return source[5] > 0; }
};

[[nodiscard]] constexpr Vec2 position_of(const GeoTransform& transform, Vec2 corner) {
    return {transform[0] + transform[1] * corner.x + transform[2] * corner.y,
            transform[3] + transform[4] * corner.x + transform[5] * corner.y};
}

/// Throws `InputError` if the file cannot be laid on a flat map.
[[nodiscard]] Placement place(const TerrainFile& settings, const RasterHeader& header, const Context& context);

/// Points in `crs`, or in the file's own system if that is empty, as map points. Throws `InputError`.
[[nodiscard]] std::vector<Vec2> map_points(const Placement& placement, std::vector<Vec2> points, const std::string& crs,
                                           const std::filesystem::path& file);

/// Map points in the file's own system. Throws `InputError`.
[[nodiscard]] std::vector<Vec2> own_points(const Placement& placement, std::vector<Vec2> points,
                                           const std::filesystem::path& file);

} // namespace headwater
