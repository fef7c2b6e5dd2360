#pragma once

#include <array>
#include <string>
#include <vector>

#include "headwater/context.hpp"
#include "headwater/heightmap.hpp"
#include "headwater/mesh.hpp"
#include "headwater/settings.hpp"
#include "headwater/solution.hpp"

// The water as an engine draws it. Meshes are in local points, and records in map points.
namespace headwater {

/// The drop in metres from which a ledge is a full waterfall.
inline constexpr double waterfall_height = 1.5;

struct Waterfall {
    std::string river;
    Vec3 lip;     ///< On the river's line.
    Vec3 landing; ///< Where the curtain meets the plunge pool.
    double width = 0;
    double discharge = 0;

    friend bool operator==(const Waterfall&, const Waterfall&) = default;
};

/// The spray's texture is a square of this many pictures each way.
inline constexpr int spray_atlas_size = 4;

/// A puff of spray or a patch of foam.
struct Patch {
    std::string river;
    Vec3 at;            ///< On the water.
    double radius = 0;  ///< Of its footprint.
    double height = 0;  ///< Of its top over the water; 0 for foam that lies flat.
    Vec2 flow;          ///< Metres a second, east and north.
    double opacity = 1; ///< 0 to 1.
    int picture = 0;    ///< In the texture, row by row from its top left.

    friend bool operator==(const Patch&, const Patch&) = default;
};

/// The mouth of a tunnel. Heights are in metres above the map's zero.
struct Culvert {
    std::string river;
    bool inlet = true; ///< The water flows in here; otherwise out.
    Vec3 at;           ///< The middle of the headwall's face, at the water's surface.
    Vec2 inward;       ///< The unit vector into the hill.
    int arches = 1;
    double span = 0;               ///< Metres across all the arches and the piers between them.
    double floor = 0;              ///< The height of the barrel's floor.
    double soffit = 0;             ///< The height of the underside of an arch's crown.
    double deck = 0;               ///< The height of the top that can be walked on.
    double length = 0;             ///< Metres from the face to the end of the barrel.
    std::array<double, 2> wings{}; ///< Metres from the middle to the headwall's left and right end, looking in.
    /// The cells that the terrain must leave out, each as the column and row of its north-west sample.
    std::vector<std::array<int, 2>> hole;

    Mesh masonry; ///< Its UVs are metres along and up each face.
    Mesh paving;  ///< Takes the place of the ground in the hole, round the barrel.
    Mesh bars;
    Mesh darkness; ///< Closes the barrel.
    Mesh blocker;  ///< For collision only.

    friend bool operator==(const Culvert&, const Culvert&) = default;
};

struct Water {
    /// One sheet. Vertices are repeated, at the same position, only where the UVs of two waters meet.
    /// Positions are multiples of a power of two, coarse enough that a float holds any offset within a chunk.
    Mesh surface;
    /// UVs are metres across and down the sheet.
    Mesh curtains;
    /// The four corners of each patch, in the order of `patches`.
    Mesh spray;
    std::vector<Waterfall> falls;
    std::vector<Patch> patches;
    std::vector<Culvert> culverts;

    friend bool operator==(const Water&, const Water&) = default;
};

/// `ground` is carved: the whole map, or the ground of a `Neighbourhood`.
[[nodiscard]] Water build_water(const Heightmap& ground, const Solution& solution, const WaterSettings& settings = {},
                                const Context& context = {});

} // namespace headwater
