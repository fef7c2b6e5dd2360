#pragma once

#include <optional>
#include <string>
#include <vector>

#include "headwater/geometry.hpp"

// Coordinate reference systems, as WKT. Points are always east or longitude first.
namespace headwater {

/// `handle` is an `OGRSpatialReferenceH`. Null gives the empty string.
[[nodiscard]] std::string wkt_of(void* handle);

/// Longitude and latitude on WGS 84.
[[nodiscard]] std::string lon_lat_crs();

struct CrsFacts {
    bool on_earth = false;                 ///< It can be transformed to others, which a site grid cannot.
    bool geographic = false;               ///< Its coordinates are angles.
    bool mercator = false;                 ///< Its lengths are true only at one latitude.
    double metres_a_unit = 1;              ///< In plan, unless it is geographic.
    std::optional<double> metres_a_height; ///< If it has a vertical part.
};
[[nodiscard]] CrsFacts facts_of(const std::string& crs);

/// The same projection in metres, less any vertical part that is in other units.
[[nodiscard]] std::string in_metres(const std::string& crs);

/// A transverse Mercator on the datum of `crs`, with its origin at `centre`, a point in `crs`.
[[nodiscard]] std::optional<std::string> local_crs(const std::string& crs, Vec2 centre);

/// Nothing if any point has no place in `to`.
[[nodiscard]] std::optional<std::vector<Vec2>> transformed(std::vector<Vec2> points, const std::string& from,
                                                           const std::string& to);

} // namespace headwater
