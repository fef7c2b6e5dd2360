#pragma once

#include <string>
#include <vector>

#include "headwater/solution.hpp"

// The solution's footprints as GeoJSON. `crs` is the map's WKT, or empty.
namespace headwater {

/// All the ground within the stations' `corridor` of a river's line, and at most `corridor_slack` more.
[[nodiscard]] std::vector<Polygon> corridor_of(const River& river);
/// Metres, for a corridor of this many to each side.
constexpr double corridor_slack(double corridor) { return 0.5 + 0.04 * corridor; }

[[nodiscard]] std::string polygons_geojson(std::string_view name, const std::vector<Polygon>& polygons,
                                           const std::string& crs, std::uint64_t world);
[[nodiscard]] std::string corridors_geojson(const Solution& solution, const std::string& crs);
[[nodiscard]] std::string crossings_geojson(const Solution& solution, const std::string& crs);

} // namespace headwater
