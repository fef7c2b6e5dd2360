#pragma once

#include <string>
#include <vector>

#include "core/corridors.hpp"
#include "headwater/solution.hpp"

// The solution's footprints as GeoJSON. `crs` is the map's WKT, or empty.
namespace headwater {

/// All the ground within the stations' `corridor` of a river's line, and at most `corridor_slack` more.
[[nodiscard]] Polygon corridor_of(const River& river);

/// The first and the last are JSON, without the braces round the properties.
[[nodiscard]] std::string geojson_feature(std::string_view properties, std::string_view type,
                                          std::string_view coordinates);
/// `members` is JSON that goes before the others, with its last comma.
[[nodiscard]] std::string geojson_collection(std::string_view name, const std::string& crs, std::uint64_t world,
                                             const std::vector<std::string>& features, std::string_view members = {});

[[nodiscard]] std::string polygons_geojson(std::string_view name, const std::vector<Polygon>& polygons,
                                           const std::string& crs, std::uint64_t world);
[[nodiscard]] std::string corridors_geojson(const Solution& solution, const std::string& crs);
[[nodiscard]] std::string crossings_geojson(const Solution& solution, const std::string& crs);

} // namespace headwater
