#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "headwater/context.hpp"
#include "planet/continents.hpp"

// The steps that need the whole planet. One of the first two gives continents, and `find_courses` their rivers.
namespace headwater {

inline constexpr int least_drainage_size = 16;
inline constexpr int usual_drainage_size = 512;
inline constexpr int greatest_drainage_size = 2048;

/// The setting, or else `usual`, unless a small planet's cells would then be under 50 m.
[[nodiscard]] inline int drainage_size_of(const PlanetSettings& settings, int usual = usual_drainage_size) {
    return settings.drainage_size.value_or(std::min(usual, static_cast<int>(mean_cell(settings.radius, 1) / 50)));
}

/// Metres from the sea to a seeded planet's highest ground: the setting, or a default that follows the radius.
[[nodiscard]] double mountains_of(const PlanetSettings& settings);
/// A seeded planet's sea is no deeper than this share of its mountains' height.
inline constexpr double deepest_sea = 0.9;

/// Shelves, plains, hills, ranges and island chains, eroded by their rivers.
[[nodiscard]] Continents seeded_continents(const PlanetSettings& settings, std::uint64_t seed,
                                           const Context& context = {});

/// Heights all over the globe, row by row, on a grid of longitudes and latitudes.
struct GlobeRaster {
    int columns = 0;
    int rows = 0;
    Vec2 first; ///< The longitude and latitude of the first sample's centre.
    Vec2 step;  ///< Degrees from one column and one row to the next. Either may be negative.
    std::vector<float> heights;
};

/// The raster's own heights, with no erosion.
[[nodiscard]] Continents raster_continents(const PlanetSettings& settings, std::uint64_t seed,
                                           const GlobeRaster& raster, const Context& context = {});

/// Raises sea floor that lies under the strip's range, with a notice. Earth's deepest does, under the default range.
void fill_trenches(Continents& continents, const Context& context = {});

/// The rivers that the rain on this ground makes, the largest first.
[[nodiscard]] std::vector<RiverCourse> find_courses(const Continents& continents, const Context& context = {});

} // namespace headwater
