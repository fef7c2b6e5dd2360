#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "headwater/geometry.hpp"

namespace headwater {

/// Degrees north and east.
struct LatLon {
    double latitude = 0;
    double longitude = 0;

    friend bool operator==(LatLon, LatLon) = default;
};

/// A planet's sea is at height 0.
struct PlanetSettings {
    double radius = 6'371'000;                          ///< Metres.
    int face_size = 1024;                               ///< Samples along a side of each of the strip's faces.
    std::array<double, 2> height_range{-8000, 8383.75}; ///< Metres at the strip's lowest and highest value.
    int bits = 16;                                      ///< Of a sample of the strip, 8 or 16.
    double relief = 12;                                 ///< The most metres that local relief adds or takes away.
    double ocean = 0.65;                                ///< The share of a seeded planet that is sea.
    std::optional<double> mountains;                    ///< Metres from the sea to a seeded planet's highest ground.
    double rainfall = 800;                              ///< Millimetres a year.
    double runoff = 0.5;                                ///< The share of the rain that reaches the rivers.
    std::optional<double> min_catchment;                ///< Square kilometres that start a river.
    std::optional<double> basin_depth;                  ///< Metres of depression that a river cuts its way out of.
    std::optional<int> drainage_size;                   ///< Cells along a side of a face, for erosion and drainage.

    friend bool operator==(const PlanetSettings&, const PlanetSettings&) = default;
};

/// A part of a planet, on the grid of the cube face that holds its middle.
struct PatchSettings {
    LatLon at;
    Vec2 size{4096, 4096}; ///< Metres.
    double cell_size = 2;  ///< Metres, rounded so that the strip's samples are among the patch's.

    friend bool operator==(const PatchSettings&, const PatchSettings&) = default;
};

/// The `[planet]` and `[patch]` tables.
struct PlanetRecipe {
    PlanetSettings settings;
    std::optional<std::filesystem::path> file;       ///< An equirectangular raster, in place of seeded continents.
    std::optional<std::array<double, 2>> file_range; ///< Metres at an image's lowest and highest value.
    std::optional<PatchSettings> patch;              ///< If set, this is baked, and not the whole planet.

    friend bool operator==(const PlanetRecipe&, const PlanetRecipe&) = default;
};

} // namespace headwater
