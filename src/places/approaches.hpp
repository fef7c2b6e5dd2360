#pragma once

#include <functional>
#include <vector>

#include "headwater/places.hpp"
#include "places/road_survey.hpp"

namespace headwater {

/// Where a road is carried over water or runs through it, by its probes.
struct Structure {
    CrossingKind kind = CrossingKind::bridge;
    Run probes;             ///< From one abutment to the other.
    std::size_t middle = 0; ///< In mid-water.
    double level = 0;       ///< Of the water there.
    const std::string* water = nullptr;
    double least_deck = 0;    ///< Of a planned bridge.
    std::vector<double> roof; ///< The least height of a planned road at each probe over a culvert.
};

/// The height of the ground at a local point.
using HeightAt = std::function<double(Vec2)>;

/// Whether a bridge carries the road from each probe to the next.
[[nodiscard]] std::vector<bool> carried_segments(const RoadSurvey& road, std::span<const Structure> structures);

/// A planned road's finished height at each probe. `ground` holds the carved ground's, and `junctions` that of any
/// higher road that it meets there, or NaN.
[[nodiscard]] std::vector<double> road_profile(const RoadSurvey& road, std::span<const Structure> structures,
                                               std::span<const double> ground, std::span<const double> junctions);

/// The earthworks that bring the carved ground to that profile, in map points.
[[nodiscard]] std::vector<Grading> gradings_for(const RoadSurvey& road, std::span<const Structure> structures,
                                                std::span<const double> profile, const HeightAt& ground,
                                                const Grid& grid);

[[nodiscard]] Vec3 to_millimetres(Vec3 point);

} // namespace headwater
