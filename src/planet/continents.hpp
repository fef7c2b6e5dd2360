#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "headwater/disk.hpp"
#include "headwater/planet_settings.hpp"
#include "headwater/solution.hpp"

namespace headwater {

struct CourseNode {
    Vec3 at;              ///< A direction.
    double discharge = 0; ///< Cubic metres a second. It never falls downstream.
    double catchment = 0; ///< Square kilometres.
};

/// A river as the drainage finds it, with no level or width yet.
struct RiverCourse {
    std::string name;
    Mouth mouth; ///< Into a river, the sea, or an `end` on the floor of a closed basin.
    /// From source to mouth, through neighbouring cells. No two courses cross. A tributary's last node is one of its
    /// trunk's, and a river that reaches the sea has its last node under it.
    std::vector<CourseNode> nodes;
    /// How many of the first nodes a disk drew. Those are evenly spaced, mostly much closer than the cells. If they end
    /// beside the trunk, the last node is one more step along the line.
    std::size_t drawn = 0;
};

/// A disk's patch or hill. Its offsets are those of a stereographic map about its anchor.
struct PlanetFeature {
    ForcedFeature feature;
    Vec3 up;          ///< The anchor's direction.
    Vec3 east;        ///< A unit vector.
    double reach = 0; ///< In radii.
    double anchor_ground = 0;
};

struct PlanetPlace {
    std::string name;
    std::string disk; ///< Its id.
    Vec3 at;          ///< A direction.
};

/// What the steps that need the whole planet leave. All finer detail is a local function of it.
struct Continents {
    PlanetSettings settings;
    std::uint64_t seed = 0;
    int size = 0;                        ///< Cells along a side of a face.
    std::vector<float> elevations;       ///< Metres, for each cell of a `CubeGrid`. A cubic B-spline runs near them.
    std::vector<RiverCourse> courses;    ///< Each trunk comes before its tributaries.
    std::vector<PlanetFeature> features; ///< In the order in which they act.
    std::vector<PlanetPlace> places;     ///< They shape nothing.

    /// Smooth everywhere, also over the cube's edges and corners. It has no local relief and no valleys.
    [[nodiscard]] double elevation_at(Vec3 direction) const;
    /// The ground before the rivers shape it: the elevation, the local relief and the disks' patches and hills.
    void ground_at(std::span<const Vec3> directions, std::span<float> heights) const;
    /// Its last step, which changes `heights` in place.
    void force_features(std::span<const Vec3> directions, std::span<float> heights) const;
};

/// Metres between the hilltops of the local relief.
[[nodiscard]] double relief_size(const PlanetSettings& settings);
/// The mean side of a cell, in metres.
[[nodiscard]] double mean_cell(double radius, int size);

} // namespace headwater
