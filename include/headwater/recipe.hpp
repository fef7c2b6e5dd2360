#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "headwater/engine.hpp"
#include "headwater/planet_settings.hpp"
#include "headwater/relief.hpp"
#include "headwater/settings.hpp"

namespace headwater {

enum class HeightUnit : std::uint8_t { metre, foot, us_survey_foot };
enum class ByteOrder : std::uint8_t { little, big };

/// A heightmap file, and what the file itself does not say.
struct TerrainFile {
    std::filesystem::path file;
    std::optional<double> cell_size;                   ///< Metres, for a file that carries none.
    std::optional<std::array<double, 2>> height_range; ///< Metres at the format's lowest and highest value.
    std::optional<HeightUnit> height_unit;             ///< Default: what the file says, or metres.
    std::optional<double> resample;                    ///< Bake at this cell size, by cubic interpolation.
    std::optional<double> nodata;                      ///< A stored value that means no height.
    std::optional<std::array<int, 2>> samples;         ///< Columns and rows of a headerless file.
    std::optional<ByteOrder> byte_order;               ///< Of a headerless file.
    bool sealed = false;                               ///< It is a disk's, so it may draw on no other file.
    std::optional<Target> target;                      ///< Bake on this engine's grid, by cubic interpolation.

    friend bool operator==(const TerrainFile&, const TerrainFile&) = default;
};

/// What to take from a vector or CSV file.
struct SketchFile {
    std::filesystem::path file;
    std::optional<std::string> layer;
    std::optional<std::string> feature; ///< Takes the features that have this text in any attribute.
    bool sealed = false;                ///< It is a disk's, so it may draw on no other file.
};

/// A `[[river]]` table. Points typed in the recipe are still in the terrain file's own system.
struct RiverRecipe {
    Sketch sketch;
    std::optional<SketchFile> sketch_file; ///< If set, it supplies `sketch.points`.
    std::vector<Vec2> valley;              ///< If set, generated land is shaped round this instead of the sketch.
    int line = 0;                          ///< Where the table starts in the recipe, for messages.
};

/// A `[[protect]]` table.
struct AreaRecipe {
    ProtectedArea area;
    std::optional<SketchFile> file; ///< If set, its polygons supply `area.parts`.
    int line = 0;
};

/// A `[[road]]` table.
struct RoadRecipe {
    Road road;
    std::optional<SketchFile> file; ///< If set, each of its lines is a road like this one.
    bool names_itself = false;      ///< The table gives a name, so a file's lone line takes it.
    bool sets_state = false;        ///< The table gives a state, so the file's do not count.
    int line = 0;
};

/// A raster of millimetres a year. One with no georeferencing is stretched over the map.
struct RainfallFile {
    std::filesystem::path file;
    std::optional<std::array<double, 2>> range; ///< Millimetres a year at the format's lowest and highest value.

    friend bool operator==(const RainfallFile&, const RainfallFile&) = default;
};

struct HexRecipe;

struct Recipe {
    std::filesystem::path file; ///< For messages. The paths below are ready to open.
    std::variant<ReliefSettings, TerrainFile> terrain;
    double weathering = 0;                  ///< The most metres that erosion takes off a terrain file.
    std::optional<PlanetRecipe> planet;     ///< If set, it stands in for `terrain`.
    std::shared_ptr<const HexRecipe> hexes; ///< Likewise. See hex_recipe.hpp.
    std::optional<int>
        tile_size; ///< Samples along a tile's side. If set, the map is baked in tiles however small it is.
    std::vector<std::filesystem::path> disks; ///< Folders, in the order in which they act.
    SolveSettings solve; ///< Its points are still in the terrain file's own system, and it has no rainfall map yet.
    WaterSettings water;
    std::optional<RainfallFile> rainfall;
    std::vector<RiverRecipe> rivers;
    std::vector<AreaRecipe> areas; ///< These two are not in `solve.places` yet.
    std::vector<RoadRecipe> roads;
};

/// Throws `InputError` with the file, the line, the key and the remedy.
[[nodiscard]] Recipe read_recipe(const std::filesystem::path& file);

} // namespace headwater
